import { table } from "../gateway/table.ts";
import { median } from "../measure.ts";
import { figure, type Results, ratio } from "./results.ts";
import { Name } from "./suite/names.ts";

/** Of several runs, the median is judged and the range is shown. */
function row(measure: string, runs: number | number[], bound: "at most" | "at least", limit: number): string[] {
  const all = [runs].flat();
  const measured = median(all);
  const range = all.length > 1 ? ` (${figure(Math.min(...all))} to ${figure(Math.max(...all))})` : "";
  const isMet = bound === "at most" ? measured <= limit : measured >= limit;
  return [measure, `${bound} ${limit}×`, `${figure(measured)}×${range}`, isMet ? "met" : "**missed**"];
}

export function targetTable({ times: { Node: node }, coldRaces, milliseconds, megabytes }: Results): string {
  const cold = (name: string, base: string): number[] => coldRaces.map((times) => ratio(times, name, base));
  return table([
    ["On Node", "Target", "Measured", "Result"],
    row("Cold, bytes to bytes, against a JSON round trip", cold(Name.wasm, Name.json), "at most", 1.5),
    row("The next request, against a JSON round trip", ratio(node?.warm, Name.wasm, Name.json), "at most", 0.15),
    row("The whole cold job: the speed of WASM against JS", cold(Name.js, Name.wasm), "at least", 2.5),
    row("Scan and score: the speed of WASM against JS", ratio(node?.scan, Name.js, Name.wasm), "at least", 4),
    row("`countTokens`: its speed against gpt-tokenizer", ratio(node?.countCold, Name.gpt, Name.wasm), "at least", 6),
    row("Import and first count, against gpt-tokenizer", ratio(node?.load, Name.wasm, Name.gpt), "at most", 0.25),
    row("Ten times the input: time", milliseconds[1] / milliseconds[0], "at most", 12),
    row("Ten times the input: memory", megabytes[1] / megabytes[0], "at most", 12),
  ]);
}
