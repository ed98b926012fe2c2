import { finished, type Readable } from "node:stream";

/**
 * Reads nothing until it is asked to. `Readable.toWeb` copies every chunk and counts its buffer in chunks, so it
 * reads megabytes ahead of a slow reader.
 * @param abandon What to do with the source when the reader has had enough.
 */
export function toWebStream(source: Readable, abandon: () => void): ReadableStream<Uint8Array> {
  let stop: (() => void) | undefined;
  function follow(controller: ReadableStreamDefaultController<Uint8Array>): () => void {
    function pass(chunk: Uint8Array): void {
      controller.enqueue(chunk);
      if ((controller.desiredSize ?? 0) < 0) source.pause();
    }
    source.on("data", pass);
    const unwatch = finished(source, { writable: false }, (error) =>
      error ? controller.error(error) : controller.close(),
    );
    return () => {
      unwatch();
      source.off("data", pass);
    };
  }
  // It may fail before anyone reads it.
  source.on("error", () => undefined);
  return new ReadableStream(
    {
      pull(controller) {
        stop ??= follow(controller);
        source.resume();
      },
      cancel() {
        stop?.();
        abandon();
      },
    },
    { highWaterMark: 0 },
  );
}
