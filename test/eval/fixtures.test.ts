import { describe, expect, it } from "vitest";
import { evaluate, generateFixtures } from "../../src/eval/index.ts";
import { validate } from "../support/providers/validate.ts";

const fixtures = generateFixtures({ perFamily: 2 });
const stringsOf = (value: unknown): string[] =>
  typeof value === "string" ? [value] : Object.values(value ?? {}).flatMap(stringsOf);
const wordsOf = (text: string) => new Set(text.replace(/(?<=[a-z])(?=[A-Z])/g, " ").match(/\p{L}{2,}/gu));

describe("the generator", () => {
  it("depends on the seed alone, and not on how many are asked for", () => {
    const first = generateFixtures({ perFamily: 1 });
    expect(first).toEqual(fixtures.filter(({ id }) => id.endsWith("-1")));
    expect(generateFixtures({ perFamily: 1, seed: 2 })[0]?.facts).not.toEqual(first[0]?.facts);
  });

  it.each(fixtures)("writes $id as a valid conversation that holds its facts", ({ messages, facts, decoys }) => {
    const asked = [...messages, ...(messages.at(-1)?.role === "user" ? [] : [{ role: "user", content: "Go on." }])];
    const withoutThinking = JSON.parse(JSON.stringify(asked).replace(/\{"type":"thinking".*?\},/g, ""));
    expect(validate("anthropic", { model: "m", max_tokens: 9, messages: withoutThinking })).toEqual([]);
    const spans = facts.flatMap(({ evidence }) => evidence.flat());
    const text = stringsOf(messages).join("\n");
    expect(spans.length).toBeGreaterThan(1);
    expect(spans.filter((span) => !text.includes(span) || decoys.includes(span))).toEqual([]);
  });

  it("has no word in a fact that the noise lacks", () => {
    const noise = wordsOf(fixtures.flatMap(({ decoys }) => decoys).join(" "));
    // A commit's hash is no word.
    const facts = fixtures.flatMap((fixture) => fixture.facts).filter(({ fact }) => !/^[\da-f]{7}$/.test(fact));
    expect([...wordsOf(facts.map(({ fact }) => fact).join(" "))].filter((word) => !noise.has(word))).toEqual([]);
  });
});

it("compares every method on the fixtures, and shows where the packet loses", async () => {
  const { suites, runs, lostCases, failures, costs } = await evaluate({ perFamily: 1 });
  const recall = (method: string, family: string) =>
    runs.find((run) => run.method === method && run.group === family)?.recall;
  expect(failures).toEqual([]);
  expect(suites[0]?.groups).toBeGreaterThanOrEqual(8);
  expect(suites[0]?.methods.map(({ method }) => method)).toEqual([
    ...["full-history", "recency", "masking", "policy:precision-frontier", "policy:recency"],
    ...["compact", "augment", "replace"],
  ]);
  expect(suites[0]?.methods[0]?.recall.mean).toBe(1);
  expect([recall("policy:precision-frontier", "refused-calls"), recall("recency", "refused-calls")]).toEqual([1, 0]);
  expect(lostCases).toContainEqual(
    expect.objectContaining({ case: "only-thought-1", beatenBy: { method: "recency", recall: 1 } }),
  );
  const lostByCompact = runs.filter((run) => run.method === "compact" && run.lost.some((fact) => fact.mustPreserve));
  expect(lostCases.filter(({ method }) => method === "compact").map((lost) => lost.case)).toEqual(
    lostByCompact.map((run) => run.case),
  );
  expect(costs[0]?.methods[0]).toEqual({ method: "full-history", relativeCost: 1 });
});
