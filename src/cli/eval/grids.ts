import type { Evaluation } from "../../eval/evaluate.ts";
import { FAMILIES } from "../../eval/fixtures/families.ts";
import type { LiveResult } from "../../eval/live/lane.ts";
import { allMethods } from "../../eval/methods/methods.ts";
import { groupBy, mean } from "../../eval/statistics.ts";
import type { CostSummary, SuiteSummary } from "../../eval/summarise.ts";
import { type Grid, percent } from "../grid.ts";
import { figure } from "../terminal.ts";

export function whole(value: number | null): string {
  return value === null ? "-" : figure(Math.round(value));
}

export function suiteGrid({ suite, methods }: SuiteSummary): Grid {
  const isLabelled = !suite.startsWith("needs");
  return {
    titles: ["Method", "Recall", "95% interval", "Precision", "Must-preserve lost", "Input", "Output", "ms", "Failed"],
    rows: methods.map((summary) => [
      summary.method,
      percent(summary.recall.mean),
      summary.recall.interval?.map((bound) => (bound * 100).toFixed(0)).join(" to ") ?? "-",
      percent(summary.precision),
      ...[isLabelled ? summary.mustPreserveLost : null, summary.inputTokens, summary.outputTokens].map(whole),
      ...[summary.milliseconds, summary.failedRuns].map(whole),
    ]),
  };
}

/** Recall by scenario family, for the methods that are held to the budget. */
export function familyGrid({ runs }: Evaluation): Grid {
  const rivals = new Set(allMethods().flatMap(({ name, role }) => (role === "rival" ? [name] : [])));
  const shown = runs.filter(({ suite, method }) => suite === "fixtures" && rivals.has(method));
  const byMethod = groupBy(shown, ({ method }) => method);
  return {
    titles: ["Family", ...byMethod.keys()],
    rows: FAMILIES.map(({ name, expectsLoss }) => [
      expectsLoss ? `${name} (built to lose)` : name,
      ...[...byMethod.values()].map((own) =>
        percent(mean(own.flatMap(({ group, recall }) => (group === name ? [recall] : []))), 0),
      ),
    ]),
  };
}

export function costGrid({ methods }: CostSummary): Grid {
  return {
    titles: ["Method", "Cost against not compacting"],
    rows: methods.map(({ method, relativeCost }) => [method, percent(relativeCost)]),
  };
}

export function liveGrid({ modes }: LiveResult): Grid {
  return {
    titles: ["Mode", "Probes right", "Recall", "Input", "Output", "ms"],
    rows: modes.map((mode) => [
      mode.mode,
      `${percent(mode.accuracy)} (${mode.correct}/${mode.probes})`,
      percent(mode.recall),
      ...[mode.inputTokens, mode.outputTokens, mode.milliseconds].map(whole),
    ]),
  };
}
