import { describe, expect, it, vi } from "vitest";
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

  function ask(second: () => Response, client: string, text: string) {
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
    ["that client once the model has spoken", OLD_SDK, "Let me look."],
    ["any other", "google-genai-sdk/1.0.0 gl-node/v22.0.0", ""],
  ])("is broken off for %s", async (_whom, client, text) => {
    await expect(ask(refusal, client, text).then(eventsIn)).rejects.toThrow();
  });

  it("is logged once where it had yet to begin", async () => {
    const { post, log } = stubbedGateway({ trigger: 19_000 }, (calls) => (calls === 1 ? says(recall("a")) : refusal()));
    await post(SDKS.Gemini.request(reading()), PATH, { "x-goog-api-client": OLD_SDK });
    expect(log).toMatchObject([{ recalls: 1 }]);
  });

  it.each(["before", "after"])("is cancelled where the client leaves %s it has begun", async (when) => {
    const client = new AbortController();
    const cancel = vi.fn();
    const words = new TextEncoder().encode('data: {"candidates":[{"content":{"parts":[{"text":"So"}]}}]}\n\n');
    function endless() {
      if (when === "before") setTimeout(() => client.abort());
      const start = (source) => when === "after" && source.enqueue(words);
      return new Response(new ReadableStream({ start, cancel }), HEADERS);
    }
    const { call, log } = stubbedGateway({ trigger: 19_000 }, (calls) => (calls === 1 ? says(recall("a")) : endless()));
    const body = JSON.stringify(SDKS.Gemini.request(reading()));
    const init = { method: "POST", body, headers: { "x-goog-api-client": OLD_SDK }, signal: client.signal };
    const response = await call(PATH, init);
    if (when === "after") await response.body.cancel();
    expect(cancel).toHaveBeenCalledOnce();
    await vi.waitFor(() => expect(log).toMatchObject([{ broken: "hung-up" }]));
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

it.each([true, false])(
  "a recall keeps its place before a closing empty part, which the client keeps: %s",
  async (keeps) => {
    const first = () => says({ text: "Let m" }, { text: "e look" }, recall("crate"), { text: "" });
    const { post, sent } = stubbedGateway({ trigger: 19_000 }, (calls) =>
      calls === 1 ? first() : says({ text: "Done." }),
    );
    const request = SDKS.Gemini.request(reading());
    const given = (await eventsIn(await post(request, PATH))).flatMap(({ candidates }) => candidates[0].content.parts);
    const said = { role: "model", parts: given.filter(({ text }) => keeps || text !== "") };
    await post({ ...request, contents: [...request.contents, said, SDKS.Gemini.user("Go on.")] }, PATH);
    for (const { text } of sent.slice(1)) expect(text).toContain('{"text":"Let m"},{"text":"e look"},{"functionCall"');
    expect(sent).toHaveLength(3);
  },
);
