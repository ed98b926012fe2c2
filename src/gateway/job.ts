import { plainName } from "../models/name.ts";
import type { Capacity } from "../models/sizes.ts";
import type { JsonRecord } from "../transcript/json.ts";
import type { Payload } from "./payload.ts";
import type { Progress } from "./recall/tool.ts";
import type { TurnRules } from "./recall/turn.ts";
import type { Refusal } from "./refusals.ts";
import type { Report } from "./report.ts";
import type { Route } from "./routes.ts";

// The work on one request, and its result. Both are plain data, so that they can cross to another thread.

/** What earlier calls have taught this instance, each for one caller. */
export type Lessons = Map<string, Lesson>;

export interface Lesson {
  readonly window?: number;
  /** How many entries hold stale thinking, while their request is tried again. */
  readonly staleEntries?: number;
  /** Checksums of entries at which stale thinking ends. Sessions that open with the same words have one id. */
  readonly staleEnds?: readonly number[];
  /** Of a response: the id of its last call where the client knows it by the first, and the recalls that it ended with. */
  readonly storedId?: string;
  readonly unanswered?: readonly string[];
  readonly kept?: readonly KeptMarks[];
}

/** The marks that one answer had no room for. It is known again by its index and a hash of its calls. */
export interface KeptMarks {
  readonly index: number;
  readonly calls: string;
  readonly marks: readonly string[];
}

export interface Job extends Progress {
  readonly original: Payload;
  readonly route: Route;
  readonly caller: string;
  readonly lessons: Lessons;
  /** What the model has said so far in answer. */
  readonly said: readonly JsonRecord[];
  /** The room that a packed body has been given, where that is less than the limit. */
  readonly mostUnpackedBytes?: number;
  /** Past this, the job rejects with `TooHeavy`. */
  readonly mostWeight?: number;
}

export interface Facts extends TurnRules {
  readonly model?: string;
  readonly conversation: string;
  readonly entries: number;
  /** Before any recall was written out. */
  readonly clientEntries: number;
  readonly capacity: Capacity;
  /** By our count, with no margin. */
  readonly sentTokens: number;
  /** The longest answer that the request allows. */
  readonly outputTokens?: number;
  readonly hasTools: boolean;
  readonly wantsStream: boolean;
  readonly startsAfresh: boolean;
  readonly staleEnd?: number;
  readonly isNearLimit: boolean;
}

/** What goes upstream. It holds no parsed request, so that is freed while the model thinks. */
export interface Prepared {
  readonly payload: Payload;
  readonly report: Report;
  /** Absent where the request couldn't be read. */
  readonly facts?: Facts;
}

export interface TooLarge {
  readonly size: number;
  readonly mostBytes: number;
}

/** @param signal A job whose client has left by its turn is not done, and rejects. */
export type Prepare = (job: Job, signal?: AbortSignal) => Promise<Prepared | TooLarge>;

export type Circumstances = Pick<Facts, "model" | "conversation" | "hasTools">;

/**
 * A refusal may be due to one conversation's documents or one request's settings, so only the window that it states
 * holds for the whole model. That differs by account.
 */
export function lessonKey(kind: Refusal["kind"] | "window", caller: string, about: Partial<Circumstances>): string {
  const model = kind === "thinking" ? "" : plainName(about.model ?? "");
  const conversation = kind === "window" ? "" : about.conversation;
  return `${kind} ${caller} ${model} ${conversation} ${kind === "tools" && about.hasTools}`;
}
