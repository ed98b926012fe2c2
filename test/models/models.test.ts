import { describe, expect, test } from "vitest";
import { limitsOf } from "../../src/compact/limits.ts";
import { buildPacket, compact } from "../../src/index.ts";
import { modelFacts } from "../../src/models/models.ts";

test.each([
  ["claude-sonnet-4-5-20250929", 200_000, 1.35],
  ["claude-sonnet-4-20250514", 200_000, 1.35],
  ["claude-3-7-sonnet-latest", 200_000, 1.35],
  ["us.anthropic.claude-opus-4-5-20251101-v1:0", 200_000, 1.35],
  ["arn:aws:bedrock:eu-west-1:1:inference-profile/eu.anthropic.claude-opus-4-6-v1", 1_000_000, 1.65],
  ["claude-opus-4-5@20251101", 200_000, 1.35],
  ["anthropic/claude-sonnet-4.6", 1_000_000, 1.65],
  ["claude-opus-4-8[1m]", 1_000_000, 2.15],
  ["claude-opus-11", 1_000_000, 2.15],
  ["gpt-4o-2024-08-06", 128_000, 1.25],
  ["gpt-5.1-codex-max", 400_000, 1.25],
  ["gpt-4", 8192, 1.25],
  ["gpt-4.9", undefined, 1.25],
  ["models/gemini-2.5-pro", 1_048_576, 1.35],
  ["amazon.nova-micro-v1:0", 128_000, 1.35],
  ["Qwen/Qwen2.5-Coder-3B-Instruct", 32_768, 1.35],
  ["my-own-model", undefined, 1.35],
  ["constructor", undefined, 1.35],
])("%s has a window of %s and a margin of %s", (name, window, margin) => {
  expect(modelFacts(name)).toEqual({ window, margin });
});

describe("sizes", () => {
  const haiku = { model: "claude-haiku-4-5", outputTokens: 64_000 };
  test.each([
    ["defaults leave room for the answer", { trigger: "auto" }, haiku, 100_740, 50_370],
    ["defaults don't count on a large window", { trigger: "auto" }, { model: "claude-opus-4-8" }, 93_023, 46_512],
    [
      "a Claude newer than the table, asked for a long answer",
      { trigger: "auto" },
      { model: "claude-opus-11", outputTokens: 128_000 },
      93_023,
      46_512,
    ],
    ["explicit sizes that fit stand", { trigger: 90_000, budget: 70_000 }, haiku, 90_000, 70_000],
    ["explicit sizes that overflow fall", { trigger: 300_000, budget: 150_000 }, haiku, 100_740, 50_370],
    ["percentages", { trigger: "54%", budget: "27%" }, haiku, 80_000, 40_000],
    ["a margin replaces the measured one", { trigger: "50%", margin: 2 }, haiku, 50_000, 25_000],
    ["the caller's window", { trigger: "auto", window: 91_000 }, haiku, 20_000, 10_000],
    ["the request's window", { trigger: "auto", margin: 1 }, { window: 8000 }, 7000, 3500],
    ["an answer as large as the window", { trigger: "auto", margin: 1, window: 64_000 }, haiku, 56_000, 28_000],
  ])("%s", (_, options, target, trigger, budget) => {
    expect(limitsOf(options, target)).toMatchObject({ trigger, budget });
  });

  const talk = (turns) =>
    Array.from({ length: turns }, (_, n) => [
      { role: "assistant", content: `Answer ${n}. ${"word ".repeat(500)}` },
      { role: "user", content: `Question ${n}?` },
    ]).flat();

  test("a default budget grows past a large system prompt, and stays inside the window", () => {
    const system = { role: "system", content: "rule ".repeat(14_000) };
    for (let turns = 1; turns < 60; turns++) {
      const body = { model: "local", max_tokens: 4000, messages: [system, ...talk(turns)] };
      const { status, receipt } = compact(body, { trigger: "auto", window: 32_000 });
      expect(status).not.toBe("cannot-fit");
      expect(receipt.tokensAfter * 1.35).toBeLessThanOrEqual(28_000);
    }
  });

  test("a long paste doesn't crush the packet while the trigger has room", () => {
    const paste = { role: "user", content: "word ".repeat(9900) };
    const messages = [{ role: "user", content: "Never touch vendor/." }, ...talk(30).slice(0, -1), paste];
    const { packet, receipt } = compact(messages, { trigger: 20_000 });
    expect([packet.includes("Never touch vendor/."), receipt.budget > 11_000]).toEqual([true, true]);
  });

  test("a percentage of an unknown window says what it assumed", () => {
    const { receipt } = compact({ model: "local", messages: talk(2) }, { budget: "50%" });
    expect(receipt.warnings.map(({ code }) => code)).toEqual(["unknown-window"]);
  });

  test("a packet's budget follows the window too", () => {
    expect(buildPacket(talk(2), { budget: "10%", window: 27_000 }).receipt.budget).toBe(2000);
    expect(buildPacket(talk(2), { window: 8000, margin: 1 }).receipt.budget).toBe(1750);
  });

  test.each(["0%", "101%", "-5%", "half", 0, 1.5])("%s is no size", (budget) => {
    expect(() => compact(talk(1), { budget })).toThrow(/Invalid option "budget": expected/);
  });
});
