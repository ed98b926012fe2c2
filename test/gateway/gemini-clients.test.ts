import { describe, expect, it } from "vitest";
import { SDKS } from "./support/sdks.ts";
import { stubbedGateway } from "./support/stub.ts";
import { reading } from "./support/team.ts";

const PATH = "/v1beta/models/gemini-test:streamGenerateContent?alt=sse";
const HEADERS = { headers: { "content-type": "text/event-stream" } };

const streamOf = (...events) =>
  new Response(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(""), HEADERS);
const says = (...parts) => streamOf({ candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }] });
const recall = (query: string) => ({ functionCall: { name: "ledger_recall", args: { query } } });

async function eventsIn(response: Response) {
  return [...(await response.text()).matchAll(/^data: (.*)/gm)].map(([, data]) => JSON.parse(data));
}

describe("a stream that fails after a recall", () => {
  const error = { code: 429, message: "Slow down" };
  const broken = () =>
    new Response(new ReadableStream({ pull: (source) => source.error(new Error("Reset")) }), HEADERS);

  function ask(second: () => Response, client: string) {
    const { post } = stubbedGateway({ trigger: 19_000 }, (calls) => (calls === 1 ? says(recall("crate")) : second()));
    return post(SDKS.Gemini.request(reading()), PATH, { "x-goog-api-client": client }).then(eventsIn);
  }

  it.each([
    ["a refusal", () => Response.json({ error }, { status: 429 }), "Slow down"],
    ["an error event", () => streamOf({ error }), "Slow down"],
    ["a break", broken, "lost its upstream"],
  ])("by %s ends whole for @google/generative-ai, in what it and LangChain throw on", async (_how, second, words) => {
    const message = expect.stringContaining(words);
    expect((await ask(second, "genai-js/0.24.1")).at(-1)).toMatchObject({
      error: { message },
      candidates: [{ content: { parts: [message] }, finishReason: "LANGUAGE", finishMessage: message }],
    });
  });

  it("is broken off for any other client", async () => {
    const refusal = () => Response.json({ error }, { status: 429 });
    await expect(ask(refusal, "google-genai-sdk/1.0.0 gl-node/v22.0.0")).rejects.toThrow();
  });
});
