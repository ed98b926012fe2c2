import Anthropic from "@anthropic-ai/sdk";
import OpenAI from "openai";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { generateConversation, RULE, type Turn } from "../support/conversation.ts";
import type { Reply } from "../support/providers/replies.ts";
import { startMockProvider } from "../support/providers/server.ts";
import { type Json, toRequest } from "../support/requests.ts";
import { LIMITS, longRequest, PATHS } from "./support/bodies.ts";
import { PACKED, type Running } from "./support/runtimes.ts";
import { recallCall } from "./support/team.ts";

const anthropicAt = ({ url }: Running) => new Anthropic({ baseURL: url, apiKey: "test", maxRetries: 0 });
const openaiAt = ({ url }: Running) => new OpenAI({ baseURL: `${url}/v1`, apiKey: "test", maxRetries: 0 });

describe.each(PACKED)("with the official clients, in %s", (_name, start) => {
  let provider: Awaited<ReturnType<typeof startMockProvider>>;
  let gateway: Running;
  const script: Reply[] = [];
  const received = () => provider.requests.at(-1) as (typeof provider.requests)[number];

  beforeAll(async () => {
    provider = await startMockProvider({ reply: () => script.shift() ?? { thinking: "Let me see.", text: "Done." } });
    gateway = await start({ upstream: provider.url, ...LIMITS });
  });
  afterAll(() => Promise.all([gateway?.stop(), provider.close()]));

  const chat = () => longRequest("openai-chat");
  const responses = () => longRequest("openai-responses");
  const gemini = (path: string) =>
    fetch(gateway.url + path, { method: "POST", body: JSON.stringify(longRequest("gemini")) }).then((r) => r.text());
  const CALLS: Record<string, () => Promise<unknown>> = {
    Messages: () => anthropicAt(gateway).messages.create(longRequest()),
    "streamed Messages": () => anthropicAt(gateway).messages.stream(longRequest()).finalMessage(),
    Chat: () => openaiAt(gateway).chat.completions.create(chat()),
    "streamed Chat": () => openaiAt(gateway).chat.completions.stream(chat()).finalContent(),
    Responses: () => openaiAt(gateway).responses.create(responses()),
    "streamed Responses": () => openaiAt(gateway).responses.stream(responses()).finalResponse(),
    Gemini: () => gemini(PATHS.gemini),
    "streamed Gemini": () => gemini("/v1beta/models/gemini-test:streamGenerateContent?alt=sse"),
  };

  it.each(Object.entries(CALLS))("compacts %s", async (_call, call) => {
    expect(JSON.stringify(await call())).toContain("Done.");
    expect(received().problems).toEqual([]);
    expect(received().text).toContain("<context-ledger");
    expect(received().text).toContain(RULE);
    expect(received().text.length).toBeLessThan(JSON.stringify(longRequest()).length / 2);
  });

  it("answers a recall inside a stream, and says so when the stream breaks", async () => {
    script.push({ calls: [recallCall({ query: "vendor" })] });
    expect(await anthropicAt(gateway).messages.stream(longRequest()).finalText()).toBe("Done.");
    expect(JSON.stringify(received().body.messages.at(-1))).toContain(RULE);
    script.push({ text: "Half", breaksAt: 3 });
    await expect(anthropicAt(gateway).messages.stream(longRequest()).finalText()).rejects.toThrow(
      /lost its upstream|terminated/,
    );
    expect(await (await fetch(`${gateway.url}/context-ledger/metrics`)).text()).toMatch(/recalls_total\S+ 1\n/);
  });

  it("counts the tokens of the messages that it would send", async () => {
    const { max_tokens: _most, ...counted } = longRequest();
    await anthropicAt(gateway).messages.countTokens(counted);
    const { messages } = received().body;
    await anthropicAt(gateway).messages.create(longRequest());
    expect(messages).toEqual(received().body.messages);
    expect(messages.length).toBeLessThan(counted.messages.length);
  });

  it("leaves a request alone when the provider holds its history", async () => {
    const request = { ...responses(), previous_response_id: "resp_1" };
    const { response } = await openaiAt(gateway).responses.create(request).withResponse();
    expect(response.headers.get("x-context-ledger-reason")).toBe("hidden-history");
    expect(received().body).toEqual(request);
  });

  /** Plays an agent that keeps its full history, with the signatures that came back through `gatewayFor(step)`. */
  async function converse(steps: number, gatewayFor: (step: number) => Running | Promise<Running>) {
    const history: Turn[] = [];
    const headers: Headers[] = [];
    provider.requests.length = 0;
    for (const turn of generateConversation({ steps, thinking: 1 })) {
      if (turn.role === "user") {
        history.push(turn);
        continue;
      }
      const { messages } = anthropicAt(await gatewayFor(headers.length));
      const stream = messages.stream(toRequest("anthropic", history, { thinking: "adaptive" }));
      headers.push((await stream.withResponse()).response.headers);
      history.push({ ...turn, signature: ((await stream.finalMessage()).content[0] as Json).signature });
    }
    return headers;
  }

  it("carries 200 steps across two instances and a restart, and each request extends the last until the cut moves", async () => {
    const instances = await Promise.all([0, 1].map(() => start({ upstream: provider.url, ...LIMITS })));
    onTestFinished(async () => void (await Promise.all(instances.map(({ stop }) => stop()))));
    const headers = await converse(200, async (step) => {
      if (step === 120) {
        await instances[0]?.stop();
        instances[0] = await start({ upstream: provider.url, ...LIMITS });
      }
      return instances[step % 2] as Running;
    });

    expect(provider.requests.map(({ problems }) => problems)).toEqual(Array(200).fill([]));
    const sizes = headers.map((each) => Number(each.get("x-context-ledger-tokens-after")));
    expect(Math.max(...sizes)).toBeLessThanOrEqual(LIMITS.trigger);
    const sent = provider.requests.map(({ body }) => JSON.stringify(body.messages).slice(0, -1));
    const moves = sent.flatMap((text, step) => (text.startsWith(sent[step - 1] ?? "") ? [] : [step]));
    expect(moves.length).toBeGreaterThan(5);
    expect(moves.length).toBeLessThan(30);
    for (const step of moves) expect(sizes[step]).toBeLessThanOrEqual(LIMITS.budget);
    expect(sent.at(-1)).toContain(RULE);
  });

  it("retries once without thinking after a change of options", async () => {
    const changed = await start({ upstream: provider.url, trigger: 9000, budget: 5000 });
    onTestFinished(changed.stop);
    const headers = await converse(61, (step) => (step < 60 ? gateway : changed));

    expect(headers.map((each) => each.get("x-context-ledger-retried"))).toEqual([...Array(60).fill(null), "true"]);
    expect(provider.requests.slice(60)).toMatchObject([
      { problems: expect.arrayContaining([expect.stringContaining("signature")]) },
      { problems: [], text: expect.not.stringContaining("signature") },
    ]);
  });
});
