import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { median } from "../../measure.ts";
import { Name } from "../suite/names.ts";
import type { Times } from "../suite/race.ts";
import type { SuiteTimes } from "../suite/suite.ts";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));

export interface Runtime {
  readonly name: string;
  readonly version: string;
  /** Import and first count, each time in a runtime that has just started. */
  load(): Promise<Times>;
  suite(body: string): Promise<SuiteTimes>;
  close(): Promise<void>;
}

/** The opening of a script that has `library`, the built package, and the exports of one of the benchmark's files. */
export function importing(names: string, file: string): string {
  const path = fileURLToPath(new URL(`../${file}`, import.meta.url));
  return `import * as library from "context-ledger"; import { ${names} } from ${JSON.stringify(path)};`;
}

/** For Node, packages stay imports. */
export async function bundle(contents: string, platform: "node" | "browser"): Promise<string> {
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: ROOT },
    bundle: true,
    format: "esm",
    platform,
    packages: platform === "node" ? "external" : "bundle",
    write: false,
    logLevel: "error",
  });
  return outputFiles[0]?.text ?? "";
}

/** It has words that are no single token, so no counter can answer from part of its table. */
const FIRST_TEXT = JSON.stringify("Refactor parseHunkHeader in src/diff/hunks.ts, and rerun vitest.");

/** Scripts that define `tokens()`. Each keeps its whole package, so that a bundler drops none of it. */
export const FIRST_COUNTS: Record<string, string> = {
  [Name.wasm]: `import * as all from "context-ledger"; globalThis.kept = all;
    const tokens = () => all.countTokens(${FIRST_TEXT});`,
  [Name.js]: `import * as all from "context-ledger"; globalThis.kept = all;
    const tokens = () => all.countTokens(${FIRST_TEXT}, { engine: "js" });`,
  [Name.gpt]: `import * as all from "gpt-tokenizer/encoding/o200k_base"; globalThis.kept = all;
    const tokens = () => all.countTokens(${FIRST_TEXT});`,
  [Name.tiktoken]: `import { Tiktoken } from "js-tiktoken/lite"; import ranks from "js-tiktoken/ranks/o200k_base";
    const tokens = () => new Tiktoken(ranks).encode(${FIRST_TEXT}).length;`,
};

/** Medians, with the starts taken in turn. js-tiktoken needs a second or more, so it sits out the later rounds. */
export async function raceStarts(starts: Record<string, () => Promise<number>>, rounds: number): Promise<Times> {
  const runs = Object.entries(starts).map(([name, start]) => ({ name, start, times: [] as number[] }));
  for (let round = 0; round < rounds; round++) {
    for (const { name, start, times } of runs) if (name !== Name.tiktoken || round < 3) times.push(await start());
  }
  return Object.fromEntries(runs.map(({ name, times }) => [name, median(times)]));
}
