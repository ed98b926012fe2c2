import { afterAll, beforeAll, expect, it } from "vitest";
import { createNodeGateway } from "../../src/gateway/node/gateway.ts";
import { type Listening, listen } from "../../src/node/listen.ts";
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
