import { describe, expect, test } from "vitest";
import { compact } from "../../src/compact/compact.ts";
import { stripThinking } from "../../src/compact/thinking.ts";
import { generateConversation } from "../support/conversation.ts";
import { validate } from "../support/providers/validate.ts";
import { replay } from "../support/replay.ts";
import { type Json, toRequest } from "../support/requests.ts";
import { budgetsBetween, numberedLines } from "./helpers.ts";

const thoughtsIn = (request: Json): string[] => JSON.stringify(request).match(/Step \d+:/g) ?? [];

describe.each(["anthropic", "ai-sdk"] as const)("thinking in %s", (format) => {
  test("goes if it was made before the rewrite, and stays if it was made after", () => {
    let gone = 0;
    const turns = generateConversation({ steps: 60, thinking: 1 });
    replay(format, turns, (request) => {
      const { request: sent, receipt } = compact(request, { budget: 2000, trigger: 5000 });
      if (receipt.movedCut) gone = thoughtsIn(request).length;
      expect(thoughtsIn(sent)).toEqual(thoughtsIn(request).slice(gone));
      return sent;
    });
    expect(gone).toBeGreaterThan(30);
  });

  test("opens the kept part of a turn in progress when it is manual", () => {
    const turns = generateConversation({ steps: 60, thinking: 0.4, userShare: 0, resultLines: 8 });
    const request = toRequest(format, turns, { thinking: "enabled" });
    for (const budget of budgetsBetween(2000, 3500)) {
      const { status, request: sent } = compact(request, { budget });
      expect([status, validate(format, sent)]).toEqual(["compacted", []]);
    }
  });

  test("that is manual and only opens a long turn stays, with its step", () => {
    const turn = (steps: number) => generateConversation({ seed: steps, steps, thinking: 1e-9, userShare: 0 });
    const request = toRequest(format, [...turn(15), ...turn(60)], { thinking: "enabled" });
    for (const budget of budgetsBetween(2000, 3500)) {
      const { status, request: sent, receipt } = compact(request, { budget });
      expect([status, validate(format, sent)]).toEqual(["compacted", []]);
      expect(thoughtsIn(sent)).toEqual(thoughtsIn(request).slice(-1));
      expect(receipt.tokensAfter).toBeLessThanOrEqual(budget);
    }
  });

  test("can be stripped altogether for a retry", () => {
    const request = toRequest(format, generateConversation({ thinking: 0.5 }));
    const stripped = stripThinking(format, request);
    expect(validate(format, request)).not.toEqual([]);
    expect([thoughtsIn(stripped), validate(format, stripped)]).toEqual([[], []]);
    expect(stripThinking(format, stripped)).toBe(stripped);
  });
});

test.each([false, true])("stripping leaves no empty message (after a system entry: %s)", (afterSystem) => {
  const request = toRequest("anthropic", generateConversation({ steps: 60 }));
  if (afterSystem) request.messages.push({ role: "system", content: "Be brief." });
  request.messages.push(
    { role: "assistant", content: [{ type: "redacted_thinking", data: "abc" }] },
    { role: "user", content: "Go on." },
  );
  const { request: sent } = compact(request, { budget: 3000 });
  expect(validate("anthropic", sent)).toEqual([]);
  expect(JSON.stringify(sent)).not.toContain("redacted_thinking");
});

test.each(["openai-responses", "gemini"] as const)("reasoning in %s survives a rewrite", (format) => {
  const request = toRequest(format, generateConversation({ steps: 60, thinking: 1 }));
  expect(thoughtsIn(compact(request, { budget: 3000 }).request)).toContain("Step 60:");
});

describe.each([undefined, 5000])("signed thinking, with trigger %s,", (trigger) => {
  const request = toRequest("anthropic", generateConversation({ steps: 60, thinking: 1 }));
  const cutFor = (model: string, given?: string) => {
    const { request: sent, receipt } = compact({ ...request, model }, { budget: 2000, trigger, model: given });
    const kept = request.messages.slice(receipt.cut);
    return { sent, receipt, isWhole: JSON.stringify(sent.messages.slice(-kept.length)) === JSON.stringify(kept) };
  };

  test.each(["deepseek-v4-pro", "kimi-k2-thinking", "MiniMax-M2"])("stays and is counted for %s", (model) => {
    const { sent, receipt, isWhole } = cutFor(model);
    expect([isWhole, thoughtsIn(sent).length > 0]).toEqual([true, true]);
    expect(receipt.tokensAfter).toBeGreaterThanOrEqual(compact(sent).receipt.tokensBefore);
    expect(receipt.tokensAfter).toBeLessThanOrEqual(trigger ?? 2000);
  });

  test("goes for a name that may be Claude's, unless the options name another model", () => {
    const wholes = [cutFor("default"), cutFor("default", "deepseek-v4-pro"), cutFor("claude-opus-4-7")];
    expect(wholes.map(({ isWhole }) => isWhole)).toEqual([false, true, false]);
  });
});

test.each<[string, Json, Json]>([
  ["reasoning", { reasoning_content: "Hm." }, { reasoning_content: " " }],
  ["empty reasoning", { reasoning_content: "" }, { reasoning_content: " " }],
  ["no reasoning", {}, {}],
  ["Claude's thinking", { reasoning_content: "Hm.", thinking_blocks: [{ type: "thinking", signature: "s" }] }, {}],
])("in Chat the turn after the packet suits replies with %s", (_, fields, expected) => {
  const messages = [
    { role: "user", content: "Print it." },
    { role: "assistant", content: numberedLines(400), ...fields },
    { role: "user", content: "Thanks." },
  ];
  const { request } = compact({ model: "any", messages }, { budget: 2000 });
  expect(request.messages.slice(1)).toEqual([{ role: "assistant", content: "Understood.", ...expected }, messages[2]]);
});
