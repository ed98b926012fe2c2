import type { LineRange, Span } from "../../span.ts";
import type { Origin } from "../origin.ts";
import type { Form, Stretch } from "../voice/form.ts";

export interface ListedTask {
  readonly text: string;
  readonly status: "pending" | "in progress" | "completed" | "cancelled";
  /** What a tool that updates one task at a time knows it by. */
  readonly id?: string | undefined;
  readonly description?: string | undefined;
}

export interface ListedFile {
  readonly path: string;
  readonly status: "read" | "created" | "edited" | "deleted";
  readonly lines?: LineRange | undefined;
  readonly movedFrom?: string | undefined;
  readonly wasEditedBefore?: boolean;
}

export interface ListedCommit {
  readonly hash: string | undefined;
  readonly subject: string | undefined;
  readonly branch: string | undefined;
  readonly pushed: boolean | undefined;
  /** It was made in the conversation, and not just seen. */
  readonly isMade: boolean;
  /** Nothing had moved HEAD from it. */
  readonly isHead: boolean;
}

/** The state that a packet's computed lines give, which the calls after it go on from. */
export interface LeftOff {
  /** The folder that its paths are from. */
  readonly root?: string;
  /** Those of the packets before it, where they differ. */
  readonly otherRoots?: ReadonlyMap<Origin, string>;
  /** It came in mid-work, so it may be of another project. */
  readonly isPasted?: boolean;
  /** Where the work was. */
  readonly directory?: string | undefined;
  /** Where the session was running, if elsewhere. */
  readonly session?: string | undefined;
  readonly branch?: string | undefined;
  readonly commit?: ListedCommit | undefined;
  /** The latest first. */
  readonly uncommitted?: readonly string[];
  readonly listedByGit?: readonly string[];
  /** More was uncommitted than it names. */
  readonly hasMore?: boolean;
  readonly files?: readonly ListedFile[];
  readonly tasks?: readonly ListedTask[];
  /** How long ago they were last updated. */
  readonly tasksAge?: { readonly requests: number; readonly predatesGoal: boolean };
}

/** A quote or a computed line of an earlier packet. A quote's span is the quoted words alone. */
export interface CarriedEntry extends Stretch {
  /** The name of the section that it stood in. */
  readonly section: string;
  readonly pointer: string | undefined;
  readonly leftOff?: LeftOff | undefined;
  /** A pin stands nowhere else in the history. */
  readonly isPinned?: boolean;
}

/** Quotes of several forms share a label, and what stands around them tells them apart. */
export function relabel(entries: readonly CarriedEntry[], from: Form, to: Form): CarriedEntry[] {
  return entries.map((entry) => (entry.form === from ? { ...entry, form: to } : entry));
}

/** Whether an entry is a computed line that opens in one of these ways. */
export function opensWith({ form, start }: CarriedEntry, text: string, ...openings: string[]): boolean {
  return form === "record" && openings.some((opening) => text.startsWith(opening, start));
}

/** Takes a packet apart again, in the order in which things happened. The sections that wrote it know how. */
export type PacketReader = (text: string, packet: Span) => CarriedEntry[];
