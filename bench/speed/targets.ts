import { table } from "../gateway/table.ts";
import { figure, type Results, ratio } from "./results.ts";
import { BUDGET, Name } from "./suite/names.ts";

function row(measure: string, measured: number, bound: "at most" | "at least", limit: number): string[] {
  const isMet = bound === "at most" ? measured <= limit : measured >= limit;
  return [measure, `${bound} ${limit}×`, `${figure(measured)}×`, isMet ? "met" : "**missed**"];
}

export function targetTable({ times: { Node: node }, milliseconds, megabytes }: Results): string {
  const job = `Parse, \`compact\` to ${BUDGET.toLocaleString("en-US")} tokens and stringify, against JSON alone`;
  return table([
    ["On Node", "Target", "Measured", "Result"],
    row(job, ratio(node?.cold, Name.wasm, Name.json), "at most", 3),
    row("The next request in the loop, against JSON alone", ratio(node?.warm, Name.wasm, Name.json), "at most", 1.5),
    row("Scan and score: the speed of WASM against JS", ratio(node?.scan, Name.js, Name.wasm), "at least", 4),
    ["The whole job: the speed of WASM against JS", "none", `${figure(ratio(node?.cold, Name.js, Name.wasm))}×`, ""],
    row("`countTokens`: its speed against gpt-tokenizer", ratio(node?.countCold, Name.gpt, Name.wasm), "at least", 6),
    row("Import and first count, against gpt-tokenizer", ratio(node?.load, Name.wasm, Name.gpt), "at most", 0.25),
    row("Ten times the input: time", milliseconds[1] / milliseconds[0], "at most", 12),
    row("Ten times the input: memory", megabytes[1] / megabytes[0], "at most", 12),
  ]);
}
