import { deepStrictEqual } from "node:assert";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Use, Voice } from "../../src/bindings/engine.ts";
import { getEngine } from "../../src/bindings/engines.ts";
import { anyPassages, anyWeights, awkwardText, fuzzing, NO_WEIGHTS } from "./support.ts";

const wasm = getEngine("wasm");
const js = getEngine("js");

test("the engines under comparison are different ones", () => {
  expect([wasm.name, js.name]).toEqual(["wasm", "js"]);
});

test("both engines give equal scans", () => {
  const property = fc.property(anyPassages, anyWeights, (passages, weights) => {
    deepStrictEqual(wasm.scan(passages, weights), js.scan(passages, weights));
  });
  fc.assert(property, fuzzing(2000));
});

test.each([wasm, js])("$name weighs each row of features by itself", (engine) => {
  const features = Uint8Array.of(1, 0, 3, 255, 255, 255);
  expect([...engine.score(features, Int16Array.of(10, -32768, 7))]).toEqual([31, 255 * (17 - 32768)]);
});

test("both engines give equal scores at every width", () => {
  const property = fc.property(
    fc.uint8Array({ maxLength: 600, size: "max" }),
    fc.int16Array({ minLength: 1, maxLength: 70, size: "max" }),
    (features, weights) => deepStrictEqual(wasm.score(features, weights), js.score(features, weights)),
  );
  fc.assert(property, fuzzing(2000));
});

test("both engines find equal echoes, wherever a span cuts a character", () => {
  const wording = fc.record({
    text: fc.oneof(
      awkwardText,
      fc.constantFrom("Keep the retry_limit at 30", "保持重试次数 retries", "ไม่ต้อง 😀 retry"),
    ),
    cuts: fc.array(fc.tuple(fc.nat(), fc.nat()), { maxLength: 4 }),
    use: fc.constantFrom(...Object.values(Use)),
  });
  const property = fc.property(fc.array(wording), (given) => {
    const wordings = given.map(({ text, cuts, use }, at) => {
      const spans = cuts.map((ends) => ends.map((end) => end % (text.length + 1)).sort((a, b) => a - b));
      return { text, spans: spans.map(([start, end]) => ({ start, end })), place: at + 1, use };
    });
    deepStrictEqual(wasm.findEchoes(wordings), js.findEchoes(wordings));
  });
  fc.assert(property, fuzzing(2000));
});

test.each([wasm, js])("$name tells which words come again, are new and are at hand", (engine) => {
  const wordings = [
    ["apples and pears", Use.said],
    ["apple trees", Use.said],
    ["trees", Use.atHand],
  ].map(([text, use], at) => ({ text, spans: [{ start: 0, end: text.length }], place: at + 1, use }));
  const { firstWord, later, first, atHand } = engine.findEchoes(wordings);
  // A word of two messages weighs 0.71, and every sum starts from 1: 0.71, 1 and 1.71 of 2.71, in eighths.
  expect([firstWord, later, first, atHand].map((column) => [...column])).toEqual([
    [0, 2, 4, 5],
    [2, 0, 0],
    [5, 2, 0],
    [0, 2, 4],
  ]);
});

test("both engines give equal counts", () => {
  const property = fc.property(awkwardText, (text) => wasm.countTokens(text) === js.countTokens(text));
  fc.assert(property, fuzzing(5000));
});

test("scans are equal wherever a character falls among the vectors", () => {
  const sample = "é`npm run é` 😀 src/ж.ts:4 fooBar\r\n中a_b don’t\n";
  const passages = Array.from({ length: 140 }, (_, shift) => ({
    text: `${"x".repeat(shift)}${sample}`,
    voice: Voice.user,
    age: 0,
  }));
  deepStrictEqual(wasm.scan(passages, NO_WEIGHTS), js.scan(passages, NO_WEIGHTS));
});

test("scans are equal when every table outgrows its first guess", () => {
  const text = Array.from({ length: 60_000 }, (_, index) => `a_${index % 50_000}`).join("\n");
  const passages = [{ text, voice: Voice.result, age: 1 }];
  deepStrictEqual(wasm.scan(passages, NO_WEIGHTS), js.scan(passages, NO_WEIGHTS));
});
