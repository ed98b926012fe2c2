import { plainName } from "../models/name.ts";
import type { Capacity } from "../models/sizes.ts";
import type { JsonRecord } from "../transcript/json.ts";
import type { Payload } from "./payload.ts";
import type { TurnRules } from "./recall/turn.ts";
import type { Refusal } from "./refusals.ts";
import type { Report } from "./report.ts";
import type { Route } from "./routes.ts";

// The work on one request, and its result. Both are plain data, so that they can cross to another thread.

/**
 * What refusals have taught this instance: a model's window, that it takes no tools, or which entries of a
 * conversation hold stale thinking. Limits differ by account, so each is kept for one caller.
 */
export type Lessons = Map<string, Lesson>;

export interface Lesson {
  readonly window?: number;
  /** How many entries hold stale thinking, while their request is tried again. */
  readonly staleEntries?: number;
  /** Checksums of entries at which stale thinking ends. Sessions that open with the same words have one id. */
  readonly staleEnds?: readonly number[];
}

export interface Job {
  readonly original: Payload;
  readonly route: Route;
  readonly caller: string;
  readonly lessons: Lessons;
  /** What the model has said so far in answer, and in how many rounds of recall. */
  readonly said: readonly JsonRecord[];
  readonly rounds: number;
}

export interface Facts extends TurnRules {
  readonly model?: string;
  readonly conversation: string;
  readonly entries: number;
  readonly capacity: Capacity;
  /** By our count, with no margin. */
  readonly sentTokens: number;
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

export function lessonKey(kind: Refusal["kind"], caller: string, about: Pick<Facts, "model" | "conversation">): string {
  return `${kind} ${caller} ${kind === "thinking" ? about.conversation : plainName(about.model ?? "")}`;
}
