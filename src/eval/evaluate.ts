import * as z from "zod/mini";
import { parseWith } from "../options.ts";
import { modelSchema } from "./live/client.ts";
import { LiveLane, type LiveResult } from "./live/lane.ts";
import { allMethods } from "./methods/methods.ts";
import { type Settings, setUpBench } from "./options.ts";
import { type Failure, type ReplayCost, type Run, replayCosts, runCases } from "./run.ts";
import { measureEach, sourcesSchema } from "./sources.ts";
import type { CostSummary, LostCase, SuiteSummary } from "./summarise.ts";
import { findLostCases, summariseCosts, summariseSuites } from "./summarise.ts";

const evaluateSchema = z.extend(sourcesSchema, { fixtures: z.optional(z.boolean()), model: z.optional(modelSchema) });

/** The fixtures run where `logs` is absent, or `fixtures` is true. `model` adds the live lane. */
export type EvaluateOptions = z.infer<typeof evaluateSchema>;

export interface Evaluation {
  readonly settings: Settings;
  readonly suites: readonly SuiteSummary[];
  readonly costs: readonly CostSummary[];
  readonly lostCases: readonly LostCase[];
  /** Failed runs, replays and model calls, and logs that couldn't be read. */
  readonly failures: readonly Failure[];
  /** Logs that gave no case. */
  readonly unused: readonly Failure[];
  readonly live: LiveResult | null;
  readonly runs: readonly Run[];
  readonly replays: readonly ReplayCost[];
}

export function failuresOf(runs: readonly Run[]): Failure[] {
  return runs.flatMap((run) =>
    run.failure === undefined ? [] : [{ subject: `${run.suite} ${run.case}`, method: run.method, reason: run.failure }],
  );
}

/** Compares every method at equal size, on generated fixtures or on real logs. */
export async function evaluate(options?: EvaluateOptions): Promise<Evaluation> {
  const given = parseWith(evaluateSchema, options);
  const bench = setUpBench(given);
  const methods = allMethods();
  const live = given.model && new LiveLane(given.model, bench);
  const sources = { ...given, fixtures: given.fixtures ?? given.logs === undefined };
  const { results, ...omitted } = await measureEach(sources, bench, async (conversation, replacesFork) => {
    const result = { runs: runCases(conversation, methods, bench), ...replayCosts(conversation, methods, bench) };
    // The other fork's probes have been paid for.
    if (!replacesFork) await live?.probe(conversation);
    return result;
  });
  const runs = results.flatMap((result) => result.runs);
  const replays = results.flatMap(({ costs }) => costs);
  return {
    settings: bench.settings,
    suites: summariseSuites(runs, bench.settings.seed),
    costs: summariseCosts(replays),
    lostCases: findLostCases(runs, methods),
    failures: [
      omitted.failures,
      results.flatMap(({ failures }) => failures),
      failuresOf(runs),
      live?.failures() ?? [],
    ].flat(),
    unused: omitted.unused,
    live: live?.result() ?? null,
    runs,
    replays,
  };
}
