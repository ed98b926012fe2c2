import { table } from "../gateway/table.ts";
import { figure, type Results, type RuntimeTimes, ratio } from "./results.ts";
import { Name } from "./suite/names.ts";
import { targetTable } from "./targets.ts";

/** Smaller stages are added up in one row. */
const LEAST_SHARE = 0.015;

/** Milliseconds in each runtime, and each as a multiple of the first row's. */
function raceTable(title: string, race: keyof RuntimeTimes, { times }: Results): string {
  const columns = Object.values(times).map((runtime) => runtime[race]);
  const names = Object.keys(columns[0] ?? {});
  const cells = (name: string): string[] =>
    columns.flatMap((column) => [figure(Number(column[name])), `${figure(ratio(column, name, names[0] ?? ""))}×`]);
  const heading = [title, ...Object.keys(times).flatMap((runtime) => [`${runtime}, ms`, "Ratio"])];
  return table([heading, ...names.map((name) => [name, ...cells(name)])]);
}

function growthTable({ milliseconds, megabytes }: Results): string {
  return table([
    ["A cold job on Node", "The input", "Ten times the input"],
    ["Time, ms", ...milliseconds.map(figure)],
    ["Peak memory added, MB", ...megabytes.map(figure)],
  ]);
}

function stageTable({ stages, times }: Results): string {
  const large = stages.filter(({ share }) => share >= LEAST_SHARE);
  const rest = { name: "All else", share: large.reduce((left, { share }) => left - share, 1) };
  const whole = ratio(times.Node?.cold, Name.wasm, Name.json);
  return table([
    ["Stage of a cold job on Node", "Share", "Against JSON alone"],
    ...[...large, rest].map(({ name, share }) => [name, `${(share * 100).toFixed(0)}%`, `${figure(share * whole)}×`]),
  ]);
}

export function report(results: Results): string {
  const { name, bytes, messages } = results;
  return [
    `## Results for ${name}\n`,
    `The request has ${(bytes / 1e6).toFixed(1)} MB in ${messages} messages.\n`,
    targetTable(results),
    "### Compacting\n",
    raceTable("Cold", "cold", results),
    raceTable("Warm", "warm", results),
    growthTable(results),
    "### Where the time goes\n",
    stageTable(results),
    "### Scanning and counting\n",
    raceTable("Scan and score", "scan", results),
    raceTable("Load: import and first count", "load", results),
    raceTable("Count, cold", "countCold", results),
    raceTable("Count, warm", "countWarm", results),
  ].join("\n");
}
