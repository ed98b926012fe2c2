import { once } from "node:events";
import { createRequire } from "node:module";
import { serve } from "@hono/node-server";
import { Hono, type MiddlewareHandler } from "hono";
import { compress } from "hono/compress";
import { contextStorage, getContext } from "hono/context-storage";
import { cors } from "hono/cors";
import { HTTPException } from "hono/http-exception";
import { mount } from "hono/mount";
import { proxy } from "hono/proxy";
import { afterAll, beforeAll, beforeEach, expect, it, onTestFinished, vi } from "vitest";
import { compactionMiddleware, createGateway } from "../../src/gateway/index.ts";
import { generateConversation } from "../support/conversation.ts";
import type { Reply } from "../support/providers/replies.ts";
import { startMockProvider } from "../support/providers/server.ts";
import { toRequest } from "../support/requests.ts";
import { LIMITS, longRequest, paddedRequest, shortRequest } from "./support/bodies.ts";
import { staleThinking } from "./support/stub.ts";
import { recallCall } from "./support/team.ts";

let provider: Awaited<ReturnType<typeof startMockProvider>>;
const script: Reply[] = [];
beforeAll(async () => {
  provider = await startMockProvider({ reply: () => script.shift() ?? { text: "Done." } });
});
beforeEach(() => void provider.requests.splice(0));
afterAll(() => provider.close());

const compaction = () => compactionMiddleware({ ...LIMITS, maxBodyBytes: 200_000, log: false });
const unsigned = () => toRequest("anthropic", generateConversation({ steps: 3, thinking: 1 }));
const post = (app: Hono, path: string, body: unknown) =>
  app.request(path, { method: "POST", body: typeof body === "string" ? body : JSON.stringify(body) });

function hostApp(...earlier: MiddlewareHandler[]) {
  return new Hono()
    .use(cors(), ...earlier, compaction())
    .get("/status", (context) => context.text("up"))
    .post("/surveys/responses", async (context) => context.json(await context.req.json()))
    .all("/:team/v1/*", (context) => {
      const headers = { ...context.req.header(), "x-api-key": `key-of-${context.req.param("team")}` };
      return proxy(`${provider.url}${context.req.path}`, { raw: context.req.raw, headers });
    });
}

it("hands the compacted request to the host's own proxy", async () => {
  const response = await post(hostApp(), "/red/v1/messages", { ...longRequest(), stream: true });
  expect(await response.text()).toContain("event: message_stop");
  expect(Object.fromEntries(response.headers)).toMatchObject({
    "x-context-ledger-status": "compacted",
    "access-control-allow-origin": "*",
  });
  expect(provider.requests).toMatchObject([
    { problems: [], headers: { "x-api-key": "key-of-red" }, text: expect.stringContaining("<context-ledger") },
  ]);
});

it("answers a recall behind a handler that would compress the answer", async () => {
  script.push({ calls: [recallCall()] });
  const app = new Hono()
    .use(compaction(), compress({ threshold: 0 }))
    .all("/v1/*", ({ req }) => proxy(`${provider.url}${req.path}`, { raw: req.raw }));
  const headers = { "accept-encoding": "gzip" };
  const response = await app.request("/v1/messages", { method: "POST", headers, body: JSON.stringify(longRequest()) });
  expect(await response.text()).toContain("Done.");
  expect(provider.requests).toHaveLength(2);
});

it.each([false, true])("answers a recall through the host's handlers (streaming: %s)", async (stream) => {
  script.push({ calls: [recallCall({ query: "vendor" })] });
  const response = await post(hostApp(), "/red/v1/messages", { ...longRequest(), stream });
  expect([await response.text(), response.headers.get("access-control-allow-origin")]).toEqual([
    expect.stringContaining("Done."),
    "*",
  ]);
  expect(provider.requests).toMatchObject(Array(2).fill({ problems: [], headers: { "x-api-key": "key-of-red" } }));
});

it("answers a streamed recall within the request's own scope", async () => {
  script.push({ calls: [recallCall()] });
  const app = new Hono()
    .use(contextStorage(), compaction())
    .post("*", () => proxy(`${provider.url}/v1/messages`, { raw: getContext().req.raw }));
  expect(await (await post(app, "/v1/messages", { ...longRequest(), stream: true })).text()).toContain("Done.");
});

it("gets the error event of a broken stream out through Hono's server", async () => {
  const logged = vi.spyOn(console, "error").mockImplementation(() => undefined);
  onTestFinished(() => logged.mockRestore());
  let reads = 0;
  const broken = new ReadableStream({
    async pull(source) {
      await new Promise((resolve) => setTimeout(resolve, 10));
      if (++reads > 5) source.error(new Error("Reset"));
      else source.enqueue(new TextEncoder().encode('event: ping\ndata: {"type":"ping"}\n\n'));
    },
  });
  const app = new Hono()
    .use(compaction())
    .post("*", () => new Response(broken, { headers: { "content-type": "text/event-stream" } }));
  const server = serve({ fetch: app.fetch, hostname: "127.0.0.1", port: 0, overrideGlobalObjects: false });
  await once(server, "listening");
  const body = JSON.stringify({ ...longRequest(), stream: true });
  const response = await fetch(`http://127.0.0.1:${server.address().port}/v1/messages`, { method: "POST", body });
  const texts = [];
  const sink = new WritableStream({ write: (chunk) => void texts.push(chunk) });
  await expect(response.body.pipeThrough(new TextDecoderStream()).pipeTo(sink)).rejects.toThrow();
  server.close();
  expect(texts.join("")).toContain("event: error");
});

it("leaves the host's routes as they were", async () => {
  const status = await hostApp().request("/status");
  expect([await status.text(), status.headers.has("x-context-ledger-status")]).toEqual(["up", false]);
  expect(await (await post(hostApp(), "/surveys/responses", { stars: 5 })).json()).toEqual({ stars: 5 });
  expect((await post(hostApp(), "/v2/chat/completions", shortRequest("openai-chat"))).status).toBe(404);
});

it("works after a handler that has read the body, and keeps its bytes", async () => {
  const app = hostApp(async (context, next) => {
    await context.req.json();
    await next();
  });
  const spaced = JSON.stringify(shortRequest(), null, 3);
  await post(app, "/red/v1/messages", spaced);
  await post(app, "/red/v1/messages", longRequest());
  expect(provider.requests).toMatchObject([{ text: spaced }, { text: expect.stringContaining("<context-ledger") }]);
});

it("retries without thinking through the host's handlers", async () => {
  const response = await post(hostApp(), "/red/v1/messages", unsigned());
  expect(await response.json()).toMatchObject({ role: "assistant" });
  expect(response.headers.get("access-control-allow-origin")).toBe("*");
  expect(provider.requests).toMatchObject([{}, { problems: [], headers: { "x-api-key": "key-of-red" } }]);
});

it("keeps the refusal's headers out of the retry's answer", async () => {
  const app = new Hono().use(compaction()).post("/v1/messages", async (context) => {
    return (await context.req.text()).includes("signature") ? staleThinking() : context.text("Done.");
  });
  const response = await post(app, "/v1/messages", unsigned());
  expect([response.status, await response.text(), response.headers.has("x-refusal")]).toEqual([200, "Done.", false]);
});

it("passes on a refusal that it has looked into", async () => {
  const response = await post(hostApp(), "/red/v1/messages", { messages: [{ role: "assistant", content: "Hi" }] });
  expect([response.status, await response.text()]).toEqual([400, expect.stringContaining("first message")]);
});

it("leaves a handler's error to the host", async () => {
  const app = new Hono()
    .use(compaction())
    .post("/v1/messages", () => Promise.reject(new HTTPException(402, { message: "Over quota" })))
    .onError((error, context) => context.text(error.message, 402));
  const response = await post(app, "/v1/messages", longRequest());
  expect([response.status, await response.text()]).toEqual([402, "Over quota"]);
});

function throwingAtSecondCall(first: (request: Request) => Response | Promise<Response>) {
  const log = [];
  let calls = 0;
  const app = new Hono()
    .use(compactionMiddleware({ ...LIMITS, log: (entry) => log.push(entry) }))
    .post("/v1/messages", ({ req }) =>
      calls++ === 0 ? first(req.raw) : Promise.reject(new HTTPException(402, { message: "Over quota" })),
    );
  return { app, log };
}

it.each([
  ["a retry", unsigned, () => staleThinking(), { retriedFor: "thinking" }],
  [
    "a recall",
    longRequest,
    (raw: Request) => {
      script.push({ calls: [recallCall()] });
      return proxy(`${provider.url}/v1/messages`, { raw });
    },
    { status: "compacted", recalls: 1, usage: { inputTokens: expect.any(Number) } },
  ],
])("logs the status and the earlier calls of a handler that throws in %s", async (_name, request, first, report) => {
  const { app, log } = throwingAtSecondCall(first);
  const response = await post(app, "/v1/messages", request());
  expect([response.status, await response.text()]).toEqual([402, "Over quota"]);
  expect(log).toMatchObject([{ httpStatus: 402, ...report }]);
  expect(log[0].reason).toBeUndefined();
});

it("leaves no error on the context once a retry has made up for it", async () => {
  const errors = [];
  const app = new Hono()
    .use(async (context, next) => void errors.push(await next().then(() => context.error)), compaction())
    .post("/v1/messages", async (context) => {
      if ((await context.req.text()).includes("signature")) throw new Error("Refused");
      return context.text("Done.");
    })
    .onError(() => staleThinking());
  expect([await (await post(app, "/v1/messages", unsigned())).text(), errors]).toEqual(["Done.", [undefined]]);
});

it.each([true, false])("logs a client that leaves during its upload (with a signal: %s)", async (signals) => {
  const [log, leaving] = [[], new AbortController()];
  const app = new Hono()
    .use(compactionMiddleware({ log: (entry) => log.push(entry) }))
    .onError((_error, context) => context.text("", 400));
  const body = new ReadableStream({ pull: (source) => source.error(leaving.abort() ?? new Error("Gone")) });
  await app.request("/v1/messages", { method: "POST", body, duplex: "half", signal: signals ? leaving.signal : null });
  expect(log).toMatchObject([{ route: "anthropic", status: "failed", broken: "hung-up", httpStatus: 499 }]);
});

it("gives the host the very error that broke an upload", async () => {
  const app = new Hono().use(compaction()).onError((error, context) => context.text(error.message, 413));
  const body = new ReadableStream({ pull: (source) => source.error(new Error("Over the host's limit")) });
  const response = await app.request("/v1/messages", { method: "POST", body, duplex: "half" });
  expect(await response.text()).toBe("Over the host's limit");
});

it("answers an overflow itself", async () => {
  const response = await post(hostApp(), "/red/v1/messages", paddedRequest("anthropic", 210_000));
  expect([response.status, await response.text()]).toEqual([400, expect.stringContaining("prompt is too long")]);
  expect(provider.requests).toEqual([]);
});

it("mounts a whole gateway under a prefix", async () => {
  const gateway = createGateway({ upstream: provider.url, ...LIMITS, log: false });
  const app = new Hono().all("/claude/*", mount(gateway.fetch));
  const response = await post(app, "/claude/v1/messages", longRequest());
  expect([response.status, response.headers.get("x-context-ledger-status")]).toEqual([200, "compacted"]);
  expect(provider.requests).toMatchObject([{ path: "/v1/messages" }]);
});

it("doesn't call an answer chunked once it has read it whole", async () => {
  const app = new Hono().use(compaction()).all("*", ({ req }) => fetch(provider.url + req.path, req.raw));
  const response = await post(app, "/v1/messages", longRequest());
  expect([response.status, response.headers.get("transfer-encoding")]).toEqual([200, null]);
});

it("answers a recall in an application that has required Hono", async () => {
  const app = new (createRequire(import.meta.url)("hono").Hono)();
  app.use(compaction()).all("*", ({ req }) => fetch(provider.url + req.path, req.raw));
  script.push({ calls: [recallCall()] });
  expect(await (await post(app, "/v1/messages", longRequest())).text()).toContain("Done.");
});
