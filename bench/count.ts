import { strictEqual } from "node:assert";
import { clearMergeCache, countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { Tiktoken } from "js-tiktoken/lite";
import o200k from "js-tiktoken/ranks/o200k_base";
import { compileKernel } from "#kernel";
import type { Engine } from "../src/bindings/engine.ts";
import { createJsEngine } from "../src/bindings/js/engine.ts";
import { createWasmEngine } from "../src/bindings/wasm/engine.ts";
import type { Input } from "./input.ts";
import { race, report } from "./measure.ts";

const AS_ORDINARY_TEXT = { disallowedSpecial: new Set<string>() };

/** Every round starts with the ranks loaded and the caches empty. */
export function benchCount({ passages, bytes }: Input): string {
  const total = (count: (text: string) => number) => (): number =>
    passages.reduce((sum, { text }) => sum + count(text), 0);
  const onFresh = (engine: Engine): (() => number) => {
    engine.countTokens(".");
    return total(engine.countTokens);
  };
  const kernel = compileKernel();
  const contenders = {
    "WASM engine": () => onFresh(createWasmEngine(kernel)),
    "JS engine": () => onFresh(createJsEngine()),
    "gpt-tokenizer": () => {
      clearMergeCache();
      return total((text) => countTokens(text, AS_ORDINARY_TEXT));
    },
  };
  const times = race(contenders, 11);

  // js-tiktoken takes seconds, so it runs once. Its count is the one to match.
  const tiktoken = new Tiktoken(o200k);
  const start = performance.now();
  const expected = total((text) => tiktoken.encode(text, [], []).length)();
  times.set("js-tiktoken (one run)", performance.now() - start);
  for (const name of ["WASM engine", "JS engine"] as const) {
    strictEqual(contenders[name]()(), expected, `The ${name}'s count differs from js-tiktoken's`);
  }
  return report("Count tokens", times, bytes);
}
