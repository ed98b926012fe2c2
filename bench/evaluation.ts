// Rewrites the table of costs in docs/results.md and that of docs/fog.md: npm run eval:docs -- LOGS [eval's flags]
import { spawn } from "node:child_process";
import { json } from "node:stream/consumers";
import { whole } from "../src/cli/eval/grids.ts";
import { fogGrid } from "../src/cli/fog/report.ts";
import { counted, markdownGrid, percent } from "../src/cli/grid.ts";
import type { Suite } from "../src/eval/case.ts";
import type { Evaluation } from "../src/eval/evaluate.ts";
import type { MethodSummary, SuiteSummary } from "../src/eval/summarise.ts";
import type { FogReport } from "../src/fog/report.ts";
import { writeBlocks } from "./docs.ts";

const METHODS = ["recency", "own-summary", "compact", "augment", "replace"];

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

function costTable(evaluation: Evaluation): string {
  const [needs, atSummary] = [suiteOf(evaluation, "needs"), suiteOf(evaluation, "needs-at-summary")];
  const [cost] = evaluation.costs;
  const rows = METHODS.map((name) => {
    const summary = summaryOf(needs, name) ?? summaryOf(atSummary, name);
    const replay = cost?.methods.find(({ method }) => method === name)?.relativeCost ?? null;
    return [`\`${name}\``, whole(summary?.inputTokens ?? null), percent(replay, 0)];
  });
  const grid = markdownGrid({ titles: ["Method", "Tokens a model reads to compact", "Replay cost"], rows });
  const logs = counted(cost?.conversations ?? 0, "log");
  return `${grid}\n\nThe replay is of the ${logs} that reach ${whole(evaluation.settings.trigger)} tokens.`;
}

const [logs, ...flags] = process.argv.slice(2);
if (logs === undefined) throw new Error("Name a folder of logs: npm run eval:docs -- LOGS");
const evaluation = await run<Evaluation>("eval", logs, ...flags);
const fog = await run<FogReport>("fog", logs);

writeBlocks("results.md", { cost: costTable(evaluation) });
writeBlocks("fog.md", { fog: `${markdownGrid(fogGrid(fog))}\n\nFrom ${counted(fog.compactions, "compaction")}.` });
