import { table } from "../gateway/table.ts";
import { figure, type Results, type RuntimeTimes, ratio } from "./results.ts";
import { Name } from "./suite/names.ts";
import { targetTable } from "./targets.ts";

/** Smaller stages are left out. */
const LEAST_SHARE = 0.015;

/** Milliseconds in each runtime, and as a multiple of the first row's. */
function raceTable(title: string, race: keyof RuntimeTimes, { times }: Results): string {
  const columns = Object.values(times).map((runtime) => runtime[race]);
  const names = Object.keys(columns[0] ?? {});
  const cells = (name: string): string[] =>
    columns.map((column) => `${figure(Number(column[name]))} (${figure(ratio(column, name, names[0] ?? ""))}×)`);
  return table([[`${title}, ms`, ...Object.keys(times)], ...names.map((name) => [name, ...cells(name)])]);
}

function settledLine({ settled, afterCollection }: Results): string {
  const [cold, speed] = [ratio(settled, Name.wasm, Name.json), ratio(settled, Name.js, Name.wasm)].map(figure);
  const optimised = `Once Node has optimised the code, cold takes ${cold}× the round trip, and WASM is ${speed}× as fast as JS.`;
  return `${optimised} After a full collection it takes ${figure(afterCollection)} ms.\n`;
}

function stageLine({ stages }: Results): string {
  const large = stages.filter(({ share }) => share >= LEAST_SHARE);
  return `A cold job's time: ${large.map(({ name, share }) => `${name} ${(share * 100).toFixed(0)}%`).join("; ")}.\n`;
}

export function report(results: Results): string {
  const { name, bytes, messages } = results;
  return [
    `## Results for ${name}\n`,
    `The request has ${(bytes / 1e6).toFixed(1)} MB in ${messages} messages.\n`,
    targetTable(results),
    raceTable("Cold", "cold", results),
    settledLine(results),
    raceTable("Next request", "warm", results),
    raceTable("A request that moves the cut", "move", results),
    stageLine(results),
    raceTable("Import and first count", "load", results),
    raceTable("Counting, cold", "countCold", results),
  ].join("\n");
}
