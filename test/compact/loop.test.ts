import { describe, expect, test, vi } from "vitest";
import { compact } from "../../src/compact/compact.ts";
import { replayCuts } from "../compact/helpers.ts";
import { generateConversation, RULE } from "../support/conversation.ts";
import { replay } from "../support/replay.ts";
import { ALL_FORMATS, type Json, toRequest } from "../support/requests.ts";
import { longConversation, numberedLines, step } from "./helpers.ts";

const options = { budget: 2500, trigger: 6000 };

test.each(ALL_FORMATS)("200 steps in %s cut rarely, and keep the first rule", { timeout: 120_000 }, (format) => {
  let moves = 0;
  replay(format, generateConversation({ steps: 200, thinking: 0.3 }), (request) => {
    const { request: sent, receipt } = compact(request, options);
    if (receipt.movedCut) moves++;
    expect(JSON.stringify(sent)).toContain(RULE);
    return sent;
  });
  expect(moves).toBeGreaterThan(5);
  expect(moves).toBeLessThan(20);
});

test("a request between the budget and the trigger is left alone", () => {
  const request = toRequest("anthropic", longConversation());
  const { tokensBefore } = compact(request).receipt;
  expect(compact(request, { budget: 2000, trigger: tokensBefore + 200 }).status).toBe("unchanged");
  expect(compact(request, { budget: 2000, trigger: tokensBefore - 1 }).receipt.movedCut).toBe(true);
});

test("a system prompt that varies a little moves neither the cuts nor the packet", () => {
  const [first, second] = ["Billing: 1.", "Billing: 73c9e, in src/refund/load.ts."].map((system) =>
    toRequest("anthropic", longConversation(), { system }),
  );
  expect(replayCuts(second, options)).toEqual(replayCuts(first, options));
  expect(compact(second, options).packet).toBe(compact(first, options).packet);
});

test("after a request that can't fit, the loop goes on", () => {
  const turns = longConversation({ role: "user", text: numberedLines(800) }, step("read", { path: "a" }, "ok"));
  const statuses: string[] = [];
  replay("anthropic", [...turns, ...generateConversation({ seed: 9, steps: 3, thinking: 1 })], (request) => {
    const { status, request: sent } = compact(request, options);
    statuses.push(status);
    return sent;
  });
  expect(statuses.slice(-5)).toEqual(["compacted", "cannot-fit", "compacted", "compacted", "compacted"]);
});

describe("what the loop remembers", () => {
  async function inFreshModule(request: Json, settings: Json) {
    vi.resetModules();
    const fresh = await import("../../src/compact/compact.ts");
    return fresh.compact(request, settings);
  }

  test.each<[string, (request: Json) => Json]>([
    ["nothing", () => options],
    ["a word of the same length", (request) => edit(request.messages[0], "content", "vendor/", "public/")],
    ["an argument", (request) => edit(firstCall(request).input, "path", /^/, "a longer path/".repeat(200))],
    ["the pins", () => ({ ...options, pins: ["Ship on Friday"] })],
    ["the policy", () => ({ ...options, policy: "recency" })],
    ["the tokenizer", () => ({ ...options, tokenizer: (text: string) => text.length / 2 })],
  ])("changes no result when %s changes", { timeout: 30_000 }, async (_, change) => {
    const request = toRequest("anthropic", longConversation());
    compact(request, options);
    const settings = change(request);
    expect(JSON.stringify(compact(request, settings))).toBe(JSON.stringify(await inFreshModule(request, settings)));
  });

  const firstCall = (request: Json) =>
    request.messages.flatMap(({ content }: Json) => content).find((block: Json) => block.input?.path);
  function edit(holder: Json, key: string, from: string | RegExp, to: string) {
    holder[key] = holder[key].replace(from, to);
    return options;
  }

  test("spares the next request from counting its history, until other conversations push it out", () => {
    let counted = 0;
    const tokenizer = (text: string) => {
      counted += text.length;
      return text.length / 4;
    };
    function countedFor(request: Json) {
      counted = 0;
      compact(request, { ...options, tokenizer });
      return counted;
    }
    const request = toRequest("anthropic", longConversation());
    const cold = countedFor(request);
    expect(countedFor(toRequest("anthropic", longConversation(step("read", {}, "ok"))))).toBeLessThan(cold / 20);
    for (let other = 0; other < 300; other++) countedFor([{ role: "user", content: `Task ${other}. `.repeat(3000) }]);
    expect(countedFor(request)).toBe(cold);
  });
});
