import { once } from "node:events";
import { mkdtempSync, readFileSync } from "node:fs";
import { Agent, request, type ServerResponse } from "node:http";
import { connect } from "node:http2";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, beforeEach, expect, it, onTestFinished, vi } from "vitest";
import { folderWith, write } from "../hosts/support.ts";
import { cli } from "../support/cli.ts";
import { installedPackage } from "../support/packed.ts";
import { LIMITS, longRequest, PATHS, paddedRequest, shortRequest } from "./support/bodies.ts";
import { logLines, startServe } from "./support/runtimes.ts";
import { stubbedGateway } from "./support/stub.ts";
import { open, raw, startUpstream } from "./support/upstream.ts";

let upstream: Awaited<ReturnType<typeof startUpstream>>;
beforeAll(async () => {
  upstream = await startUpstream();
});
beforeEach(() => upstream.reset());
afterAll(() => upstream.close());

async function serve(options = {}) {
  const running = await startServe({ upstream: upstream.url, ...LIMITS, ...options });
  onTestFinished(running.stop);
  return running;
}

const long = { body: JSON.stringify(longRequest()) };

it("has no default upstream", async () => {
  expect(await cli("serve")).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("needs --upstream") });
});

it("listens on loopback, and says so in one line when the port is taken", async () => {
  const { hostname, port } = new URL((await serve()).url);
  expect(hostname).toBe("127.0.0.1");
  await expect(serve({ port })).rejects.toThrow(/^context-ledger: [^\n]*the port is in use\n$/);
});

it("takes its key from the environment, and only with a token", async () => {
  await expect(serve({ apiKey: "real-key" })).rejects.toThrow("needs CONTEXT_LEDGER_TOKEN");
  const { url } = await serve({ apiKey: "real-key", token: "door-token" });
  expect((await raw(url, PATHS.anthropic, long)).status).toBe(401);
  await raw(url, PATHS.anthropic, { ...long, headers: { "x-api-key": "door-token" } });
  expect(upstream.seen).toMatchObject([{ headers: { "x-api-key": "real-key" } }]);
});

it("goes on serving when nobody reads its log any more", async () => {
  const { url, child, output } = await serve();
  child.stdout.destroy();
  await raw(url, PATHS.anthropic, long);
  await vi.waitFor(() => expect(output()).toContain("the log can't be written (EPIPE)"), 5000);
  for (const _ of [1, 2]) expect((await raw(url, PATHS.anthropic, long)).status).toBe(200);
});

it("cancels upstream and frees the memory when a client of HTTP/2 drops its connection", async () => {
  const { url } = await serve();
  const waiting = new Promise<ServerResponse>((resolve) => upstream.reset(resolve));
  const session = connect(url);
  session.request({ ":method": "POST", ":path": PATHS.anthropic }).end(long.body);
  const response = await waiting;
  session.destroy();
  await vi.waitFor(async () => {
    expect(response.destroyed).toBe(true);
    expect(String((await raw(url, "/context-ledger/metrics")).bytes)).toContain("in_flight_bytes 0\n");
  }, 5000);
});

it("takes thresholds by model and shadow mode as flags", async () => {
  const { url } = await serve({ shadow: true, models: { "claude-*": { trigger: 900_000 } } });
  expect((await raw(url, PATHS.anthropic, long)).headers).toMatchObject({
    "x-context-ledger-status": "shadow",
    "x-context-ledger-reason": "unchanged",
  });
});

it("takes named upstreams and thresholds by model from its file", async () => {
  const config = join(folderWith(), "context-ledger.json");
  write(config, { upstreams: { claude: `${upstream.url}/named` }, models: { "claude-*": { trigger: 900_000 } } });
  const { headers } = await raw((await serve({ config })).url, `/claude${PATHS.anthropic}`, long);
  expect([headers["x-context-ledger-status"], upstream.last().path]).toEqual(["unchanged", "/named/v1/messages"]);
});

it("gives a large request to another thread, which makes the same of it from cold and from its cache", async () => {
  const request = paddedRequest("anthropic", 2_500_000);
  const { post, sent } = stubbedGateway();
  await post(request);
  const running = await serve();
  for (const _time of [1, 2]) await raw(running.url, PATHS.anthropic, { body: JSON.stringify(request) });
  expect(upstream.seen.map(({ bytes }) => String(bytes))).toEqual([sent[0]?.text, sent[0]?.text]);
  expect(sent[0]?.text).toContain("<context-ledger");
  running.child.kill("SIGTERM");
  expect(await running.exited).toEqual([0, null]);
});

it("still has the original of a large request that the other thread leaves as it is", async () => {
  const body = JSON.stringify(paddedRequest("anthropic", 2_500_000)).slice(0, -1);
  const { headers } = await raw((await serve()).url, PATHS.anthropic, { body });
  expect([headers["x-context-ledger-reason"], String(upstream.last().bytes) === body]).toEqual([
    "malformed-json",
    true,
  ]);
});

it("refuses TRACE, whose answer would hold the gateway's key", async () => {
  const { url } = await serve({ apiKey: "real-key", token: "door-token" });
  const { status } = await raw(url, "/v1/models", { method: "TRACE", headers: { "x-api-key": "door-token" } });
  expect([status, upstream.seen]).toEqual([400, []]);
});

it("names the cause when nothing listens upstream", async () => {
  const gone = await startUpstream();
  const running = await serve({ upstream: gone.url });
  await gone.close();
  const answer = await raw(running.url, PATHS.anthropic, long);
  expect([answer.status, answer.json().error.message]).toEqual([502, expect.stringContaining("ECONNREFUSED")]);
  await vi.waitFor(() => expect(logLines(running)).toMatchObject([{ status: "compacted", broken: "unreachable" }]));
});

it("writes one fog row for a compaction, however many instances see it", async () => {
  const path = join(mkdtempSync(join((await installedPackage()).project, "fog-")), "fog.jsonl");
  const instances = await Promise.all([0, 1].map(() => serve({ "fog-ledger-path": path })));
  for (const { url } of [...instances, ...instances]) await raw(url, PATHS.anthropic, long);
  expect(readFileSync(path, "utf8")).toMatch(/^\{"window_steps":28,"compactions":1,[^\n]*\}\n$/);
});

it("lets a slow client read a whole answer after SIGTERM", async () => {
  const answer = JSON.stringify({ content: [{ type: "text", text: "x".repeat(15_000_000) }] });
  upstream.reset((response) => response.setHeader("content-type", "application/json").end(answer));
  const running = await serve();
  const [response] = await once(request(running.url + PATHS.anthropic, { method: "POST" }).end(long.body), "response");
  running.child.kill("SIGTERM");
  await vi.waitFor(() => expect(running.output()).toContain("stopping"), { timeout: 20_000 });
  expect((await text(response)).length).toBe(answer.length);
  expect(await running.exited).toEqual([0, null]);
});

it("takes no further request on a busy connection after SIGTERM", async () => {
  const arrived = new Promise<ServerResponse>((resolve) => upstream.reset(resolve));
  const running = await serve();
  const agent = new Agent({ keepAlive: true, maxSockets: 1 });
  const ask = () => once(request(`${running.url}/v1/models`, { agent }).end(), "response");
  const first = ask();
  const waiting = await arrived;
  running.child.kill("SIGTERM");
  await vi.waitFor(() => expect(running.output()).toContain("stopping"), { timeout: 20_000 });
  waiting.end("{}");
  const [response] = await first;
  expect([response.headers.connection, await text(response)]).toEqual(["close", "{}"]);
  await expect(ask()).rejects.toThrow("ECONNREFUSED");
  expect(await running.exited).toEqual([0, null]);
});

it("lets a stream finish after SIGTERM, and then exits", async () => {
  let stream: ServerResponse | undefined;
  upstream.reset((response) => {
    stream = response;
    stream.write("start ");
  });
  const running = await serve();
  const [response] = await once(open(running.url, "/v1/events"), "response");
  running.child.kill("SIGTERM");
  await vi.waitFor(() => expect(running.output()).toContain("stopping"), { timeout: 20_000 });
  stream?.end("end");
  expect(await text(response)).toBe("start end");
  expect(await running.exited).toEqual([0, null]);
});

it("sends nothing upstream for a client that left while it waited for room", async () => {
  const running = await serve({ "max-memory-bytes": 2_000_000 });
  const body = JSON.stringify({ ...shortRequest(), padding: " ".repeat(600_000) });
  const waiting = new Promise<ServerResponse>((resolve) => upstream.reset(resolve));
  const first = raw(running.url, PATHS.anthropic, { body });
  const answer = await waiting;
  const leaving = Array.from({ length: 8 }, () =>
    request(running.url + PATHS.anthropic, { method: "POST", agent: false })
      .on("error", () => {})
      .end(body),
  );
  await new Promise((resolve) => setTimeout(resolve, 500));
  for (const each of leaving) each.destroy();
  answer.end("{}");
  await first;
  await vi.waitFor(() => expect(logLines(running)).toHaveLength(9), 10_000);
  expect(upstream.seen).toHaveLength(1);
});
