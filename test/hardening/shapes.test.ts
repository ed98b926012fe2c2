import { expect, test } from "vitest";
import { CROWDS } from "../../bench/scaling/crowds.ts";
import { RULE } from "../../bench/scaling/history.ts";
import { FILLERS, requestWith } from "../../bench/scaling/texts.ts";
import { buildPacket, compact, countTokens, recall } from "../../src/index.ts";

// Nothing is timed here: `npm run bench:scaling` compares the sizes.

function expectSound(request: unknown) {
  const { text } = buildPacket(request, { budget: 1500 });
  expect(countTokens(text)).toBeLessThanOrEqual(1500);
  expect(text).toContain("Now run the tests.");
  expect(text).toBe(buildPacket(request, { budget: 1500, engine: "js" }).text);
  expect(text).toContain(RULE);
  const { request: sent } = compact(request, { budget: 2500, trigger: 3000 });
  expect(compact(sent, { budget: 3000 }).status).toBe("unchanged");
  expect(JSON.stringify(sent).includes(RULE)).toBe(true);
  expect(recall(request, "integer cents")[0].text).toContain(RULE);
}

test.each(Object.keys(FILLERS))("a long text of %s in every place", (name) => {
  expectSound(requestWith(FILLERS[name](2000)));
});

test.each(Object.keys(CROWDS))("a conversation crowded with %s", (name) => {
  expectSound(CROWDS[name](300));
});

test.each(['"a"', '" "', '"/"', '"\\n"', "base64"])("a megabyte of %s", (name) => {
  expectSound(requestWith(FILLERS[name](2 ** 20), ["user", "result"]));
});

test("100,000 tiny messages", () => {
  expectSound(CROWDS["tiny messages"](100_000));
});
