import { describe, expect, it, vi } from "vitest";
import { readRefusal } from "../../src/gateway/refusals.ts";
import { countTokens } from "../../src/index.ts";
import { generateConversation } from "../support/conversation.ts";
import { toRequest } from "../support/requests.ts";
import { PATHS } from "./support/bodies.ts";
import { SDKS } from "./support/sdks.ts";
import { staleThinking, stubbedGateway } from "./support/stub.ts";
import { call, reading, startTeam } from "./support/team.ts";

const said = (message: string) => JSON.stringify({ error: { message } });

it.each([
  ["Anthropic", said("prompt is too long: 41000 tokens > 32768 maximum"), 32768, 41000],
  [
    "LM Studio, in mid-answer",
    said("Reached context length of 32768 tokens with model (arch: llama)"),
    32768,
    undefined,
  ],
  ["llama.cpp, in mid-answer", said("Context size has been exceeded."), undefined, undefined],
  ["vLLM, with no room to answer", said("max_tokens must be at least 1, got -8232."), undefined, undefined],
  ["TGI", said("`inputs` tokens + `max_new_tokens` must be <= 32768. Given: 41000 `inputs` tokens"), 32768, 41000],
  ["TGI, of the input", said("`inputs` must have less than 32768 tokens. Given: 41000"), 32768, 41000],
  ["Titan", said("Too many input tokens. Max input tokens: 32768, request input token count: 41000"), 32768, 41000],
  ["Nova", said("Input Tokens Exceeded: Number of input tokens exceeds maximum length."), undefined, undefined],
  ["Alibaba", said("Range of input length should be [1, 32768]"), 32768, undefined],
  ["Anthropic through Go", '{"message":"prompt is too long: 41000 tokens \\u003e 32768 maximum"}', 32768, 41000],
  [
    "Anthropic, with the answer",
    said("input length and `max_tokens` exceed context limit: 31000 + 8192 > 32768"),
    32768,
    31000,
  ],
  [
    "OpenAI",
    said("This model's maximum context length is 32768 tokens. However, your messages resulted in 41000 tokens."),
    32768,
    41000,
  ],
  [
    "OpenAI, newer",
    said("Input tokens exceed the configured limit of 272,000 tokens. Your messages resulted in 301,500 tokens."),
    272000,
    301500,
  ],
  ["Responses", said("Your input exceeds the context window of this model. Please adjust your input and try again.")],
  [
    "vLLM",
    said(
      "This model's maximum context length is 32768 tokens. However, you requested 42000 tokens (41000 in the messages, 1000 in the completion).",
    ),
    32768,
    41000,
  ],
  [
    "vLLM, newer",
    said("This model's maximum context length is 32768 tokens and your request has 41000 input tokens"),
    32768,
    41000,
  ],
  [
    "vLLM, which stops counting",
    said(
      "This model's maximum context length is 32768 tokens. However, you requested 900 output tokens and your prompt contains at least 31869 input tokens",
    ),
    32768,
  ],
  [
    "vLLM, reworded",
    said(
      "You passed 41000 input tokens and requested 0 output tokens. However, the model's context length is only 32768 tokens",
    ),
    32768,
    41000,
  ],
  [
    "vLLM's engine",
    said("The decoder prompt (length 41000) is longer than the maximum model length of 32768."),
    32768,
    41000,
  ],
  [
    "OpenRouter",
    said(
      "This endpoint's maximum context length is 32768 tokens. However, you requested about 42000 tokens (41000 of text input, 1000 in the output).",
    ),
    32768,
    41000,
  ],
  [
    "OpenRouter's provider",
    JSON.stringify({
      error: {
        message: "Provider returned error",
        metadata: { raw: said("prompt is too long: 41000 tokens > 32768 maximum") },
      },
    }),
    32768,
    41000,
  ],
  ["Gemini", said("The input token count (41000) exceeds the maximum number of tokens allowed (32768)."), 32768, 41000],
  ["Gemini, with no count", said("The input token count exceeds the maximum number of tokens allowed 32768."), 32768],
  [
    "Vertex",
    said("Unable to submit request because the input token count is 41000 but model only supports up to 32768."),
    32768,
    41000,
  ],
  ["Bedrock", '{"message":"Input is too long for requested model."}'],
  [
    "llama.cpp",
    '{"error":{"message":"the request exceeds the available context size","type":"exceed_context_size_error","n_prompt_tokens":41000,"n_ctx":32768}}',
    32768,
    41000,
  ],
  [
    "llama.cpp, newer",
    said("request (41000 tokens) exceeds the available context size (32768 tokens), try increasing it"),
    32768,
    41000,
  ],
  ["llama.cpp, older", said("the request exceeds the available context size. try increasing the context size")],
  [
    "LM Studio",
    said(
      "Trying to keep the first 41000 tokens when context the overflows. However, the model is loaded with context length of only 32768 tokens",
    ),
    32768,
    41000,
  ],
  [
    "LM Studio, newer",
    said(
      "The number of tokens to keep from the initial prompt is greater than the context length (n_keep: 41000 >= n_ctx: 32768).",
    ),
    32768,
    41000,
  ],
  ["xAI", said("This model's maximum prompt length is 32768 but the request contains 41000 tokens."), 32768, 41000],
  [
    "Mistral",
    said("Prompt contains 41000 tokens and 0 draft tokens, too large for model with 32768 maximum context length"),
    32768,
    41000,
  ],
  [
    "Together",
    said("The input (41000 tokens) is longer than the model's context length (32768 tokens)."),
    32768,
    41000,
  ],
  ["Copilot", said("prompt token count of 41000 exceeds the limit of 32768"), 32768, 41000],
  ["Moonshot", said("Your request exceeded model token limit: 32768"), 32768],
  ["Groq", said("Please reduce the length of the messages or completion.")],
  ["Ollama", '{"error":"prompt too long; exceeded max context length by 812 tokens"}'],
])("reads the overflow of %s", (_server, body, limit = undefined, counted = undefined) => {
  expect(readRefusal(body)).toEqual({ kind: "overflow", limit, counted });
});

it.each([
  '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set',
  "tools param requires --jinja flag",
  "No endpoints found that support tool use.",
  "This model doesn't support tool use.",
  "Function calling with a response mime type: 'application/json' is unsupported",
])("knows that a server takes no tools from: %s", (message) => {
  expect(readRefusal(said(message))).toEqual({ kind: "tools" });
});

it.each(["Too many tokens, please wait before trying again.", "max_tokens: 99999 > 64000", "string too long"])(
  "finds nothing to put right in: %s",
  (message) => expect(readRefusal(said(message))).toBeUndefined(),
);

describe("an overflow", () => {
  const DEFAULTS = { trigger: undefined, budget: undefined };
  const turns = generateConversation({ steps: 150, resultLines: 60 });
  const request = (length = turns.length) => ({ ...toRequest("openai-chat", turns.slice(0, length)), model: "local" });
  const opening = (content: string, length: number) => {
    const { messages, ...fields } = request(length);
    return { ...fields, messages: [{ role: "user", content }, ...messages.filter(({ role }) => role !== "system")] };
  };

  function gatewayBefore(refuse: (tokens: number) => Response | undefined, options = {}) {
    const gateway = stubbedGateway(
      { ...DEFAULTS, ...options },
      () => refuse(countTokens(gateway.sent.at(-1)?.text ?? "")) ?? Response.json({}),
    );
    return gateway;
  }
  const over =
    (limit: number, words: (tokens: number) => string, ratio = 1) =>
    (ours: number) =>
      ours * ratio > limit ? new Response(said(words(Math.round(ours * ratio))), { status: 400 }) : undefined;
  const stated = (tokens: number) => `prompt is too long: ${tokens} tokens > 16000 maximum`;

  it.each([
    ["figures", over(16_000, stated), 2],
    ["a tokenizer that counts twice ours", over(16_000, stated, 2), 2],
    ["no figures", over(16_000, () => "Input is too long for requested model."), 6],
  ])("with %s is compacted to fit, and the limit is remembered for that key", async (_kind, refuse, mostCalls) => {
    const { post, sent, log } = gatewayBefore(refuse);
    expect((await post(request(), PATHS["openai-chat"], { authorization: "Bearer one" })).status).toBe(200);
    expect(log).toMatchObject([{ status: "compacted", retried: true, retriedFor: "overflow" }]);
    expect(sent.splice(0).length).toBeLessThanOrEqual(mostCalls);

    await post(request(turns.length - 1), PATHS["openai-chat"], { authorization: "Bearer one" });
    await post(request(turns.length - 1), PATHS["openai-chat"], { authorization: "Bearer two" });
    expect(log.map(({ retried }) => retried)).toEqual([true, undefined, true]);
  });

  it("teaches other conversations the stated window, and not what one of them was undercounted by", async () => {
    const { post, sent, log } = stubbedGateway(DEFAULTS, () => {
      const { text } = sent.at(-1);
      const tokens = countTokens(text) + (text.includes("A long report.") ? 12_000 : 0);
      return over(16_000, stated)(tokens) ?? Response.json({});
    });
    for (const body of [opening("A long report.", 30), opening("Hello.", 30), opening("Hi.", turns.length)])
      await post(body, PATHS["openai-chat"]);
    expect(log).toMatchObject([{ retried: true }, { status: "unchanged" }, { status: "compacted" }]);
    expect(log.map(({ retried }) => retried)).toEqual([true, undefined, undefined]);
    expect(log[1].tokensAfter).toBeGreaterThan(log[0].tokensAfter);
  });

  it("that states no limit leaves its conversation 60%, however long the answer may be", async () => {
    const { post, log } = gatewayBefore(over(16_000, () => "Input is too long for requested model."));
    for (const length of [84, 40])
      await (await post({ ...opening("One.", length), max_tokens: 8000 }, PATHS["openai-chat"])).text();
    expect(log).toMatchObject([{ retried: true }, { status: "unchanged" }]);
  });

  it("reaches the client unchanged where nothing fits, and teaches nothing", async () => {
    let isFull = true;
    const { post, log } = gatewayBefore(() =>
      isFull ? new Response(said("prompt is too long"), { status: 400 }) : undefined,
    );
    expect(await (await post(request(), PATHS["openai-chat"])).text()).toBe(said("prompt is too long"));
    isFull = false;
    await post(request(40), PATHS["openai-chat"]);
    expect(log[1]?.status).toBe("unchanged");
  });

  it("isn't retried in shadow mode", async () => {
    const { post, sent } = gatewayBefore(over(16_000, stated), { shadow: true });
    expect([(await post(request(), PATHS["openai-chat"])).status, sent.length]).toEqual([400, 1]);
  });

  it("is retried where it comes inside a stream", async () => {
    const stream = (...events: object[]) =>
      new Response(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(""), {
        headers: { "content-type": "text/event-stream" },
      });
    const created = { type: "response.created", sequence_number: 0 };
    const failed = { type: "response.failed", response: { error: { code: "context_length_exceeded" } } };
    const { post } = stubbedGateway(DEFAULTS, (calls) =>
      stream(created, calls === 1 ? failed : { type: "response.completed", response: {} }),
    );
    const text = await (await post(toRequest("openai-responses", turns), PATHS["openai-responses"])).text();
    expect(text.match(/"type":"[\w.]+"/g)).toEqual(['"type":"response.created"', '"type":"response.completed"']);
  });

  it("never happens on Ollama, which would truncate to the window in the request", async () => {
    const { post, sent } = stubbedGateway(DEFAULTS);
    await post({ ...toRequest("ollama", turns), options: { num_ctx: 8192 } }, "/api/chat");
    expect(countTokens(sent[0]?.text ?? "")).toBeLessThan(8192);
  });
});

describe.each([["Anthropic"], ["Converse"]] as const)("stale thinking in %s", (name) => {
  it.each([false, true])("costs one more call, once, on whichever instance (streaming: %s)", async (streams) => {
    const turns = reading(2).map((turn) =>
      turn.role === "agent" ? { ...turn, thinking: "Old.", signature: "stale" } : turn,
    );
    const { step, seen, log } = await startTeam(SDKS[name], () => ({ thinking: "New.", calls: [call("bash", {})] }), {
      turns,
      streams,
    });
    for (let steps = 0; steps < 5; steps++) await step();
    expect(seen.map(({ problems }) => problems.length > 0)).toEqual([true, false, false, false, false, false]);
    expect(seen[5].text.match(/New\./g)).toHaveLength(4);
    await vi.waitFor(() => expect(log.map(({ retriedFor }) => retriedFor).join()).toBe("thinking,,,,"));
  });
});

it("remembers stale thinking where the answer had none to mark", async () => {
  const turns = reading(2).map((turn) =>
    turn.role === "agent" ? { ...turn, thinking: "Old.", signature: "stale" } : turn,
  );
  const { step, seen } = await startTeam(SDKS.Anthropic, [], { turns });
  for (let steps = 0; steps < 6; steps++) await step();
  expect(seen.filter(({ problems }) => problems.length > 0)).toHaveLength(2);
});

it("tells apart the thinking of sessions that open with the same words", async () => {
  const session = (signature: string, steps: number) =>
    toRequest(
      "anthropic",
      reading(steps).map((turn) => (turn.role === "agent" ? { ...turn, thinking: "Hm.", signature } : turn)),
    );
  const { post, sent, log } = stubbedGateway({ trigger: 90_000, budget: 50_000 }, (count) =>
    sent[count - 1].text.includes("stale") ? staleThinking() : Response.json({}),
  );
  const [first, second] = [session("stale", 2), session("also stale", 1)];
  for (const request of [first, session("valid", 3), second, first, second]) await (await post(request)).text();
  expect(sent.map(({ text }) => text.split('"signature"').length - 1)).toEqual([2, 0, 3, 1, 0, 0, 0]);
  expect(log.map(({ status }) => status)).toEqual(["restored", "unchanged", "restored", "restored", "restored"]);
});
