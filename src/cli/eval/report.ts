import type { Suite } from "../../eval/case.ts";
import type { Evaluation } from "../../eval/evaluate.ts";
import type { GateResult } from "../../eval/gate/gate.ts";
import type { Settings } from "../../eval/options.ts";
import type { Failure } from "../../eval/run.ts";
import type { LostCase, SuiteSummary } from "../../eval/summarise.ts";
import { counted, percent, plainGrid } from "../grid.ts";
import { figure, oneLine } from "../terminal.ts";
import { costGrid, familyGrid, liveGrid, suiteGrid } from "./grids.ts";

const SUBJECTS: Readonly<Record<Suite, string>> = {
  fixtures: "Fixtures",
  needs: "Names that the agent went on to need",
  facts: "Labelled facts",
  "needs-at-summary": "Names needed after the log's own compaction",
  "facts-at-summary": "Labelled facts at the log's own compaction",
};
const MOST_FACTS_SHOWN = 3;
const LONGEST_FACT = 50;
const LEGEND = [
  "Input is what a model reads in order to compact, and Output what stands for the history, in tokens.",
  "augment and replace are scored on what the summariser would be sent. Recall is word for word, and no solve rate.",
].join("\n");

function suiteTitle({ suite, cases, conversations, groups }: SuiteSummary, settings: Settings): string {
  const budget = figure(suite === "fixtures" ? settings.fixtureBudget : settings.logBudget);
  const size = suite.endsWith("at-summary") ? "its summary's size" : `${budget} tokens`;
  const from =
    suite === "fixtures"
      ? `in ${groups} families`
      : `from ${counted(conversations, "log")} and ${counted(groups, "source")}`;
  return `${SUBJECTS[suite]}, at ${size}: ${counted(cases, "case")} ${from}`;
}

function list(title: string, lines: readonly string[]): string[] {
  return lines.length > 0
    ? [[`${title} (${lines.length})`, ...lines.map((line) => `  ${oneLine(line)}`)].join("\n")]
    : [];
}

function omissions({ failures, unused }: Pick<Evaluation, "failures" | "unused">): string[] {
  const line = ({ subject, method, reason }: Failure): string => `${subject}${method ? `, ${method}` : ""}: ${reason}`;
  return [...list("Failures", failures.map(line)), ...list("Logs not used", unused.map(line))];
}

function lostLine({ suite, case: id, method, recall, beatenBy, lost }: LostCase): string {
  const rival = beatenBy ? `, and ${beatenBy.method} ${percent(beatenBy.recall, 0)}` : "";
  const shown = lost
    .toSorted((a, b) => Number(b.mustPreserve) - Number(a.mustPreserve))
    .slice(0, MOST_FACTS_SHOWN)
    .map(({ fact }) => (fact.length > LONGEST_FACT ? `${[...fact].slice(0, LONGEST_FACT).join("")}…` : fact));
  const more = lost.length > shown.length ? ` and ${lost.length - shown.length} more` : "";
  return `${suite} ${id}: ${method} kept ${percent(recall, 0)}${rival}. Lost ${shown.join(" | ")}${more}`;
}

export function describeEvaluation(evaluation: Evaluation): string {
  const { suites, costs, live, lostCases, settings } = evaluation;
  const sections = suites.flatMap((suite) => [
    suiteTitle(suite, settings),
    plainGrid(suiteGrid(suite)),
    ...(suite.suite === "fixtures" ? [plainGrid(familyGrid(evaluation))] : []),
  ]);
  for (const cost of costs) {
    const count = counted(cost.conversations, cost.of === "logs" ? "log" : "fixture");
    sections.push(`Cache-priced replay of the ${count} long enough to compact`, plainGrid(costGrid(cost)));
  }
  if (suites.length > 0 && costs.length === 0)
    sections.push(`No replay cost: no log reaches the trigger of ${figure(settings.trigger)} tokens.`);
  if (live) sections.push(`Live lane: ${counted(live.runs.length, "run")}`, plainGrid(liveGrid(live)));
  return [
    ...sections,
    ...list(
      "Cases in which the default policy was beaten, or it or compact lost a must-preserve fact",
      lostCases.map(lostLine),
    ),
    ...omissions(evaluation),
    ...(suites.length > 0 ? [LEGEND] : []),
  ].join("\n\n");
}

export function describeGate(result: GateResult): string {
  const checks = result.checks.map(
    ({ name, status, reason }) => `${status.padEnd(10)}${name.padEnd(15)}${oneLine(reason)}`,
  );
  const verdict = oneLine(`${result.candidate} against ${result.default}: ${result.verdict}`);
  return [checks.join("\n"), ...omissions(result.evidence), verdict].join("\n\n");
}
