import { checkMessageCount } from "../transcript/limits.ts";
import type { Message, Part } from "../transcript/transcript.ts";

/** For one message. The list is copied for each. */
const MOST_CHANGED_FILES = 64;

/** A message that later records may still add to, or take back. */
export type Draft = { -readonly [Key in keyof Message]: Message[Key] } & { parts: Part[] };

/** The messages read so far, each stamped with the directory and branch in force. */
export class Drafts {
  directory: string | undefined;
  branch: string | undefined;
  /** Whether the user stopped the newest reply. */
  isStopped = false;
  readonly #drafts: Draft[] = [];

  get length(): number {
    return this.#drafts.length;
  }

  get last(): Draft | undefined {
    return this.#drafts.at(-1);
  }

  add(draft: Draft): Draft {
    if (this.directory) draft.directory = this.directory;
    if (this.branch) draft.branch = this.branch;
    if (this.isStopped && draft.role === "user") draft.followsInterruption = true;
    checkMessageCount(this.#drafts.push(draft));
    return draft;
  }

  noteChangedFile(path: string | undefined): void {
    const { last } = this;
    if (last && path) last.changedFiles = [...(last.changedFiles ?? []), path].slice(-MOST_CHANGED_FILES);
  }

  /** Corrects the directory of all messages so far. */
  restamp(directory: string): void {
    for (const draft of this.#drafts) draft.directory = directory;
  }

  /** Forgets every message but the first `length`. */
  rewind(length: number): void {
    this.#drafts.length = Math.min(length, this.#drafts.length);
  }

  /** How many messages were added since the history had this length. */
  countFrom(length: number): number {
    return this.#drafts.slice(length).filter(saysSomething).length;
  }

  finish(): Message[] {
    return this.#drafts.filter(saysSomething);
  }
}

/** A draft is taken back by emptying it. */
export function saysSomething(message: Pick<Message, "parts" | "compaction">): boolean {
  return message.parts.length > 0 || message.compaction !== undefined;
}

export function append(draft: Draft, parts: readonly Part[]): void {
  for (const part of parts) draft.parts.push(part);
}
