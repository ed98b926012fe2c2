// Rewrites the measured tables in docs/evaluation.md and docs/fog.md: npm run eval:docs -- LOGS [eval's flags]
import { spawn } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { json } from "node:stream/consumers";
import { familyGrid, whole } from "../src/cli/eval/grids.ts";
import { suiteTitle } from "../src/cli/eval/report.ts";
import { fogGrid } from "../src/cli/fog-report.ts";
import { counted, markdownGrid, percent } from "../src/cli/grid.ts";
import type { Evaluation } from "../src/eval/evaluate.ts";
import { allMethods } from "../src/eval/methods/methods.ts";
import type { MethodSummary, SuiteSummary } from "../src/eval/summarise.ts";
import type { FogReport } from "../src/fog/report.ts";

const LARGE_BUDGET = "16000";
const METHODS = allMethods().map(({ name }) => name);

function run<Result>(...commandLine: string[]): Promise<Result> {
  const command = [...process.execArgv, "src/cli/main.ts", ...commandLine, "--json"];
  return json(spawn(process.execPath, command, { stdio: ["ignore", "pipe", "inherit"] }).stdout) as Promise<Result>;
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

/** The suites at a summary's size don't depend on the budget, so they come from the first run alone. */
function recallTable(small: Evaluation, large: Evaluation): string {
  const columns = [small, large].flatMap((evaluation) =>
    evaluation.suites
      .filter(({ suite }) => evaluation === small || !suite.endsWith("at-summary"))
      .map((suite) => ({ suite, title: suiteTitle(suite, evaluation.settings) })),
  );
  columns.sort((a, b) => Number(a.suite.suite.endsWith("at-summary")) - Number(b.suite.suite.endsWith("at-summary")));
  const letters = columns.map((_, at) => String.fromCharCode(65 + at));
  const rows = METHODS.map((name) => [name, ...columns.map(({ suite }) => recallCell(summaryOf(suite, name)))]);
  const key = columns.map(({ title }, at) => `- **${letters[at]}.** ${title}.`).join("\n");
  return `${markdownGrid({ titles: ["Recall (95% interval)", ...letters], rows })}\n\n${key}`;
}

function costTable({ suites, costs: [cost], settings }: Evaluation): string {
  const [needs, atSummary] = ["needs", "needs-at-summary"].map((name) => suites.find(({ suite }) => suite === name));
  const rows = METHODS.map((name) => {
    const summary = summaryOf(needs, name) ?? summaryOf(atSummary, name);
    const figures = [summary?.inputTokens, summary?.outputTokens, summary?.milliseconds];
    const replay = cost?.methods.find(({ method }) => method === name)?.relativeCost ?? null;
    return [
      name,
      percent(summary?.precision ?? null),
      ...figures.map((value) => whole(value ?? null)),
      percent(replay, 0),
    ];
  });
  const titles = ["Method", "Precision", "Input tokens", "Output tokens", "ms", "Replay cost"];
  const replayed = `${counted(cost?.conversations ?? 0, "log")} that reach ${whole(settings.trigger)} tokens`;
  const machine = `Node ${process.versions.node} on ${cpus().length} cores of ${cpus()[0]?.model.trim()}`;
  const note = `On the cases of A; own-summary is on its own cases. The replay is of the ${replayed}. Times are medians, with ${machine} and a second run going on.`;
  return `${markdownGrid({ titles, rows })}\n\n${note}`;
}

function losses({ lostCases, failures, suites, settings }: Evaluation): string {
  const beaten = lostCases.filter(({ beatenBy }) => beatenBy && beatenBy.method !== "compact").length;
  const cases = suites.reduce((total, suite) => total + suite.cases, 0);
  const lost = summaryOf(
    suites.find(({ suite }) => suite === "facts"),
    "policy:precision-frontier",
  )?.mustPreserveLost;
  const failed = failures.map(({ subject, method, reason }) => `\n  - ${subject}, ${method ?? "reading"}: ${reason}`);
  const labelled = lost === undefined ? "" : ` The packet lost ${lost} of the labelled goals and rules.`;
  return `- In the run at ${whole(settings.logBudget)} tokens, the best method was neither the default packet nor \`compact\` in ${beaten} of ${cases} cases.${labelled} Failed runs: ${failures.length}.${failed.join("")}`;
}

function replaceBlocks(path: string, blocks: Record<string, string>): void {
  const marked = /(<!-- (\w+) -->\n).*?(<!-- end -->)/gs;
  const page = readFileSync(path, "utf8").replace(
    marked,
    (_, start, name, end) => `${start}\n${blocks[name]}\n\n${end}`,
  );
  writeFileSync(path, page);
}

const [logs, ...flags] = process.argv.slice(2);
if (logs === undefined) throw new Error("Name a folder of logs: npm run eval:docs -- LOGS [--facts FOLDER]");
const [small, large] = await Promise.all([
  run<Evaluation>("eval", logs, ...flags),
  run<Evaluation>("eval", logs, ...flags, "--budget", LARGE_BUDGET),
]);
const [fixtures, fog] = await Promise.all([run<Evaluation>("eval"), run<FogReport>("fog", logs)]);

replaceBlocks("docs/evaluation.md", {
  recall: recallTable(small, large),
  cost: costTable(small),
  losses: [small, large].map(losses).join("\n"),
  fixtures: markdownGrid(familyGrid(fixtures)),
});
replaceBlocks("docs/fog.md", {
  fog: `${markdownGrid(fogGrid(fog))}\n\nFrom ${counted(fog.compactions, "compaction")}.`,
});
