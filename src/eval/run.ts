import { ContextLedgerError } from "../errors.ts";
import { maskSecrets } from "../ledger/secrets.ts";
import type { Case, Conversation, RequiredFact, Suite } from "./case.ts";
import { FULL_HISTORY, type Method } from "./methods/methods.ts";
import type { Bench } from "./options.ts";
import { Replay } from "./replay.ts";
import { score } from "./score.ts";

export type LostFact = Omit<RequiredFact, "evidence">;

/** One method on one case. */
export interface Run {
  readonly suite: Suite;
  readonly case: string;
  readonly conversation: string;
  /** A fixture's scenario family, or a log's source. */
  readonly group: string;
  readonly method: string;
  readonly budget: number;
  readonly recall: number;
  readonly precision: number | null;
  readonly lost: readonly LostFact[];
  /** What a model reads in order to compact. */
  readonly inputTokens: number;
  /** What stands for the history. Null for a summariser's prompt, since no model answered it. */
  readonly outputTokens: number | null;
  /** Null where the work was a model's. */
  readonly milliseconds: number | null;
  /** Why it failed. It then keeps nothing, and counts so in every mean. */
  readonly failure?: string;
}

/** One method over one whole conversation, in uncached input tokens. */
export interface ReplayCost {
  readonly conversation: string;
  readonly isFixture: boolean;
  readonly method: string;
  readonly compactions: number;
  readonly cost: number;
  readonly costWithoutCompacting: number;
}

/** Something that couldn't be read, replayed or asked. */
export interface Failure {
  readonly subject: string;
  readonly method?: string;
  readonly reason: string;
}

/** Another's error might quote the history, so it shows only by name. */
export function reasonOf(error: unknown): string {
  if (error instanceof ContextLedgerError) return error.message;
  return `It threw ${error instanceof Error ? error.name : "a value that is no error"}`;
}

type Measured = Pick<Run, "inputTokens" | "outputTokens" | "milliseconds" | "failure"> & { readonly text: string };

function measure(method: Method, subject: Case, bench: Bench): Measured | undefined {
  try {
    const start = performance.now();
    const output = method.compact(subject, bench);
    const milliseconds = method.summariserReads === "cache" ? null : performance.now() - start;
    if (!output) return undefined;
    const { text, inputTokens = 0 } = output;
    const outputTokens = method.role === "prompt" ? null : bench.count(text);
    const measured = { text, inputTokens, outputTokens, milliseconds };
    if (method.role !== "rival" || (outputTokens ?? 0) <= subject.budget) return measured;
    return { ...measured, text: "", failure: `It kept ${outputTokens} tokens, and the budget is ${subject.budget}` };
  } catch (error) {
    return { text: "", inputTokens: 0, outputTokens: null, milliseconds: null, failure: reasonOf(error) };
  }
}

export function runCases({ name, group, cases }: Conversation, methods: readonly Method[], bench: Bench): Run[] {
  return cases.flatMap((subject) =>
    methods.flatMap((method): Run[] => {
      const measured = measure(method, subject, bench);
      if (!measured) return [];
      const { text, ...figures } = measured;
      const { recall, precision, lost } = score(text, subject);
      const { suite, id, budget } = subject;
      const named = lost.map(({ kind, fact, mustPreserve }) => ({ kind, fact: maskSecrets(fact), mustPreserve }));
      const place = { suite, case: id, conversation: name, group, method: method.name, budget };
      return [{ ...place, recall, precision, lost: named, ...figures }];
    }),
  );
}

export function replayCosts(
  conversation: Conversation,
  methods: readonly Method[],
  bench: Bench,
): { costs: ReplayCost[]; failures: Failure[] } {
  const replay = new Replay(conversation, bench);
  const { name, isFixture } = conversation;
  const shared = { conversation: name, isFixture, costWithoutCompacting: replay.cost(FULL_HISTORY) };
  const costs: ReplayCost[] = [];
  const failures: Failure[] = [];
  for (const method of methods) {
    try {
      costs.push({ ...shared, method: method.name, compactions: replay.compactions, cost: replay.cost(method) });
    } catch (error) {
      failures.push({ subject: `replay of ${name}`, method: method.name, reason: reasonOf(error) });
    }
  }
  return { costs, failures };
}
