import { note, oneLine } from "./terminal.ts";

/** Where standard error is no terminal, a line comes at most this often. */
const QUIET_MS = 5000;

/** Shows how far a long run has got, on standard error. */
export class Progress {
  #shownAt = performance.now();

  show(done: number, total: number, name: string): void {
    const text = `${done + 1} of ${total}: ${name}`;
    if (process.stderr.isTTY) {
      this.clear();
      process.stderr.write(oneLine(text).slice(0, Math.max(20, process.stderr.columns - 1)));
    } else if (performance.now() - this.#shownAt >= QUIET_MS) {
      this.#shownAt = performance.now();
      note(text);
    }
  }

  clear(): void {
    if (process.stderr.isTTY) process.stderr.write("\r\x1b[2K");
  }
}
