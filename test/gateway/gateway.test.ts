import { describe, expect, it } from "vitest";
import { createGateway } from "../../src/gateway/index.ts";
import { generateConversation } from "../support/conversation.ts";
import { toRequest } from "../support/requests.ts";
import { longRequest, PATHS, paddedRequest, shortRequest } from "./support/bodies.ts";
import { staleThinking, stubbedGateway } from "./support/stub.ts";

const statusOf = (response: Response) => response.headers.get("x-context-ledger-status");

describe("options", () => {
  const upstream = "http://upstream.invalid";

  it.each([
    [{}, /"upstream": expected string/],
    [{ upstream: "upstream.invalid" }, /"upstream": expected an http/],
    [{ upstream: "file:///x" }, /"upstream": expected an http/],
    [{ upstream: "https://me:hush@upstream.invalid" }, /^[^@]*without a name or password$/],
    [{ upstream, apiKey: "key" }, /needs a "token"/],
    [{ upstream, apiKey: "key", token: "" }, /"token"/],
    [{ upstream, apiKey: "key\n", token: "token" }, /"apiKey": expected visible ASCII/],
    [{ upstream, trigger: 10, budget: 20 }, /"trigger"/],
    [{ upstream, budget: 9000, models: { small: { trigger: 5000 } } }, /for the model "small"/],
    [{ upstream, policy: "missing" }, /"policy"/],
    [{ upstream, triger: 1 }, /Unknown option "triger"/],
  ])("refuses %j at start-up", (options, message) => {
    expect(() => createGateway(options as never)).toThrow(message);
  });

  it.each([
    ["other", "compacted"],
    ["big-2", "unchanged"],
    ["big-2-mini", "compacted"],
    ["big-1.5-mini", "unchanged"],
    ["big-105-mini", "compacted"],
    ["__proto__", "compacted"],
  ])("takes the thresholds of the closest name for %s", async (model, status) => {
    const roomy = { trigger: 900_000 };
    const { post } = stubbedGateway({ models: { "big-*": roomy, "big-*-mini": {}, "big-1.5-mini": roomy } });
    expect(statusOf(await post({ ...longRequest(), model }))).toBe(status);
    expect(statusOf(await post(longRequest("gemini"), `/v1beta/models/${model}:generateContent`))).toBe(status);
  });

  it.each([
    ["http://upstream.invalid/", "/v1/models", "http://upstream.invalid/v1/models"],
    ["http://upstream.invalid/api/v1", "/models", "http://upstream.invalid/api/v1/models"],
    ["http://upstream.invalid/api/v1/", "/v1/models", "http://upstream.invalid/api/v1/models"],
    ["http://upstream.invalid/ai?version=2", "/models?a=b", "http://upstream.invalid/ai/models?version=2&a=b"],
    ["http://upstream.invalid", "//other.invalid/models", "http://upstream.invalid//other.invalid/models"],
  ])("joins %s and %s", async (base, path, url) => {
    const { call, sent } = stubbedGateway({ upstream: base });
    await call(path);
    expect(sent).toMatchObject([{ url }]);
  });
});

describe("failing open", () => {
  it("forwards the original when compaction throws, and keeps the error's text out of the log", async () => {
    const tokenizer = (text: string) => {
      throw new Error(text);
    };
    const { post, sent, log } = stubbedGateway({ tokenizer });
    await post(longRequest());
    expect(sent).toMatchObject([{ text: JSON.stringify(longRequest()) }]);
    expect(log).toMatchObject([{ status: "failed", reason: "internal-error", httpStatus: 200 }]);
  });

  it("forwards a request that can't fit, and says why", async () => {
    const { post, sent, log } = stubbedGateway();
    const request = { ...longRequest(), system: "Be careful. ".repeat(3000) };
    await post(request);
    expect(sent).toMatchObject([{ text: JSON.stringify(request) }]);
    expect(log).toMatchObject([{ status: "cannot-fit", reason: "system-and-tools" }]);
  });

  it.each([5, {}, null])(
    "forwards a request whose messages are %o, and says that it can't read them",
    async (messages) => {
      const { post, sent, log } = stubbedGateway();
      await post({ messages });
      expect(sent).toMatchObject([{ text: JSON.stringify({ messages }) }]);
      expect(log).toMatchObject([{ status: "failed", reason: "malformed-input" }]);
    },
  );

  it("answers though the log throws", async () => {
    const log = () => {
      throw new Error("The disk is full");
    };
    expect((await stubbedGateway({ log }).post(shortRequest())).status).toBe(200);
  });

  it.each(["/v1/responses/compact", "/v1/messages/batches", "/v1/threads/t1/messages"])(
    "leaves %s alone",
    async (path) => {
      expect(statusOf(await stubbedGateway().post(longRequest(), path))).toBe("passed");
    },
  );
});

describe("shadow mode", () => {
  it("reports the figures of a real run, and sends the original", async () => {
    const [shadow, real] = [stubbedGateway({ shadow: true }), stubbedGateway()];
    await Promise.all([shadow.post(longRequest()), real.post(longRequest())]);
    const { tokensBefore, tokensAfter } = real.log[0] ?? {};
    expect(shadow.log).toMatchObject([{ status: "shadow", reason: "compacted", tokensBefore, tokensAfter }]);
    expect(shadow.sent).toMatchObject([{ text: JSON.stringify(longRequest()) }]);
  });

  it.each([20_000, 2_000_000])("refuses no body, not even one of %i bytes", async (bytes) => {
    const { post, sent, log } = stubbedGateway({ shadow: true, maxBodyBytes: 10_000 });
    await post(paddedRequest("anthropic", bytes));
    expect(sent[0]?.text === JSON.stringify(paddedRequest("anthropic", bytes))).toBe(true);
    expect(log).toMatchObject([{ status: "failed", reason: "too-large" }]);
  });
});

describe("the retry without thinking", () => {
  const thinking = toRequest("anthropic", generateConversation({ steps: 3, thinking: 1 }));

  it("happens once, and the second refusal is passed on", async () => {
    const { post, sent, log } = stubbedGateway({}, staleThinking);
    expect(await (await post(thinking)).text()).toBe(await staleThinking().text());
    expect(sent.map(({ text }) => text.includes('"thinking"'))).toEqual([true, false]);
    expect(log).toMatchObject([{ retried: true, httpStatus: 400 }]);
  });

  it("doesn't happen for another error, or with no thinking to take out", async () => {
    const other = stubbedGateway({}, () => new Response("thinking.budget_tokens is too small", { status: 400 }));
    const bare = stubbedGateway({}, staleThinking);
    await other.post(thinking);
    expect(await (await bare.post(shortRequest())).text()).toBe(await staleThinking().text());
    expect([other.sent.length, bare.sent.length]).toEqual([1, 1]);
  });
});

describe("keys", () => {
  const own = { apiKey: "real-key", token: "door-token" };

  it.each([
    [PATHS.anthropic, { "x-api-key": "door-token" }, { "x-api-key": "real-key" }],
    [PATHS["openai-chat"], { authorization: "Bearer door-token" }, { authorization: "Bearer real-key" }],
    [PATHS["openai-chat"], { "api-key": "door-token" }, { "api-key": "real-key" }],
    [`${PATHS.gemini}?key=door-token`, {}, { "x-goog-api-key": "real-key" }],
    [
      PATHS.anthropic,
      { "x-context-ledger-token": "door-token", authorization: "Bearer mine" },
      { "x-api-key": "real-key" },
    ],
  ])("trades the token for its own key at %s with %j", async (path, given, expected) => {
    const { post, sent } = stubbedGateway(own);
    await post({}, path, given);
    expect(sent).toMatchObject([{ headers: expected }]);
    expect(JSON.stringify(sent)).not.toMatch(/door-token|mine/);
  });

  it.each(["", "door", "door-tokendoor-token", "door-tokem", "real-key"])(
    "refuses the token '%s' everywhere",
    async (key) => {
      const { post, sent } = stubbedGateway(own);
      for (const path of [PATHS.anthropic, "/v1/files", "/context-ledger/preview", "/context-ledger/fog"]) {
        const response = await post(longRequest(), path, { "x-api-key": key });
        expect([response.status, await response.json()]).toMatchObject([
          401,
          { error: { type: "authentication_error" } },
        ]);
      }
      expect(sent).toEqual([]);
    },
  );

  it("needs no token for its health", async () => {
    expect((await stubbedGateway(own).call("/context-ledger/health")).status).toBe(200);
  });

  it("with a token alone, passes on the client's key and never the token", async () => {
    const { post, sent } = stubbedGateway({ token: "door-token" });
    expect((await post({}, PATHS.anthropic, { "x-api-key": "door-token" })).status).toBe(401);
    await post({}, PATHS.anthropic, { "x-api-key": "mine", "x-context-ledger-token": "door-token" });
    expect(sent).toMatchObject([{ headers: { "x-api-key": "mine" } }]);
    expect(JSON.stringify(sent)).not.toContain("door-token");
  });
});

describe("the fog ledger", () => {
  it("gets a row only from a compaction that a model sees", async () => {
    const rows: unknown[] = [];
    const fogSink = (row: unknown) => rows.push(row);
    const { post } = stubbedGateway({ fogSink });
    await post(shortRequest());
    await post(longRequest(), "/v1/messages/count_tokens");
    await post(longRequest(), "/context-ledger/preview");
    await stubbedGateway({ fogSink, shadow: true }).post(longRequest());
    expect(rows).toEqual([]);
    await post(longRequest());
    expect(rows).toMatchObject([{ compactions: 1 }]);
  });

  it("isn't served by a gateway without a token", async () => {
    const { call } = stubbedGateway({ fogRows: async () => "{}\n" });
    expect((await call("/context-ledger/fog")).status).toBe(401);
  });
});

it("knows a conversation by its opening and the client's id for it, cached or not", async () => {
  const request = longRequest();
  const reworded = { ...request, messages: request.messages.with(0, { role: "user", content: "Other work." }) };
  const bodies = [request, request, { ...request, metadata: { user_id: "a" } }, reworded, request];
  const { post, log } = stubbedGateway();
  for (const body of bodies) await post(body);
  const ids = log.map(({ conversation }) => conversation);
  expect(ids.map((id) => ids.indexOf(id))).toEqual([0, 0, 2, 3, 0]);
});
