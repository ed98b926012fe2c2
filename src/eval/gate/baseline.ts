import * as z from "zod/mini";
import { ContextLedgerError } from "../../errors.ts";
import { COMPACT, policyMethod } from "../methods/methods.ts";
import { type CommonOptions, setUpBench } from "../options.ts";
import { type Run, runCases } from "../run.ts";
import { settingsSchema } from "../settings-schema.ts";
import { measureEach, type ProgressListener } from "../sources.ts";
import { groupBy, mean } from "../statistics.ts";
import { mustPreserveLost } from "../summarise.ts";

const scoreSchema = z.object({ recall: z.number(), mustPreserveLost: z.number(), failedRuns: z.number() });
const baselineSchema = z.object({
  version: z.literal(1),
  settings: z.required(z.pick(settingsSchema, { seed: true, perFamily: true, budget: true })),
  /** By method and scenario family. */
  scores: z.record(z.string(), scoreSchema).check(z.refine((scores) => Object.keys(scores).length > 0)),
});

/** What the default policy scores on the fixtures, as a file to commit. */
export type Baseline = z.infer<typeof baselineSchema>;
type Score = z.infer<typeof scoreSchema>;

export function parseBaseline(value: unknown): Baseline {
  const result = baselineSchema.safeParse(value);
  if (result.success) return result.data;
  const place = result.error.issues[0]?.path.join(".") || "its top level";
  throw new ContextLedgerError("malformed-input", `This is no baseline: the fault is at ${place}`);
}

function scoreOf(runs: readonly Run[]): Score {
  return {
    recall: Number(mean(runs.map(({ recall }) => recall))?.toFixed(4)),
    mustPreserveLost: mustPreserveLost(runs),
    failedRuns: runs.filter(({ failure }) => failure !== undefined).length,
  };
}

export async function measureBaseline(options: CommonOptions, onProgress?: ProgressListener): Promise<Baseline> {
  const bench = setUpBench(options);
  const methods = [policyMethod(), COMPACT];
  const { results } = await measureEach({ fixtures: true, onProgress }, bench, (each) =>
    runCases(each, methods, bench),
  );
  const runs = results.flat();
  // Named by role, so that a new default policy is held to the old one's scores.
  const scored = groupBy(runs, ({ method, group }) => `${method === COMPACT.name ? "compact" : "packet"} ${group}`);
  const { seed, perFamily, fixtureBudget: budget } = bench.settings;
  const scores = Object.fromEntries([...scored].map(([name, own]) => [name, scoreOf(own)]));
  return { version: 1, settings: { seed, perFamily, budget }, scores };
}

/** One line for each way in which `now` is worse than `before`. */
export function findRegressions(before: Baseline, now: Baseline): string[] {
  return Object.entries(before.scores).flatMap(([name, was]) => {
    const is = Object.hasOwn(now.scores, name) ? now.scores[name] : undefined;
    if (!is) return [`${name}: no longer measured`];
    const change = (key: keyof Score): string => `from ${was[key]} to ${is[key]}`;
    return [
      is.recall < was.recall && `${name}: recall fell ${change("recall")}`,
      is.mustPreserveLost > was.mustPreserveLost &&
        `${name}: lost must-preserve facts rose ${change("mustPreserveLost")}`,
      is.failedRuns > was.failedRuns && `${name}: failed runs rose ${change("failedRuns")}`,
    ].filter((line) => line !== false);
  });
}
