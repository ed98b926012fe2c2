import { ConverseCommand, CountTokensCommand } from "@aws-sdk/client-bedrock-runtime";
import { describe, expect, it } from "vitest";
import { createGateway } from "../../src/gateway/index.ts";
import { AWS } from "../support/providers/aws.ts";
import type { Json } from "../support/requests.ts";
import { longRequest, PATHS } from "./support/bodies.ts";
import { BEDROCK_MODEL, bedrockAt, googleAt, openaiAt, SDKS, vertexAt } from "./support/sdks.ts";
import { stubbedGateway } from "./support/stub.ts";
import { startTeam } from "./support/team.ts";

const post = (url: string, body: unknown) => fetch(url, { method: "POST", body: JSON.stringify(body) });

it.each<[string, keyof typeof SDKS, (url: string, request: Json) => Promise<unknown>]>([
  [
    "Vertex's count",
    "Claude on Vertex",
    (url, { max_tokens: _most, ...request }) => vertexAt(url).messages.countTokens(request),
  ],
  [
    "Bedrock's count",
    "Converse",
    (url, { modelId, ...converse }) => bedrockAt(url).send(new CountTokensCommand({ modelId, input: { converse } })),
  ],
  [
    "Gemini's count",
    "Gemini",
    (url, { contents }) => googleAt(url).models.countTokens({ model: "gemini-2.5-pro", contents }),
  ],
  [
    "Gemini's count of a whole request",
    "Gemini",
    (url, request) => post(`${url}/v1beta/models/m:countTokens`, { generateContentRequest: request }),
  ],
  [
    "Code Assist's count",
    "Gemini",
    (url, { contents }) => post(`${url}/v1internal:countTokens`, { request: { contents } }),
  ],
  ["the count of Responses", "Responses", (url, request) => openaiAt(url).responses.inputTokens.count(request)],
  [
    "the compaction of Responses",
    "Responses",
    (url, { model, input }) => openaiAt(url).responses.compact({ model, input }),
  ],
])("compacts %s", async (_route, sdk, ask) => {
  const { urls, request, seen } = await startTeam(SDKS[sdk], []);
  await ask(urls[0], request);
  expect(seen).toMatchObject([{ problems: [], text: expect.stringContaining("<context-ledger") }]);
});

describe("Bedrock", () => {
  const ask = (url: string, request: Json, credentials = AWS) =>
    bedrockAt(url, credentials).send(new ConverseCommand(request));

  it("spends its credentials only for a client that has them too, or the token", async () => {
    const { urls, request, seen } = await startTeam(SDKS.Converse, [], { token: "door-token" });
    await expect(ask(urls[0], request, { ...AWS, secretAccessKey: "another" })).rejects.toThrow("needs its token");
    expect(seen).toEqual([]);
    await ask(urls[0], request);
    await ask(urls[0], request, { accessKeyId: "door-token", secretAccessKey: "any" });
    expect(seen).toMatchObject([{ problems: [] }, { problems: [] }]);
    expect(JSON.stringify(seen)).not.toContain("door-token");
  });

  it("refuses another body under a good signature", async () => {
    const { urls, request, seen } = await startTeam(SDKS.Converse, []);
    const client = bedrockAt(urls[0]);
    client.middlewareStack.add(
      (next) => (call: Json) =>
        next({
          ...call,
          request: Object.assign(call.request, {
            body: Buffer.from(Buffer.from(call.request.body).toString().replace("shipment", "SHIPMENT")),
          }),
        }),
      { step: "deserialize" },
    );
    await expect(client.send(new ConverseCommand(request))).rejects.toThrow("not the one that was signed");
    expect(seen).toEqual([]);
  });

  it("passes an API key on, and leaves the bodies of other makers' models alone", async () => {
    const { post, sent, log } = stubbedGateway({ aws: AWS });
    const headers = { authorization: "Bearer bedrock-key" };
    await post(
      { ...longRequest(), anthropic_version: "bedrock-2023-05-31" },
      `/model/${encodeURIComponent(BEDROCK_MODEL)}/invoke`,
      headers,
    );
    await post(longRequest("openai-chat"), "/model/mistral.mistral-large-2407-v1%3A0/invoke", headers);
    expect(sent).toMatchObject([{ headers }, { headers }]);
    expect(log).toMatchObject([{ status: "compacted", model: BEDROCK_MODEL }, { status: "passed" }]);
  });
});

describe("named upstreams", () => {
  const upstreams = { claude: { url: "http://one.invalid", apiKey: "key-one" }, local: "http://two.invalid/v1" };

  it("are chosen by the path's first segment, and each has its own key", async () => {
    const { post, sent, log } = stubbedGateway({ upstreams, token: "door-token" });
    const token = { "x-context-ledger-token": "door-token" };
    for (const path of ["/claude/v1/messages", "/local/v1/messages", "/claudette/v1/messages"])
      await post(longRequest(), path, token);
    expect(sent.map(({ url, headers }) => [url, headers["x-api-key"]])).toEqual([
      ["http://one.invalid/v1/messages", "key-one"],
      ["http://two.invalid/v1/messages", undefined],
      ["http://upstream.invalid/claudette/v1/messages", undefined],
    ]);
    expect(log.map(({ upstream, status }) => `${upstream} ${status}`)).toEqual([
      "claude compacted",
      "local compacted",
      "undefined compacted",
    ]);
  });

  it("give a 404 for any other path, where there is no upstream without a name", async () => {
    const { post } = stubbedGateway({ upstream: undefined, upstreams: { local: upstreams.local } });
    expect((await post(longRequest(), PATHS.anthropic)).status).toBe(404);
  });

  it.each([
    [{ claude: upstreams.claude }, /needs a "token"/],
    [{ local: "two.invalid" }, /"upstreams.local": expected an http/],
    [{ v1: upstreams.local }, /"upstreams.v1": expected a name/],
    [{ local: { uri: "x" } }, /"upstreams.local": expected/],
  ])("refuse %j at start-up", (given, message) => {
    expect(() => createGateway({ upstreams: given as never })).toThrow(message);
  });
});
