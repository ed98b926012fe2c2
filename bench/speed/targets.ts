import { table } from "../gateway/table.ts";
import { figure, type Results, ratio } from "./results.ts";
import { Name } from "./suite/names.ts";

function row(measure: string, measured: number, bound: "at most" | "at least", limit: number): string[] {
  const isMet = bound === "at most" ? measured <= limit : measured >= limit;
  return [measure, `${bound} ${limit}×`, `${figure(measured)}×`, isMet ? "met" : "**missed**"];
}

export function targetTable({ times: { Node: node }, milliseconds, megabytes }: Results): string {
  return table([
    ["On Node", "Target", "Measured", "Result"],
    row("Cold, bytes to bytes, against a JSON round trip", ratio(node?.cold, Name.wasm, Name.json), "at most", 1.5),
    row("The next request, against a JSON round trip", ratio(node?.warm, Name.wasm, Name.json), "at most", 0.15),
    row("The whole cold job: the speed of WASM against JS", ratio(node?.cold, Name.js, Name.wasm), "at least", 2.5),
    row("Scan and score: the speed of WASM against JS", ratio(node?.scan, Name.js, Name.wasm), "at least", 4),
    row("`countTokens`: its speed against gpt-tokenizer", ratio(node?.countCold, Name.gpt, Name.wasm), "at least", 6),
    row("Import and first count, against gpt-tokenizer", ratio(node?.load, Name.wasm, Name.gpt), "at most", 0.25),
    row("Ten times the input: time", milliseconds[1] / milliseconds[0], "at most", 12),
    row("Ten times the input: memory", megabytes[1] / megabytes[0], "at most", 12),
  ]);
}
