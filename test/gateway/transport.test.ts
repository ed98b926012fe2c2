import { connect } from "node:net";
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from "vitest";
import { createGateway } from "../../src/gateway/index.ts";
import { Memo } from "../../src/gateway/memo.ts";
import { createNodeGateway } from "../../src/gateway/node/gateway.ts";
import { onNode } from "../../src/gateway/node/schedule.ts";
import { type Listening, listen } from "../../src/node/listen.ts";
import { PATHS, shortRequest } from "./support/bodies.ts";
import { raw, startUpstream } from "./support/upstream.ts";

let upstream: Awaited<ReturnType<typeof startUpstream>>;
let gateway: Listening;
beforeAll(async () => {
  upstream = await startUpstream();
  gateway = await listen(createNodeGateway({ upstream: upstream.url, log: () => undefined }), "127.0.0.1", 0);
});
afterAll(() => Promise.all([upstream.close(), gateway.close()]));

it.each(["DELETE", "OPTIONS"])("frames the body of a %s that comes with no length", async (method) => {
  const headers = { "transfer-encoding": "chunked" };
  const { status } = await raw(gateway.url, "/v1/files", { method, headers, body: "{}" });
  expect([status, String(upstream.last().bytes)]).toEqual([200, "{}"]);
});

it("doesn't announce the body of a GET, which it drops", async () => {
  const headers = { "content-length": "2" };
  const { status } = await raw(gateway.url, "/v1/models", { method: "GET", headers, body: "{}" });
  expect([status, upstream.last().headers["content-length"]]).toEqual([200, undefined]);
}, 5000);

it.each([{}, { "content-length": "2" }])("passes on the bytes of an answer's headers, beside %j", async (framing) => {
  const name = Buffer.from("résumé.txt").toString("latin1");
  upstream.reset((response) => response.writeHead(200, { "x-name": name, ...framing }).end(Buffer.from("{}")));
  expect((await raw(gateway.url, "/v1/files")).headers["x-name"]).toBe(name);
  upstream.reset();
});

it.each([
  ["529 Overloaded", "Overloaded"],
  ["429 \u007f", "Too Many Requests"],
  ["429", "Too Many Requests"],
])("passes on the status %j with the text %j", async (line, text) => {
  upstream.reset(({ socket }) => socket.end(`HTTP/1.1 ${line}\r\nconnection: close\r\n\r\n{}`));
  const body = JSON.stringify(shortRequest());
  const viaFetch = createGateway({ upstream: upstream.url, log: false });
  const answer = await viaFetch.fetch(new Request(gateway.url + PATHS.anthropic, { method: "POST", body }));
  expect([answer.status, answer.statusText]).toEqual([Number.parseInt(line, 10), line.endsWith(text) ? text : ""]);
  expect((await raw(gateway.url, PATHS.anthropic, { method: "POST", body })).statusText).toBe(text);
  upstream.reset();
});

it("gives 502 for an upstream that switches protocols unasked", async () => {
  upstream.reset(({ socket }) => socket.write("HTTP/1.1 101 Switching\r\nconnection: upgrade\r\nupgrade: h2c\r\n\r\n"));
  expect((await raw(gateway.url, "/v1/models")).status).toBe(502);
  upstream.reset();
}, 5000);

it("cancels every pipelined request of a client that leaves", async () => {
  let open = 0;
  upstream.reset((response) => {
    open++;
    response.once("close", () => open--);
  });
  const socket = connect(Number(new URL(gateway.url).port), "127.0.0.1");
  socket.write("GET /v1/models HTTP/1.1\r\nhost: gateway\r\n\r\n".repeat(2));
  await vi.waitFor(() => expect(open).toBe(2), 5000);
  socket.destroy();
  await vi.waitFor(() => expect(open).toBe(0), 5000);
  upstream.reset();
});

it("skips the work for a client that has left before its turn", async () => {
  const prepare = vi.fn(async (job) => job.caller);
  const scheduled = onNode(prepare, new Memo(0), {});
  const leaving = new AbortController();
  const jobOf = (caller: string) => ({ caller, original: { bytes: new Uint8Array(1) } });
  const results = [scheduled(jobOf("first")), scheduled(jobOf("gone"), leaving.signal), scheduled(jobOf("last"))];
  leaving.abort();
  expect((await Promise.allSettled(results)).map(({ value }) => value)).toEqual(["first", undefined, "last"]);
  expect(prepare).toHaveBeenCalledTimes(2);
});

it("doesn't send into a connection that upstream closed during the compaction", async () => {
  const idle = [];
  upstream.reset((response) => idle.push(response.socket) && response.end("{}"));
  function tokenizer(text: string) {
    for (const socket of idle.splice(0)) {
      socket.destroy();
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
    }
    return text.length;
  }
  const slow = await listen(createNodeGateway({ upstream: upstream.url, log: false, tokenizer }), "127.0.0.1", 0);
  onTestFinished(slow.close);
  await raw(slow.url, "/v1/models");
  const [first] = idle;
  const { status } = await raw(slow.url, PATHS.anthropic, { body: JSON.stringify(shortRequest()) });
  expect([first.destroyed, status]).toEqual([true, 200]);
  upstream.reset();
});
