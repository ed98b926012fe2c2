import Anthropic from "@anthropic-ai/sdk";
import OpenAI from "openai";
import { afterAll, describe, expect, test } from "vitest";
import { generateConversation } from "../conversation.ts";
import { replay } from "../replay.ts";
import { entriesOf, FORMATS, type Json, toRequest } from "../requests.ts";
import { startMockProvider } from "./server.ts";
import { validate } from "./validate.ts";

const turns = generateConversation({ steps: 12, thinking: 1, userShare: 0 });
const signed = (format: (typeof FORMATS)[number]) =>
  toRequest(
    format,
    replay(format, turns, (request) => request),
  );

describe.each(FORMATS)("the %s mock", (format) => {
  test("accepts a generated conversation", () => {
    expect(validate(format, signed(format))).toEqual([]);
  });

  test.each([
    ["the first step's start", format === "openai-chat" || format === "ai-sdk" ? 2 : 1],
    ["the last result", -1],
  ])("refuses it without %s", (_, index) => {
    const request = signed(format);
    entriesOf(format, request).splice(index, 1);
    expect(validate(format, request)).not.toEqual([]);
  });
});

describe("Anthropic's thinking", () => {
  const strip = (steps: number[]) => {
    const request = signed("anthropic");
    for (const step of steps) request.messages[2 * step + 1].content.shift();
    return request;
  };

  test("may go from the start or the end, but not from the middle", () => {
    expect(validate("anthropic", strip([0, 1, 11]))).toEqual([]);
    expect(validate("anthropic", strip([5]))).toEqual([expect.stringContaining("signature")]);
  });

  test("is bound to the system prompt, but not to cache marks", () => {
    const request = signed("anthropic");
    request.system = [{ type: "text", text: request.system, cache_control: { type: "ephemeral" } }];
    expect(validate("anthropic", request)).toEqual([]);
    expect(validate("anthropic", { ...request, system: "Another prompt." })).toHaveLength(12);
  });

  test("must open the turn in progress when it is manual", () => {
    const request = { ...strip([0]), thinking: { type: "enabled" } };
    expect(validate("anthropic", request)).toEqual([expect.stringContaining("must start with a thinking block")]);
  });
});

describe("the official clients", async () => {
  const call = { id: "call_1", name: "read", input: { path: "a.ts" } };
  const provider = await startMockProvider({
    reply: () => ({ thinking: "Hm.", text: "Reading.", calls: [call] }),
    windowTokens: 1000,
  });
  afterAll(provider.close);
  const anthropic = new Anthropic({ baseURL: provider.url, apiKey: "test", maxRetries: 0 });
  const openai = new OpenAI({ baseURL: `${provider.url}/v1`, apiKey: "test", maxRetries: 0 });
  const opening = (format: (typeof FORMATS)[number]): Json => toRequest(format, turns.slice(0, 1));

  test("read Messages, whole and streamed, and can send the reply back", async () => {
    const request = opening("anthropic");
    const { content } = await anthropic.messages.create(request);
    expect((await anthropic.messages.stream(request).finalMessage()).content).toEqual(content);
    const result = { type: "tool_result", tool_use_id: call.id, content: "" };
    request.messages.push({ role: "assistant", content }, { role: "user", content: [result] });
    expect((await anthropic.messages.create(request)).stop_reason).toBe("tool_use");
  });

  test("read Chat, whole and streamed", async () => {
    const expected = { choices: [{ message: { content: "Reading.", tool_calls: [{ id: call.id }] } }] };
    expect(await openai.chat.completions.create(opening("openai-chat"))).toMatchObject(expected);
    expect(await openai.chat.completions.stream(opening("openai-chat")).finalChatCompletion()).toMatchObject(expected);
  });

  test("read Responses, whole and streamed", async () => {
    const expected = { output: [{ type: "reasoning" }, { content: [{ text: "Reading." }] }, { call_id: call.id }] };
    expect(await openai.responses.create(opening("openai-responses"))).toMatchObject(expected);
    expect(await openai.responses.stream(opening("openai-responses")).finalResponse()).toMatchObject(expected);
  });

  test("see an overflow as their provider's error", async () => {
    await expect(anthropic.messages.create(signed("anthropic"))).rejects.toThrow("prompt is too long");
    await expect(openai.chat.completions.create(signed("openai-chat"))).rejects.toMatchObject({
      code: "context_length_exceeded",
    });
  });
});
