import { once } from "node:events";
import { createServer } from "node:http";
import { afterEach, beforeEach, expect, it, onTestFinished, vi } from "vitest";
import { exempting, tunnelTo } from "../../src/gateway/node/proxy.ts";
import { nodeTransport } from "../../src/gateway/node/transport.ts";

beforeEach(() => {
  for (const name of ["http_proxy", "https_proxy", "all_proxy", "no_proxy"])
    for (const spelling of [name, name.toUpperCase()]) vi.stubEnv(spelling, "");
});
afterEach(() => vi.unstubAllEnvs());

async function startProxy(scheme, onConnect) {
  const proxy = createServer().on("connect", onConnect);
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void proxy.close());
  vi.stubEnv("HTTPS_PROXY", `${scheme}127.0.0.1:${proxy.address().port}`);
}

it.each(["http://", ""])(
  "a proxy named as %jhost:port is asked for a tunnel, and never sees the key",
  async (scheme) => {
    const seen = [];
    await startProxy(scheme, ({ url, headers }, socket) => {
      seen.push(url, headers["x-api-key"]);
      socket.end("HTTP/1.1 407 Proxy Authentication Required\r\ncontent-length: 0\r\n\r\n");
    });
    const { status } = await nodeTransport({
      method: "POST",
      url: "https://provider.invalid/v1/messages",
      headers: new Map([["x-api-key", "secret"]]),
      body: new Uint8Array(10),
      signal: new AbortController().signal,
    });
    expect([status, ...seen]).toEqual([407, "provider.invalid:443", undefined]);
  },
);

it.each([
  ["https://llm.corp.invalid", "", true],
  ["https://llm.corp.invalid", "orp.invalid, llm.corp.invalid:8443", true],
  ["https://llm.corp.invalid", "other.invalid, corp.invalid", false],
  ["https://llm.corp.invalid", ".corp.invalid", false],
  ["https://llm.corp.invalid", "*.CORP.invalid:443", false],
  ["https://llm.corp.invalid:8443", "llm.corp.invalid:8443", false],
  ["https://llm.corp.invalid", "*", false],
  ["https://localhost:8443", "", false],
  ["http://llm.corp.invalid", "", false],
])("%s with NO_PROXY=%s goes through the proxy: %s", (url, exempt, isTunnelled) => {
  vi.stubEnv("https_proxy", "http://proxy.invalid:3128");
  vi.stubEnv("NO_PROXY", exempt);
  expect(tunnelTo(url) !== undefined).toBe(isTunnelled);
});

it("a program behind run is told to call the gateway directly, where it has a proxy", () => {
  expect(exempting("127.0.0.1")).toEqual({});
  vi.stubEnv("HTTP_PROXY", "http://proxy.invalid:3128");
  vi.stubEnv("NO_PROXY", "corp.invalid");
  expect(exempting("127.0.0.1")).toEqual({ no_proxy: "corp.invalid,127.0.0.1", NO_PROXY: "corp.invalid,127.0.0.1" });
});

const get = (signal = new AbortController().signal) =>
  nodeTransport({ method: "GET", url: "https://provider.invalid/", headers: new Map(), body: null, signal });

it("a client that leaves doesn't wait for a silent proxy", async () => {
  const leaving = new AbortController();
  await startProxy("", (_request, socket) => {
    onTestFinished(() => void socket.destroy());
    leaving.abort();
  });
  await expect(get(leaving.signal)).rejects.toMatchObject({ name: "AbortError" });
});

it("a proxy that is no URL is named as the cause", async () => {
  vi.stubEnv("HTTPS_PROXY", "http://proxy:port");
  await expect(get()).rejects.toMatchObject({ code: "INVALID_HTTPS_PROXY" });
});
