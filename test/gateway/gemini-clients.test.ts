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

  const refusal = () => Response.json({ error }, { status: 429 });
  const OLD_SDK = "genai-js/0.24.1";

  function ask(second: () => Response, client: string, text = "Let me look.") {
    const first = () => says({ text }, recall("crate"));
    const { post } = stubbedGateway({ trigger: 19_000 }, (calls) => (calls === 1 ? first() : second()));
    return post(SDKS.Gemini.request(reading()), PATH, { "x-goog-api-client": client });
  }

  it.each([
    ["a refusal", refusal, 429],
    ["a break", broken, 502],
  ])(
    "by %s has an error's status for @google/generative-ai, if the model has said nothing",
    async (_how, second, code) => {
      const response = await ask(second, OLD_SDK, "");
      expect([response.status, await response.json()]).toMatchObject([code, { error: { code } }]);
    },
  );

  it("keeps its mark for that client where it doesn't fail after all", async () => {
    const events = await ask(() => says({ text: "Done." }), OLD_SDK, "").then(eventsIn);
    const parts = events.flatMap(({ candidates }) => candidates[0].content.parts);
    expect(parts).toMatchObject([{ text: "" }, { thoughtSignature: expect.any(String) }, { text: "Done." }]);
  });

  it.each([
    ["a refusal", refusal, "Slow down"],
    ["an error event", () => streamOf({ error }), "Slow down"],
    ["a break", broken, "lost its upstream"],
  ])("by %s ends whole for @google/generative-ai, in what it and LangChain throw on", async (_how, second, words) => {
    const message = expect.stringContaining(words);
    expect((await ask(second, OLD_SDK).then(eventsIn)).at(-1)).toMatchObject({
      error: { message },
      candidates: [{ content: { parts: [message] }, finishReason: "LANGUAGE", finishMessage: message }],
    });
  });

  it("is broken off for any other client", async () => {
    await expect(ask(refusal, "google-genai-sdk/1.0.0 gl-node/v22.0.0").then(eventsIn)).rejects.toThrow();
  });
});

describe("the marks of several rounds", () => {
  const isThought = (part) => part?.thought === true;
  /** As the AI SDK reads a stream: thoughts in a row are one, with the last signature among them. */
  const merged = (parts) => parts.filter((part, at) => !(isThought(part) && isThought(parts[at + 1])));

  it.each([
    ["runs them together", merged],
    ["keeps each", (parts) => parts],
  ])("give every recall once, and in order, where the AI SDK %s", async (_how, keep) => {
    const rounds = [[recall("one")], [recall("two")], [{ text: "More." }, recall("three")], [recall("four")]];
    const { post, sent } = stubbedGateway({ trigger: 19_000 }, (calls) =>
      says(...(rounds[calls - 1] ?? [{ text: "Done." }])),
    );
    const request = SDKS.Gemini.request(reading());
    const events = await post(request, PATH, { "user-agent": "ai/7.1.21 ai-sdk/provider-utils/5.0.0" }).then(eventsIn);
    const parts = keep(events.flatMap(({ candidates }) => candidates[0].content.parts));
    const turn = [{ role: "model", parts }, SDKS.Gemini.user("Go on.")];
    await post({ ...request, contents: [...request.contents, ...turn] }, PATH).then(eventsIn);
    const [before, last] = sent.slice(-2).map(({ text }) => JSON.parse(text).contents);
    expect(last.slice(0, -2)).toEqual(before);
  });
});
