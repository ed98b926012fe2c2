import type { Write } from "../tools/action.ts";

/** Whether git dropped a write that it was told to. One that is committed or untracked would have stayed. */
export type Discard = "sure" | "doubtful";

/** The agent's writes that git was told to throw away, for as long as nothing has brought them back. */
export class ThrownAway {
  readonly byWrite = new Map<Write, Discard>();
  // Each is emptied as it is used, so that a thousand patches don't each go through every write.
  readonly #undoubted: Write[] = [];
  readonly #copied: Write[] = [];
  readonly #undoubtedCopies: Write[] = [];

  /** @param isCopied A stash, a saved diff or a backup has the write too. */
  add(write: Write, discard: Discard, isCopied: boolean): void {
    this.byWrite.set(write, discard);
    this.#undoubted.push(write);
    if (!isCopied) return;
    this.#copied.push(write);
    this.#undoubtedCopies.push(write);
  }

  /** A patch or a stash was applied. It is taken to hold what was seen to be copied, and may hold any other write. */
  bringBack(): void {
    this.#doubt(this.#undoubted);
    for (const write of this.#copied.splice(0)) this.byWrite.delete(write);
  }

  /** Files were copied that the command doesn't name one by one, perhaps out of a backup. */
  doubtCopied(): void {
    this.#doubt(this.#undoubtedCopies);
  }

  #doubt(writes: Write[]): void {
    for (const write of writes.splice(0)) if (this.byWrite.has(write)) this.byWrite.set(write, "doubtful");
  }
}
