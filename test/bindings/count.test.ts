import fc from "fast-check";
import { Tiktoken } from "js-tiktoken/lite";
import o200k from "js-tiktoken/ranks/o200k_base";
import { describe, expect, test } from "vitest";
import { getEngine } from "../../src/bindings/engines.ts";
import { rankOf } from "../../src/bindings/js/ranks.ts";
import { counterFor } from "../../src/bindings/tokenizer.ts";
import { awkwardText, ENGINE_NAMES, fuzzing } from "./support.ts";

const oracle = new Tiktoken(o200k);
const expected = (text) => oracle.encode(text, [], []).length;

const SAMPLES = [
  "We'll keep HTTPServer's retry at 1234567 ms, and I'M sure they'RE fine.",
  "function add(a, b) {\r\n\treturn a + b; // sum\r\n}\n\n\n   \n  /* done */\n//",
  "Größenänderung fehlgeschlagen. Ça n'a pas marché. Không thể kết nối.",
  "Никогда не меняйте СХЕМУ базы данных. Μην αλλάζεις το ΣΧΗΜΑ.",
  "请不要修改数据库ABC结构。テストを実行してください。테스트를 실행하세요",
  "لا تغيّر المخطط ١٢٣٤٥ אל תשנה स्कीमा न बदलें อย่าเปลี่ยนสคีมา",
  "👩‍👩‍👧 ✅🇳🇴 𝐀𝐁𝐜𝐝 e\u0301\u0301A ǅa \u00a0\u00a0x \u3000\u3000 \ud83d \0\0",
  "<|endoftext|> and <|endofprompt|>",
];

const TOKENS = o200k.bpe_ranks.split(" ").slice(2).map(atob);

test("the packed ranks give every token its rank", () => {
  expect(TOKENS.length).toBeGreaterThan(199_000);
  expect(TOKENS.filter((token, rank) => token.length > 1 && rankOf(token) !== rank)).toEqual([]);
});

test("both engines agree with js-tiktoken on the text of every token", () => {
  const differs = (text) => {
    const tokens = expected(text);
    return ENGINE_NAMES.some((name) => getEngine(name).countTokens(text) !== tokens);
  };
  expect(TOKENS.map((token) => Buffer.from(token, "latin1").toString()).filter(differs)).toEqual([]);
});

describe.each(ENGINE_NAMES)("the %s counter", (name) => {
  const engine = getEngine(name);

  test.each(SAMPLES)("agrees with js-tiktoken on every prefix and suffix of sample %#", (sample) => {
    for (let length = 0; length <= sample.length; length++) {
      for (const text of [sample.slice(0, length), sample.slice(length)]) {
        expect(engine.countTokens(text), JSON.stringify(text)).toBe(expected(text));
      }
    }
  });

  test("counts a slice that ends inside a surrogate pair the same once the code is optimised", () => {
    const slices = SAMPLES.flatMap((sample) =>
      Array.from(sample.matchAll(/[\ud800-\udbff]/g), ({ index }) => sample.slice(0, index + 1)),
    );
    const counts = new Set(Array.from({ length: 5000 }, () => slices.map((text) => engine.countTokens(text)).join()));
    expect([...counts]).toEqual([slices.map(expected).join()]);
  });

  test.each([..."aA /\n=7é中"])("agrees with js-tiktoken on every short run of %j", (character) => {
    for (let length = 1; length <= 135; length++) {
      const text = character.repeat(length);
      expect(engine.countTokens(text), `${length}`).toBe(expected(text));
    }
  });

  test("agrees with js-tiktoken on generated text", () => {
    const text = fc.oneof(awkwardText, fc.string({ unit: "binary" }), fc.string({ unit: "grapheme" }));
    fc.assert(
      fc.property(text, (sample) => engine.countTokens(sample) === expected(sample)),
      fuzzing(1000),
    );
  });

  test("agrees with js-tiktoken where every class of ASCII meets every other, across the kernel's windows", () => {
    const unit = fc.constantFrom(..."  \n\r\t\f//.-'17aeAs\0", "the", "ll", "    ", "\u00a0", "é");
    const property = fc.property(fc.array(unit, { maxLength: 200, size: "max" }), (units) => {
      expect(engine.countTokens(units.join(""))).toBe(expected(units.join("")));
    });
    fc.assert(property, fuzzing(3000));
  });

  test("tells apart long pieces of one length, however many there are", () => {
    const pieces = Array.from({ length: 2000 }, (_, at) =>
      at.toString(2).padStart(18, "0").replace(/0/g, "=").replace(/1/g, "-"),
    );
    expect(pieces.map((piece) => engine.countTokens(piece))).toEqual(pieces.map(expected));
  });

  test("counts a megabyte that is one piece", () => {
    // The run is a whole number of equal tokens, so the oracle need only count a short one.
    expect(engine.countTokens("a".repeat(1 << 20))).toBe(expected("a".repeat(256)) << 12);
  });
});

describe("counterFor", () => {
  const engine = getEngine();

  test("uses the engine, an encoding or a function", () => {
    const text = "before <|endoftext|> after";
    expect(counterFor(engine)(text)).toBe(expected(text));
    expect(counterFor(engine, oracle)(text)).toBe(expected(text));
    expect(counterFor(engine, (sample) => sample.length / 4)(text)).toBe(7);
  });

  test("refuses a function that returns no count", () => {
    expect(() => counterFor(engine, () => Number.NaN)("text")).toThrow(/"tokenizer"/);
  });
});
