import { clearMergeCache } from "gpt-tokenizer/encoding/o200k_base";
import type { EngineName } from "../../../src/bindings/engine.ts";
import type * as Api from "../../../src/index.ts";

/** The built package. The entry script imports it, so that the benchmark's own types don't need a build. */
export type Library = typeof Api;

/**
 * Each engine caches the counts of short pieces of text. The kernel has 32,768 places, of which this many new pieces
 * leave about 1 in 450 untouched. The JS cache starts afresh at 50,000.
 */
const EVICTING_WORDS = { wasm: 200_000, js: 50_001 };

const fillers: Partial<Record<EngineName, string>> = {};

function nonsenseWord(number: number): string {
  const letter = (place: number): number => 97 + (Math.floor(number / 26 ** place) % 26);
  return ` q${String.fromCharCode(...[0, 1, 2, 3].map(letter))}`;
}

/** The package has no way to empty its caches, so other text pushes out what they hold. */
export function evict(library: Library, engine: EngineName): void {
  fillers[engine] ??= Array.from({ length: EVICTING_WORDS[engine] }, (_, number) => nonsenseWord(number)).join("");
  library.countTokens(fillers[engine], { engine });
}

export function evictAll(library: Library): void {
  evict(library, "wasm");
  evict(library, "js");
  clearMergeCache();
}
