import { deepStrictEqual } from "node:assert";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Voice } from "../../src/bindings/engine.ts";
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
