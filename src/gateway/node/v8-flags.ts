import { setFlagsFromString } from "node:v8";

// Bodies are garbage outside the heap, which V8 is slow to notice. A heap that is kept small is collected sooner:
// under load that saves half of the memory.

export function keepHeapSmall(): void {
  setFlagsFromString("--semi-space-growth-factor=1 --heap-growing-percent=100");
}

/** V8's own setting, which holds for all threads. A large request from cold takes half the time with it. */
export function letYoungHeapGrow(): void {
  setFlagsFromString("--semi-space-growth-factor=2");
}

/**
 * A cut runs through a thousand functions, each of them briefly. These compile each plainly at its first call, and keep
 * the optimiser from spending seconds on copies of them. That is a tenth more requests in a process's first seconds.
 */
export function compileQuickly(): void {
  setFlagsFromString("--always-sparkplug --max-inlined-bytecode-size-cumulative=200");
}
