import { expect, it } from "vitest";
import { anyOf } from "../../src/harnesses/any-of.ts";
import { HARNESSES } from "../../src/harnesses/registry.ts";

it("keeps each pattern's own flags", () => {
  const fits = anyOf([/^Plan/, /^note/i, /^a|b$/]);
  expect(["Plan", "plan", "NOTE", "cb", "B", ""].map(fits)).toEqual([true, false, true, true, false, false]);
});

it("can join the openings of every harness", () => {
  for (const { markers = [], standingTools = [] } of HARNESSES) {
    for (const { opening } of [...markers, ...standingTools])
      expect(String(opening)).not.toMatch(/\\[1-9k]|\/\w*[gy]\w*$/);
  }
});
