import { execFileSync } from "node:child_process";
import { median, report } from "./measure.ts";

const ROUNDS = 7;

const FIRST_COUNTS: Record<string, string> = {
  "context-ledger": '(await import("context-ledger")).countTokens(text)',
  "gpt-tokenizer": '(await import("gpt-tokenizer/encoding/o200k_base")).countTokens(text)',
  "js-tiktoken": `new (await import("js-tiktoken/lite")).Tiktoken(
    (await import("js-tiktoken/ranks/o200k_base")).default).encode(text)`,
};

function timeInNewProcess(expression: string): number {
  const script = `const text = "Count these words.", start = performance.now();
    ${expression};
    process.stdout.write(String(performance.now() - start));`;
  const cwd = new URL("..", import.meta.url);
  return Number(execFileSync(process.execPath, ["--input-type=module", "--eval", script], { cwd, encoding: "utf8" }));
}

/** Times the built package's main entry, without Node's own start. */
export function benchLoad(): string {
  const runs = Object.entries(FIRST_COUNTS).map(([name, code]) => ({ name, code, times: [] as number[] }));
  for (let round = 0; round < ROUNDS; round++) for (const { code, times } of runs) times.push(timeInNewProcess(code));
  return report("Import and first count", new Map(runs.map(({ name, times }) => [name, median(times)])));
}
