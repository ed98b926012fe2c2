import { keepRecent } from "../fog/recent.ts";
import { ANSWER_SHARE } from "../models/sizes.ts";
import {
  type Circumstances,
  type Facts,
  type Job,
  type Lesson,
  type Lessons,
  lessonKey,
  type Prepare,
  type Prepared,
} from "./job.ts";
import type { Refusal } from "./refusals.ts";

/** What is left of the request where an overflow error gives nothing to go by. The second is for one that can't shrink so far. */
const BLIND_SHARES = [0.6, 0.85];
const HEADROOM = 1.03;
const MOST_SESSIONS = 16;

/** The window in which so many of our tokens would fill all that the answer leaves. */
function windowFor(tokens: number, { capacity, outputTokens = 0 }: Facts): number {
  const { window, margin, inputTokens } = capacity;
  const input = tokens * margin;
  const whole = input + (window === undefined ? outputTokens : window - inputTokens * margin);
  // `capacityOf` keeps no room for an answer that would take nearly all of a window.
  return input < whole * ANSWER_SHARE ? input : whole;
}

/** The stated window, less whatever the model counts above our margin. Failing that, guesses. */
function windowsAfter({ limit, counted }: Refusal & { kind: "overflow" }, facts: Facts): number[] {
  const { capacity, sentTokens } = facts;
  const { margin, window = Number.POSITIVE_INFINITY, inputTokens } = capacity;
  // Rounded, so that instances which saw different requests mostly agree.
  const observed = Math.ceil((10 * HEADROOM * (counted ?? 0)) / sentTokens) / 10;
  const stated = (limit ?? window) * Math.min(1, margin / observed);
  const guesses = BLIND_SHARES.map((share) => windowFor(Math.min(sentTokens, inputTokens) * share, facts));
  return [stated, ...guesses].filter((size) => size < window).map(Math.ceil);
}

/** What a refusal may mean, the likeliest first. That there is a lesson on tools says all. */
function lessonsFrom(refusal: Refusal, facts: Facts): Lesson[] {
  if (refusal.kind === "overflow") return windowsAfter(refusal, facts).map((window) => ({ window }));
  return [refusal.kind === "thinking" ? { staleEntries: facts.entries } : {}];
}

export interface Remedy {
  /** Those of the job's lessons that are new. */
  readonly keys: readonly string[];
  readonly job: Job;
  readonly prepared: Prepared;
}

const HELPS: Record<Refusal["kind"], (before: Facts, after: Facts) => boolean> = {
  thinking: (before, after) => after.startsAfresh && !before.startsAfresh,
  tools: (before, after) => before.offersRecall && !after.offersRecall,
  overflow: (before, after) => after.sentTokens < before.sentTokens,
};

/** Another request that may be accepted, or nothing where none would differ in what was refused. */
export async function findRemedy(
  refusal: Refusal,
  refused: Job,
  { facts }: Prepared,
  prepare: Prepare,
): Promise<Remedy | undefined> {
  if (!facts) return undefined;
  const key = lessonKey(refusal.kind, refused.caller, facts);
  for (const lesson of lessonsFrom(refusal, facts)) {
    const job = { ...refused, lessons: new Map(refused.lessons).set(key, lesson) };
    const prepared = await prepare(job);
    if (!("facts" in prepared) || !prepared.facts || !HELPS[refusal.kind](facts, prepared.facts)) continue;
    if (refusal.kind === "thinking") {
      const earlier = refused.lessons.get(key)?.staleEnds ?? [];
      job.lessons.set(key, { staleEnds: earlier.concat(prepared.facts.staleEnd ?? []).slice(-MOST_SESSIONS) });
    }
    if (refusal.kind !== "overflow" || !refusal.limit || refusal.limit >= (facts.capacity.window ?? Infinity))
      return { keys: [key], job, prepared };
    const modelsKey = lessonKey("window", refused.caller, facts);
    job.lessons.set(modelsKey, { window: refusal.limit });
    return { keys: [key, modelsKey], job, prepared };
  }
  return undefined;
}

export function learnedWindow({ lessons, caller }: Job, about: Circumstances): number | undefined {
  const windows = (["window", "overflow"] as const).flatMap(
    (kind) => lessons.get(lessonKey(kind, caller, about))?.window ?? [],
  );
  return windows.length > 0 ? Math.min(...windows) : undefined;
}

export function remember(lessons: Lessons, learned: Lessons, key: string): void {
  keepRecent(lessons, key, learned.get(key) as Lesson);
}
