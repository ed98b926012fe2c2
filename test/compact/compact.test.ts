import { getEncoding } from "js-tiktoken";
import { describe, expect, test } from "vitest";
import { compact, compactAs } from "../../src/compact/compact.ts";
import { limitsOf, loopOptions } from "../../src/compact/limits.ts";
import { readTranscript } from "../../src/input/read.ts";
import { generateConversation, RULE } from "../support/conversation.ts";
import { entriesOf, FORMATS, toRequest } from "../support/requests.ts";
import { deepFreeze, longConversation, recount } from "./helpers.ts";

describe.each(FORMATS)("compacting %s", (format) => {
  const request = deepFreeze({ ...toRequest(format, longConversation()), vendor_field: { a: 1 } });
  const entries = entriesOf(format, request);

  test("gives the leading system messages, the packet as the user's, then the input's own newest messages", () => {
    const { status, request: sent, packet, receipt } = compact(request, { budget: 3000 });
    const leading = entries[0].role === "system" ? 1 : 0;
    const [opening, ...kept] = entriesOf(format, sent).slice(leading);
    expect(status).toBe("compacted");
    expect(packet).toContain(RULE);
    expect(opening.role).toBe("user");
    expect(JSON.stringify(opening)).toContain(JSON.stringify(packet));
    expect(kept).toHaveLength(entries.length - (receipt.cut ?? 0));
    for (const [at, entry] of kept.entries()) expect(entry).toBe(entries[at + (receipt.cut ?? 0)]);
    expect(Object.keys(sent)).toEqual(Object.keys(request));
    expect(sent.vendor_field).toBe(request.vendor_field);
  });

  test("reports the sizes that the requests before and after really have", () => {
    const { request: sent, receipt } = compact(request, { budget: 3000 });
    expect(receipt).toMatchObject({ format, budget: 3000, movedCut: true });
    expect(receipt.tokensAfter).toBe(compact(sent).receipt.tokensBefore);
    expect(receipt.tokensBefore / recount(request)).toBeCloseTo(1.05, 0.6);
  });

  test("gives a bare array back for a bare array", () => {
    const { request: sent } = compact(entries, { budget: 3000 });
    expect(sent.at(-1)).toBe(entries.at(-1));
    expect(sent.length).toBeLessThan(entries.length);
  });

  test("leaves a request that fits as it is, with a receipt", () => {
    const result = compact(request);
    expect(result).toMatchObject({ status: "unchanged", packet: null, receipt: { movedCut: false, cut: null } });
    expect(result.request).toBe(request);
    expect(new Set(result.receipt.events.map(({ fate }) => fate))).toEqual(new Set(["kept"]));
  });
});

describe("input", () => {
  const request = toRequest("anthropic", longConversation());

  test("may be JSON text, bytes, or a transcript that was read from a request", () => {
    const text = JSON.stringify(request);
    const expected = compact(request, { budget: 3000 }).request;
    for (const input of [text, `\uFEFF${text}`, new TextEncoder().encode(text), readTranscript(text)])
      expect(compact(input, { budget: 3000 }).request).toEqual(expected);
  });

  test.each([
    ["User: Hi\n\nAssistant: Hello\n", "not-a-request"],
    ["", "empty-input"],
    [{ some: "object" }, "unrecognised-input"],
  ])("%j is refused as %s", (input, code) => {
    expect(() => compact(input)).toThrow(expect.objectContaining({ code }));
  });

  test("that contains itself is refused with a typed error", () => {
    const input: Record<string, unknown> = {};
    input.self = input;
    const messages = [{ role: "assistant", content: [{ type: "tool_use", id: "a", name: "x", input }] }];
    expect(() => compact(messages)).toThrow(expect.objectContaining({ code: "limit-exceeded" }));
  });

  test("with no messages is unchanged", () => {
    expect(compact({ messages: [] }, { trigger: 10 }).status).toBe("unchanged");
  });

  test("can have its format named", () => {
    const talk = toRequest("openai-chat", generateConversation({ steps: 80, userShare: 1 })).messages.slice(1);
    expect(compactAs("anthropic", { messages: talk }, { budget: 1000 }).receipt.format).toBe("anthropic");
  });

  test.each([{ previous_response_id: "resp_1" }, { conversation: { id: "conv_1" } }])("with %j is passed on", (key) => {
    const hidden = { ...toRequest("openai-responses", longConversation()), ...key };
    const { status, request: sent, receipt } = compact(hidden, { budget: 1000 });
    expect([status, receipt.warnings[0]?.code]).toEqual(["unchanged", "hidden-history"]);
    expect(sent).toBe(hidden);
  });
});

describe("options", () => {
  const request = toRequest("openai-chat", longConversation());

  test.each([
    [{ budget: 5000, trigger: 5000 }, '"trigger": expected more than the budget of 5000'],
    [{ budget: 5000, packetBudget: 5000 }, '"packetBudget": expected less than the budget of 5000'],
    [{ policy: "no-such-policy" }, "policy"],
  ])("%j is refused", (options, message) => {
    expect(() => compact(request, options)).toThrow(message);
  });

  test("the loop's defaults follow whichever size is given", () => {
    expect(limitsOf(loopOptions({}))).toMatchObject({ budget: 60_000, trigger: 120_000 });
    expect(limitsOf(loopOptions({ trigger: 20_000 }))).toMatchObject({ budget: 10_000, trigger: 20_000 });
    expect(limitsOf(loopOptions({ budget: 100_000 }))).toMatchObject({ budget: 100_000, trigger: 200_000 });
  });

  test("packetBudget bounds the packet and leaves the rest to the steps", () => {
    const small = compact(request, { budget: 4000, packetBudget: 300 });
    expect(recount(small.packet)).toBeLessThanOrEqual(300);
    expect(small.receipt.cut).toBeLessThan(compact(request, { budget: 4000 }).receipt.cut ?? 0);
  });

  test("margin shrinks the request, and the receipt counts in the model's tokens", () => {
    const { request: sent, receipt } = compact(request, { budget: 4000, margin: 2 });
    expect(sent).toEqual(compact(request, { budget: 2000 }).request);
    expect(receipt.tokensBefore).toBe(2 * compact(request).receipt.tokensBefore);
  });

  test("a tokenizer's count is the one that is bounded", () => {
    const encoding = getEncoding("gpt2");
    for (const tokenizer of [(text: string) => text.length, encoding]) {
      const { request: sent, receipt } = compact(request, { budget: 4000, tokenizer });
      const count = (text: string) => (tokenizer === encoding ? encoding.encode(text).length : text.length);
      const texts: string[] = sent.messages.map(({ content }: { content: string | null }) => content ?? "");
      expect(count(texts.join("\n"))).toBeLessThanOrEqual(receipt.tokensAfter);
      expect(receipt.tokensAfter).toBeLessThanOrEqual(4000);
    }
  }, 30_000);
});
