import * as z from "zod/mini";
import { hashOf } from "../fog/hash.ts";
import { partText } from "../transcript/pointer.ts";
import type { Conversation } from "./case.ts";
import { fixtureConversation, generateFixtures } from "./fixtures/generate.ts";
import { type Log, logConversation } from "./logs/conversation.ts";
import { type Bench, commonSchema } from "./options.ts";
import { type Failure, reasonOf } from "./run.ts";

/** A function is called in its turn, so that only one log is in memory at a time. */
export type LogSource = Log | (() => Log | Promise<Log>);
export type ProgressListener = (done: number, total: number, name: string) => void;

export const sourcesSchema = z.extend(commonSchema, {
  logs: z.optional(z.array(z.custom<LogSource>(isLogSource, "expected { name, input }, or a function that gives it"))),
  onProgress: z.optional(z.custom<ProgressListener>((value) => typeof value === "function", "expected a function")),
});

function isLogSource(value: unknown): boolean {
  return typeof value === "function" || typeof (value as Partial<Log> | null)?.name === "string";
}

export interface Sources {
  readonly logs?: readonly LogSource[];
  readonly fixtures: boolean;
  readonly onProgress?: ProgressListener;
}

/** What was passed over. A log that is too short or a copy is `unused`; one that can't be read is a failure. */
interface Omissions {
  readonly failures: Failure[];
  readonly unused: Failure[];
}

/** Enough messages to tell two conversations apart, and few enough to know a longer copy of one. */
const OPENING_MESSAGES = 40;

function fingerprint({ transcript }: Conversation): string {
  return hashOf(transcript.messages.slice(0, OPENING_MESSAGES).flatMap(({ parts }) => parts.map(partText)));
}

/** What is remembered of a log, to weigh a later fork against it. */
interface Claim {
  readonly name: string;
  readonly isLabelled: boolean;
  readonly messages: number;
}

function claimOf({ name, cases, transcript }: Conversation): Claim {
  return { name, isLabelled: cases.some(({ suite }) => suite === "facts"), messages: transcript.messages.length };
}

/** The longer fork counts, unless only the other has labelled facts. */
function outranks(later: Claim, earlier: Claim): boolean {
  return later.isLabelled === earlier.isLabelled ? later.messages > earlier.messages : later.isLabelled;
}

function asCopy(copy: Claim, kept: Claim): Failure {
  return { subject: copy.name, reason: `It opens just as ${kept.name} does` };
}

/**
 * Measures the fixtures and then the logs, one at a time. A log is read only once, so a fork that outranks an earlier
 * one is measured too, and its result takes the other's place.
 */
export async function measureEach<Result>(
  sources: Sources,
  bench: Bench,
  measure: (conversation: Conversation, replacesFork: boolean) => Result | Promise<Result>,
): Promise<Omissions & { readonly results: Result[] }> {
  const { logs = [], onProgress } = sources;
  const { seed, perFamily } = bench.settings;
  const fixtures = sources.fixtures ? generateFixtures({ seed, perFamily }) : [];
  const total = fixtures.length + logs.length;
  const ofFixtures: Result[] = [];
  for (const [done, fixture] of fixtures.entries()) {
    onProgress?.(done, total, fixture.id);
    ofFixtures.push(await measure(fixtureConversation(fixture, bench.settings), false));
  }

  const failures: Failure[] = [];
  const unused: Failure[] = [];
  const kept = new Map<string, Claim & { readonly result: Result }>();
  const names = new Set(fixtures.map(({ id }) => id));
  for (const [index, source] of logs.entries()) {
    let name = `log ${index + 1}`;
    let conversation: Conversation;
    try {
      const log = typeof source === "function" ? await source() : source;
      name = names.has(log.name) ? `${log.name} (${name})` : log.name;
      names.add(name);
      onProgress?.(fixtures.length + index, total, name);
      conversation = logConversation({ ...log, name }, bench);
    } catch (error) {
      failures.push({ subject: name, reason: reasonOf(error) });
      continue;
    }
    const [opening, claim] = [fingerprint(conversation), claimOf(conversation)];
    const fork = kept.get(opening);
    if (fork && !outranks(claim, fork)) unused.push(asCopy(claim, fork));
    else if (conversation.cases.length === 0)
      unused.push({ subject: name, reason: "It is too short, or its later steps need too few earlier names" });
    else {
      if (fork) unused.push(asCopy(fork, claim));
      kept.set(opening, { ...claim, result: await measure(conversation, fork !== undefined) });
    }
  }
  return { results: [...ofFixtures, ...Array.from(kept.values(), ({ result }) => result)], failures, unused };
}
