// Rewrites the measured tables in docs/evaluation.md and docs/fog.md: npm run eval:docs -- LOGS [eval's flags]
import { spawn } from "node:child_process";
import { json } from "node:stream/consumers";
import { familyGrid, whole } from "../src/cli/eval/grids.ts";
import { fogGrid } from "../src/cli/fog/report.ts";
import { counted, markdownGrid, percent } from "../src/cli/grid.ts";
import type { Suite } from "../src/eval/case.ts";
import type { Evaluation } from "../src/eval/evaluate.ts";
import { allMethods, COMPACT, policyMethod } from "../src/eval/methods/methods.ts";
import { sum } from "../src/eval/statistics.ts";
import type { MethodSummary, SuiteSummary } from "../src/eval/summarise.ts";
import type { FogReport } from "../src/fog/report.ts";
import { MACHINE, writeBlocks } from "./docs.ts";

const LARGE_BUDGET = "16000";
const METHODS = allMethods().map(({ name }) => name);

function run<Result>(...commandLine: string[]): Promise<Result> {
  const command = ["dist/cli/main.js", ...commandLine, "--json"];
  return json(spawn(process.execPath, command, { stdio: ["ignore", "pipe", "inherit"] }).stdout) as Promise<Result>;
}

function suiteOf({ suites }: Evaluation, name: Suite): SuiteSummary | undefined {
  return suites.find(({ suite }) => suite === name);
}

function summaryOf(suite: SuiteSummary | undefined, name: string): MethodSummary | undefined {
  return suite?.methods.find(({ method }) => method === name);
}

function recallCell(summary: MethodSummary | undefined): string {
  if (!summary) return "-";
  const { mean, interval } = summary.recall;
  const [low, high] = (interval ?? [mean, mean]).map((bound) => Math.round(bound * 100));
  return `${percent(mean, 0)}${low === high ? "" : ` (${low}–${high})`}`;
}

/** The suite at a summary's size doesn't depend on the budget, so it comes from the first run alone. */
function recallTable(runs: readonly [Evaluation, Evaluation], name: "needs" | "facts"): string {
  const suites = [...runs.map((each) => suiteOf(each, name)), suiteOf(runs[0], `${name}-at-summary`)];
  const budgets = runs.map(({ settings }) => `${whole(settings.logBudget)} tokens`);
  return markdownGrid({
    titles: ["Method", ...budgets, "The size of the log's own summary"],
    rows: [
      ...METHODS.map((method) => [`\`${method}\``, ...suites.map((suite) => recallCell(summaryOf(suite, method)))]),
      ["Cases / logs", ...suites.map((suite) => (suite ? `${suite.cases} / ${suite.conversations}` : "-"))],
    ],
  });
}

function costTable(evaluation: Evaluation): string {
  const [needs, atSummary] = [suiteOf(evaluation, "needs"), suiteOf(evaluation, "needs-at-summary")];
  const { logBudget, trigger } = evaluation.settings;
  const [cost] = evaluation.costs;
  const rows = METHODS.map((name) => {
    const summary = summaryOf(needs, name) ?? summaryOf(atSummary, name);
    const figures = [summary?.inputTokens, summary?.outputTokens, summary?.milliseconds];
    const replay = cost?.methods.find(({ method }) => method === name)?.relativeCost ?? null;
    const precision = percent(summary?.precision ?? null);
    return [`\`${name}\``, precision, ...figures.map((value) => whole(value ?? null)), percent(replay, 0)];
  });
  const titles = ["Method", "Precision", "Input tokens", "Output tokens", "ms", "Replay cost"];
  const note = [
    `On the cases of needed names at ${whole(logBudget)} tokens; \`own-summary\` is on its own cases.`,
    `The replay is of the ${counted(cost?.conversations ?? 0, "log")} that reach ${whole(trigger)} tokens.`,
    `Times are medians, with Node ${process.versions.node} on ${MACHINE}.`,
  ];
  return `${markdownGrid({ titles, rows })}\n\n${note.join(" ")}`;
}

function lossRow(evaluation: Evaluation): string[] {
  const { lostCases, failures, suites, settings } = evaluation;
  const beaten = lostCases.filter(({ beatenBy }) => beatenBy && beatenBy.method !== COMPACT.name).length;
  const lost = [policyMethod(), COMPACT].map(({ name }) => summaryOf(suiteOf(evaluation, "facts"), name));
  return [
    whole(settings.logBudget),
    `${beaten} of ${sum(suites.map(({ cases }) => cases))}`,
    ...lost.map((summary) => whole(summary?.mustPreserveLost ?? null)),
    whole(failures.length),
  ];
}

function losses(runs: readonly Evaluation[]): string {
  const titles = [
    "Budget",
    "Cases that a rival won",
    "Labelled goals and rules that the packet lost",
    "That `compact` lost",
    "Failed runs",
  ];
  const failed = runs.flatMap(({ failures, settings }) =>
    failures.map(
      ({ subject, method = "reading", reason }) =>
        `- Failed at ${whole(settings.logBudget)} tokens: \`${method}\` on ${subject}. ${reason}.`,
    ),
  );
  return [markdownGrid({ titles, rows: runs.map(lossRow) }), failed.join("\n")].filter(Boolean).join("\n\n");
}

const [logs, ...flags] = process.argv.slice(2);
if (logs === undefined) throw new Error("Name a folder of logs: npm run eval:docs -- LOGS [--facts FOLDER]");
const small = await run<Evaluation>("eval", logs, ...flags);
const large = await run<Evaluation>("eval", logs, ...flags, "--budget", LARGE_BUDGET);
const fixtures = await run<Evaluation>("eval");
const fog = await run<FogReport>("fog", logs);

writeBlocks("evaluation.md", {
  names: recallTable([small, large], "needs"),
  facts: recallTable([small, large], "facts"),
  cost: costTable(small),
  losses: losses([small, large]),
  fixtures: markdownGrid(familyGrid(fixtures)),
});
writeBlocks("fog.md", { fog: `${markdownGrid(fogGrid(fog))}\n\nFrom ${counted(fog.compactions, "compaction")}.` });
