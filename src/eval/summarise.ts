import { quotient } from "../fog/counts.ts";
import { SUITES, type Suite } from "./case.ts";
import { COMPACT, type Method, policyMethod } from "./methods/methods.ts";
import type { LostFact, ReplayCost, Run } from "./run.ts";
import { type Estimate, estimate, groupBy, mean, median, sum } from "./statistics.ts";

/** Means over a suite's cases, failed runs included. The time is a median. */
export interface MethodSummary {
  readonly method: string;
  readonly recall: Estimate;
  readonly precision: number | null;
  readonly mustPreserveLost: number;
  readonly inputTokens: number | null;
  readonly outputTokens: number | null;
  readonly milliseconds: number | null;
  readonly failedRuns: number;
}

export interface SuiteSummary {
  readonly suite: Suite;
  readonly cases: number;
  readonly conversations: number;
  /** Scenario families, or the logs' sources. */
  readonly groups: number;
  readonly methods: readonly MethodSummary[];
}

export interface CostSummary {
  readonly of: "fixtures" | "logs";
  /** Only those that are long enough to be compacted. */
  readonly conversations: number;
  /** By method, the total cost over that of never compacting. */
  readonly methods: readonly { readonly method: string; readonly relativeCost: number | null }[];
}

/** A case in which the default policy or `compact` lost a must-preserve fact, or the former kept less than a rival. */
export interface LostCase {
  readonly suite: Suite;
  readonly case: string;
  readonly method: string;
  readonly recall: number;
  readonly beatenBy: { readonly method: string; readonly recall: number } | null;
  readonly lost: readonly LostFact[];
}

export function mustPreserveLost(runs: readonly Run[]): number {
  return sum(runs.map(({ lost }) => lost.filter(({ mustPreserve }) => mustPreserve).length));
}

function summariseMethod(method: string, runs: readonly Run[], seed: number): MethodSummary {
  const recalls = runs.map(({ conversation, recall }) => ({ cluster: conversation, value: recall }));
  return {
    method,
    recall: estimate(recalls, seed),
    precision: mean(runs.map(({ precision }) => precision)),
    mustPreserveLost: mustPreserveLost(runs),
    inputTokens: mean(runs.map(({ inputTokens }) => inputTokens)),
    outputTokens: mean(runs.map(({ outputTokens }) => outputTokens)),
    milliseconds: median(runs.flatMap(({ milliseconds }) => milliseconds ?? [])),
    failedRuns: runs.filter(({ failure }) => failure !== undefined).length,
  };
}

export function summariseSuites(all: readonly Run[], seed: number): SuiteSummary[] {
  return SUITES.flatMap((suite): SuiteSummary[] => {
    const runs = all.filter((run) => run.suite === suite);
    const distinct = (key: "case" | "conversation" | "group"): number => groupBy(runs, (run) => run[key]).size;
    const methods = [...groupBy(runs, ({ method }) => method)].map(([name, own]) => summariseMethod(name, own, seed));
    const sizes = { cases: distinct("case"), conversations: distinct("conversation"), groups: distinct("group") };
    return runs.length > 0 ? [{ suite, ...sizes, methods }] : [];
  });
}

export function summariseCosts(all: readonly ReplayCost[]): CostSummary[] {
  const compacted = all.filter(({ compactions }) => compactions > 0);
  return [...groupBy(compacted, ({ isFixture }) => String(isFixture)).values()].map((costs) => ({
    of: costs[0]?.isFixture ? "fixtures" : "logs",
    conversations: groupBy(costs, ({ conversation }) => conversation).size,
    methods: [...groupBy(costs, ({ method }) => method)].map(([method, own]) => ({
      method,
      relativeCost: quotient(sum(own.map(({ cost }) => cost)), sum(own.map((each) => each.costWithoutCompacting))),
    })),
  }));
}

export function findLostCases(all: readonly Run[], methods: readonly Method[]): LostCase[] {
  const rivals = new Set(methods.filter(({ role }) => role === "rival").map(({ name }) => name));
  return [...groupBy(all, (run) => `${run.suite} ${run.case}`).values()].flatMap((runs): LostCase[] => {
    const [best] = runs.filter(({ method }) => rivals.has(method)).sort((a, b) => b.recall - a.recall);
    return runs.flatMap((run): LostCase[] => {
      const { suite, method, recall, lost } = run;
      const isDefault = method === policyMethod().name;
      const beatenBy = isDefault && best && best.recall > recall ? { method: best.method, recall: best.recall } : null;
      const lostWhatMustStay = (isDefault || method === COMPACT.name) && mustPreserveLost([run]) > 0;
      return beatenBy || lostWhatMustStay ? [{ suite, case: run.case, method, recall, beatenBy, lost }] : [];
    });
  });
}
