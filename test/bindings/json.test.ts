import { deepStrictEqual } from "node:assert";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { getEngine } from "../../src/bindings/engines.ts";
import { parseJson } from "../../src/transcript/json.ts";
import { fuzzing } from "./support.ts";

const PADDING = "long enough to be lifted ".repeat(24);
const bytesOf = (text: string) => Buffer.from(text, "latin1");
const plainly = (bytes: Uint8Array) => parseJson(Buffer.from(bytes).toString());

/** Pieces of a string's source, one character a byte: good and bad escapes, UTF-8 whole and broken, and controls. */
const SOUND = [
  ...["a", " ", ":", ",", "0", "\x7f", "\xc3\xa9", "\xf0\x9f\x98\x80", "\xef\xbb\xbf", "\xe2\x82", "\x80", "\xff"],
  ...[...'"\\/bfnrt'].map((letter) => `\\${letter}`),
  ...["0000", "0041", "007F", "0080", "07ff", "0800", "FeFf", "ffff", "d83d\\uDE00", "dbff\\udfff"].map(
    (hex) => `\\u${hex}`,
  ),
];
const UNSOUND = ["\\ud83d", "\\ude00", "\\u12", "\\u00g0", "\\x", "\\U0041", "\\", '"', "\n", "\x00", "\x1f"];
const piece = fc.oneof({ arbitrary: fc.constantFrom(...SOUND), weight: 60 }, fc.constantFrom(...UNSOUND));
const string = fc
  .tuple(fc.array(piece, { maxLength: 3 }), fc.nat(PADDING.length), fc.array(piece, { maxLength: 6 }))
  .map(([before, length, after]) => `"${before.join("")}${PADDING.slice(0, length)}${after.join("")}"`);
const space = fc.constantFrom("", "", " ", "\r\n\t");
const { value: source } = fc.letrec((tie) => ({
  value: fc.oneof({ maxDepth: 3 }, string, fc.constantFrom("1", "null"), tie("array"), tie("object")),
  array: fc.array(tie("value"), { maxLength: 4 }).map((items) => `[${items}]`),
  object: fc
    .array(fc.tuple(fc.oneof(string, fc.constantFrom('"a"', '"__proto__"')), space, tie("value")), { maxLength: 4 })
    .map((members) => `{${members.map(([key, gap, value]) => `${key}${gap}:${value}${gap}`)}}`),
}));

describe.each([getEngine("wasm"), getEngine("js")])("$name parses as JSON.parse does", (engine) => {
  test("whatever the escapes, the keys and the damage", () => {
    const property = fc.property(source, fc.option(fc.nat(), { freq: 2 }), (text, cut) => {
      const bytes = bytesOf(cut === null ? text : text.slice(0, cut % (4 * text.length)));
      deepStrictEqual(engine.parseValue(bytes, parseJson), plainly(bytes));
    });
    fc.assert(property, fuzzing(4000));
  });

  test.each([...SOUND, ...UNSOUND])("wherever %j falls among the vectors", (each) => {
    for (let shift = 0; shift < 132; shift++) {
      const bytes = bytesOf(`["${"x".repeat(shift)}${each}${PADDING}${each}"]`);
      expect(engine.parseValue(bytes, parseJson)).toEqual(plainly(bytes));
    }
  });

  test("with a thousand long strings, and past the kernel's buffer", () => {
    for (const count of [1200, 2000]) {
      const strings = Array.from({ length: count }, (_, at) => `${at}\n${PADDING.slice(0, 200)}`);
      expect(engine.parseValue(Buffer.from(JSON.stringify(strings)), parseJson)).toEqual(strings);
    }
  });

  test("where a short string looks like a lifted one's ticket", () => {
    const value = ["\u00000", PADDING];
    expect(engine.parseValue(Buffer.from(JSON.stringify(value)), parseJson)).toEqual(value);
  });
});

describe.each([getEngine("wasm"), getEngine("js")])("$name reads an array's items", (engine) => {
  const read = (text: string) => engine.readItems(bytesOf(text));

  test("as it measures and parses each alone, whatever follows them", () => {
    const property = fc.property(fc.array(fc.tuple(source, space), { maxLength: 6 }), fc.nat(), (items, cut) => {
      const text = `${items.map((item) => item.join(""))}]`;
      const bytes = bytesOf(text.slice(0, cut % (2 * text.length)));
      const { extents, parsed } = engine.readItems(bytes);
      expect(parsed).toHaveLength(extents.length);
      extents.forEach((extent, at) => {
        const start = (extents[at - 1]?.end ?? -1) + 1;
        expect(extent).toEqual(engine.measureValue(bytes, start));
        deepStrictEqual(parsed[at], plainly(bytes.subarray(start, extent.end)));
      });
    });
    fc.assert(property, fuzzing(2000));
  });

  test.each([
    ["up to the end of the array", `1, "${PADDING}" ,{"a":[2]}],3,4]`, [1, PADDING, { a: [2] }]],
    ["but not one that is cut off", `1,"${PADDING}",23`, [1, PADDING]],
    ["but not one that is nested deeply", `1,${"[".repeat(65)}${"]".repeat(65)},2]`, [1]],
    ["and keeps the digits of a long number", '1,{"id":12345678901234567891}]', [1, { id: "12345678901234567891" }]],
    ["or none, where one is missing", "1,,2]", []],
    ["or none, where the first is missing", "]", []],
  ])("%s", (_, text, items) => {
    expect(JSON.stringify(read(text).parsed)).toBe(JSON.stringify(items));
  });
});

test("the kernel leaves JSON.parse only the skeleton", () => {
  let parsed = "";
  getEngine("wasm").parseValue(Buffer.from(JSON.stringify({ text: `é\n${PADDING}`, id: 1 })), (text) => {
    parsed = text;
  });
  expect(parsed).toBe('{"text":"\\u00000","id":1}');
});
