import { expect, it } from "vitest";
import { unwrap } from "../../src/gateway/wrapper.ts";

const encode = (text) => new TextEncoder().encode(text);
const decode = (bytes) => new TextDecoder().decode(bytes);

it.each([
  ['{ "model": "m",\n "request": {"a":1} , "n": 1.0 }', ["request"]],
  ['{"request":{"old":1},"request":{"a":1}}', ["request"]],
  ['{"input":{"b":"\\u00e9","converse":{"a":1}}}', ["input", "converse"]],
])("only the request in %s is replaced", (body, keys) => {
  const { bytes, wrap } = unwrap(encode(body), keys, {});
  expect([decode(bytes), decode(wrap(encode("{}")))]).toEqual(['{"a":1}', body.replace('{"a":1}', "{}")]);
});

it.each(['{"contents":[]}', '{"input":{"converse":[]}}', '{"input":"x"}', "[]"])("%s is no wrapper", (body) => {
  expect(decode(unwrap(encode(body), ["input", "converse"], {}).bytes)).toBe(body);
});

it.each(['{"request":{},"model":tru}', '{"request":{}} x', '{"request":{}'])("%s is malformed", (body) => {
  expect(() => unwrap(encode(body), ["request"], {})).toThrow(/not valid JSON/);
});
