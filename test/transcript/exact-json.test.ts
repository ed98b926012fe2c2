import fc from "fast-check";
import { expect, it } from "vitest";
import { readJson } from "../../src/transcript/exact-json.ts";
import { longRequest, PATHS } from "../gateway/support/bodies.ts";
import { stubbedGateway } from "../gateway/support/stub.ts";

const longNumber = fc.stringMatching(/^-?[1-9]\d{15,30}(\.\d{1,20})?(e[+-]?\d{3})?$/);
const trickyString = fc.string({ unit: fc.constantFrom('"', "\\", ":", ",", "[", "12345678901234567891", "é") });
const { json } = fc.letrec<{ json: string }>((tie) => ({
  json: fc.oneof(
    longNumber,
    fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => JSON.stringify(value)),
    trickyString.map((text) => JSON.stringify(text)),
    fc.array(tie("json"), { maxLength: 4 }).map((items) => `[${items}]`),
    fc.tuple(tie("json"), tie("json")).map(([a, b]) => `{"__proto__":${a},"b":${b}}`),
  ),
}));

it("writes back every number and string as it was, also from a copy of the object that held it", () => {
  const roundTrips = (inner: string) => {
    const text = `{"value":${inner}}`;
    const document = readJson(text);
    expect(document?.write({ ...(document.value as object) })).toBe(text);
  };
  fc.assert(fc.property(json, roundTrips), { seed: 1, numRuns: 1000 });
});

it("takes the plain way when long digits stand only in strings, or fit a double", () => {
  expect(readJson('{"a":"id: 12345678901234567891","b":0.30000000000000004}')?.write).toBe(JSON.stringify);
});

it("doesn't make valid JSON of a number used as a key", () => {
  expect(readJson('{"a":1,12345678901234567891:2}')).toBeUndefined();
});

it("lets the packet quote a large number with its own digits", async () => {
  const request = longRequest();
  const call = { type: "tool_use", id: "big", name: "refund_order", input: { order: "NUMBER" } };
  const result = { type: "tool_result", tool_use_id: "big", content: "Refunded" };
  request.messages.splice(1, 0, { role: "assistant", content: [call] }, { role: "user", content: [result] });
  const body = JSON.stringify(request).replace('"NUMBER"', "12345678901234567891");
  const response = await stubbedGateway().call(`/context-ledger/preview${PATHS.anthropic}`, { method: "POST", body });
  const text = await response.text();
  expect(text).toContain("12345678901234567891");
  expect(text).not.toContain("12345678901234567000");
});
