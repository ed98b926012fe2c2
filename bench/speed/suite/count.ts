import { clearMergeCache } from "gpt-tokenizer/encoding/o200k_base";
import { Tiktoken } from "js-tiktoken/lite";
import o200k from "js-tiktoken/ranks/o200k_base";
import type { Passage } from "../../../src/bindings/engine.ts";
import { evict, type Library } from "./caches.ts";
import { Name } from "./names.ts";
import { type Clock, type Contender, race, type Times } from "./race.ts";
import { countWithGptTokenizer } from "./rivals.ts";

const ON_JS = { engine: "js" } as const;

/** With the ranks loaded and the caches empty. */
export async function raceCount(library: Library, passages: readonly Passage[], clock: Clock): Promise<Times> {
  const total = (count: (text: string) => number) => (): number =>
    passages.reduce((sum, { text }) => sum + count(text), 0);
  const wasm = total(library.countTokens);
  const js = total((text) => library.countTokens(text, ON_JS));
  const gpt = total(countWithGptTokenizer);
  const after =
    (empty: () => void, work: () => number): Contender =>
    () => {
      empty();
      return work;
    };
  const cold = {
    [Name.wasm]: after(() => evict(library, "wasm"), wasm),
    [Name.js]: after(() => evict(library, "js"), js),
    [Name.gpt]: after(clearMergeCache, gpt),
  };
  const times = await race(cold, { warmUp: 2, timed: 7 }, clock);

  // js-tiktoken takes seconds and has no cache, so it runs once. Its count is the one to match.
  const tiktoken = new Tiktoken(o200k);
  let expected = 0;
  const encodeAll = (): void => {
    expected = total((text) => tiktoken.encode(text, [], []).length)();
  };
  Object.assign(times, await race({ [Name.tiktoken]: () => encodeAll }, { warmUp: 0, timed: 1 }, clock));
  if (wasm() !== expected || js() !== expected) throw new Error("An engine's count differs from js-tiktoken's");
  return times;
}
