import { IS_WORKERD } from "./runtime.ts";

// Bodies are megabytes outside the heap, and live for milliseconds.

/** Bytes that the caller will write before anyone reads them. Node then needn't zero them first. */
export function allocate(length: number): Uint8Array<ArrayBuffer> {
  return new Uint8Array(globalThis.Buffer?.allocUnsafeSlow(length).buffer ?? new ArrayBuffer(length));
}

let closedPort: MessagePort | undefined;

/**
 * Frees buffers that nothing will read again. Left to the collector, they pile up by tens of megabytes and set off
 * one full collection after another. What is transferred to a closed port is freed at once.
 */
export function free(...buffers: ArrayBuffer[]): void {
  if (IS_WORKERD) return;
  if (!closedPort) {
    closedPort = new MessageChannel().port1;
    closedPort.close();
  }
  closedPort.postMessage(null, buffers);
}
