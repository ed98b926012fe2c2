import { generateText, jsonSchema, simulateReadableStream, stepCountIs, streamText, tool, wrapLanguageModel } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { describe, expect, it, vi } from "vitest";
import * as z from "zod/mini";
import { contextLedgerMiddleware, recallTool } from "../../src/hosts/ai-sdk.ts";
import { validate } from "../support/providers/validate.ts";
import { crates, looseRecalls, NEEDLE, PLAIN_ARGUMENTS, PROMPT, pageOf, RULE } from "./support.ts";

const READS = 12;
const LIMITS = { trigger: 14_000, budget: 7000 };
const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };

const bash = tool({
  inputSchema: jsonSchema({ type: "object", properties: { command: { type: "string" } } }),
  execute: ({ command }) => crates(Number(/\d+/.exec(command)[0])),
});

/** Reads a dozen files, makes the given calls, and stops. */
async function runAgent(options, tools = {}, lastCalls = [], streams = false) {
  const reads = Array.from({ length: READS }, (_, at) => ["bash", () => ({ command: `cat crates-${at + 1}.txt` })]);
  const calls = [...reads, ...lastCalls];
  const received = [];
  function answer(params) {
    const [toolName, input] = calls[received.push(params) - 1] ?? [];
    if (!toolName) return { content: [], finishReason: { unified: "stop" }, usage, warnings: [] };
    const call = {
      type: "tool-call",
      toolCallId: `c${received.length}`,
      toolName,
      input: JSON.stringify(input(params)),
    };
    return { content: [call], finishReason: { unified: "tool-calls" }, usage, warnings: [] };
  }
  const mock = new MockLanguageModelV3({
    doGenerate: async (params) => answer(params),
    doStream: async (params) => {
      const { content, finishReason } = answer(params);
      return { stream: simulateReadableStream({ chunks: [...content, { type: "finish", finishReason, usage }] }) };
    },
  });
  const model = wrapLanguageModel({ model: mock, middleware: contextLedgerMiddleware(options) });
  const settings = {
    model,
    system: "Be careful.",
    prompt: PROMPT,
    tools: { bash, ...tools },
    stopWhen: stepCountIs(30),
  };
  const steps = await (streams ? streamText(settings) : await generateText(settings)).steps;
  const messages = steps.map(({ response }) => response.messages);
  return { received, messages, texts: received.map(({ prompt }) => JSON.stringify(prompt)) };
}

describe("the AI SDK middleware", () => {
  it.each([false, true])("sends valid, stable, compacted prompts (streaming: %s)", async (streams) => {
    const onCompaction = vi.fn();
    const { received, texts, messages } = await runAgent({ ...LIMITS, onCompaction }, {}, [], streams);
    expect(received).toHaveLength(READS + 1);
    for (const { prompt } of received) expect(validate("ai-sdk", { messages: prompt.slice(1) })).toEqual([]);
    const [system, opening] = received[READS].prompt;
    expect(system).toMatchObject({ role: "system", content: "Be careful." });
    expect(opening.content[0].text).toContain(RULE);
    expect(opening.content[0].text).not.toContain("tool gives the original");
    expect(texts[READS]).not.toContain(NEEDLE);
    expect(JSON.stringify(messages)).toContain(NEEDLE);

    const breaks = texts.slice(1).filter((text, at) => !text.startsWith(texts[at].slice(0, -1)));
    expect(breaks.length).toBeGreaterThan(0);
    expect(onCompaction).toHaveBeenCalledTimes(breaks.length);
    expect(onCompaction.mock.lastCall[0].receipt.tokensAfter).toBeLessThanOrEqual(LIMITS.budget);
  });

  it("names the recall tool as it was registered, and that tool follows the packet's pointers", async () => {
    const pointer = ({ prompt }) => ({ pointer: /user \[(\w{7})\]/.exec(prompt[1].content[0].text)[1] });
    const calls = [
      ["lookBack", pointer],
      ["lookBack", () => ({ query: "zeppelin" })],
    ];
    const { received, texts } = await runAgent(LIMITS, { lookBack: recallTool() }, calls);
    expect(texts[READS]).toContain("The lookBack tool gives the original");
    expect(received[0].tools[1].inputSchema.properties.pointer.description).toContain("pointer");
    expect(received[READS + 1].prompt.at(-1).content[0].output.value).toContain(PROMPT);
    expect(received[READS + 2].prompt.at(-1).content[0].output.value).toContain(NEEDLE);
  });

  it.each(looseRecalls("zeppelin"))("answers a recall of %j", async (request, page) => {
    const { received } = await runAgent(LIMITS, { recall: recallTool() }, [["recall", () => request]]);
    expect(received[0].tools[1].inputSchema.properties).toEqual(PLAIN_ARGUMENTS);
    expect(received[READS + 1].prompt.at(-1).content[0].output).toEqual({
      type: "text",
      value: expect.stringContaining(pageOf(NEEDLE, page)),
    });
  });

  it.each([
    [
      "fails",
      {
        ...LIMITS,
        tokenizer: (text) => {
          throw new Error(text);
        },
      },
    ],
    ["can't fit the request", { trigger: 20, budget: 10 }],
  ])("sends the prompt whole, with one warning, when compaction %s", async (_name, options) => {
    const onWarning = vi.fn();
    const { texts } = await runAgent({ ...options, onWarning });
    expect(texts[READS]).toContain(NEEDLE);
    expect(onWarning.mock.calls).toEqual([[expect.stringMatching(/^context-ledger: .*sent as it is\.$/)]]);
    expect(onWarning.mock.calls[0][0]).not.toMatch(/careful|crate|vendor/);
  });

  it("refuses wrong options at once", () => {
    expect(() => contextLedgerMiddleware({ budgett: 1 })).toThrow('Unknown option "budgett"');
    expect(() => contextLedgerMiddleware({ budget: 10, trigger: 5 })).toThrow('"trigger"');
  });
});

it("describes the recall tool's arguments to a zod that does not share our registry, as 3.25 and 4.1 don't", () => {
  const { properties } = z.toJSONSchema(recallTool().inputSchema, { metadata: z.registry(), io: "input" });
  expect(properties).toMatchObject({
    pointer: { type: "string", description: expect.stringContaining("A pointer from the packet") },
    query: { type: "string", description: expect.stringContaining("Words to search for") },
    page: { type: "integer", description: expect.stringContaining("counted from 1") },
  });
});
