import { setTimeout } from "node:timers/promises";
import { expect, it, onTestFinished, vi } from "vitest";
import { MemoryPool } from "../../src/gateway/memory.ts";
import { AWS } from "../support/providers/aws.ts";
import { longRequest, shortRequest } from "./support/bodies.ts";
import { stubbedGateway } from "./support/stub.ts";

const MEBIBYTE = 2 ** 20;
const PICTURE = JSON.stringify({ type: "picture", data: "A".repeat(3 * MEBIBYTE) });
const ANSWERS = { "application/json": PICTURE, "text/event-stream": `data: ${PICTURE}\n\n` };

/** Its answers have 4 MiB, and it counts how many it has read to their ends. */
function pictureGateway(type) {
  const bytes = new TextEncoder().encode(ANSWERS[type]);
  const upstream = { ended: 0 };
  function answer() {
    let at = 0;
    function pull(controller) {
      controller.enqueue(bytes.subarray(at, at + 2 ** 16));
      at += 2 ** 16;
      if (at < bytes.length) return;
      upstream.ended++;
      controller.close();
    }
    return new Response(new ReadableStream({ pull }), { headers: { "content-type": type } });
  }
  const { post } = stubbedGateway({ maxMemoryBytes: 16 * MEBIBYTE }, answer);
  return { upstream, ask: (request = shortRequest()) => post(request) };
}

it.each(Object.keys(ANSWERS))("large answers of %s take turns, and all arrive whole", async (type) => {
  const { ask, upstream } = pictureGateway(type);
  let letRead = () => {};
  const mayRead = new Promise((resolve) => (letRead = resolve));
  const texts = Array.from({ length: 6 }, async () => {
    const reader = (await ask()).body.getReader();
    const first = type === "text/event-stream" ? reader.read() : undefined;
    await mayRead;
    let length = (await first)?.value.length ?? 0;
    for (let next = await reader.read(); !next.done; next = await reader.read()) length += next.value.length;
    return length;
  });
  await vi.waitFor(() => expect(upstream.ended).toBeGreaterThan(0));
  await setTimeout(300);
  expect(upstream.ended).toBeLessThanOrEqual(2);
  letRead();
  expect(await Promise.all(texts)).toEqual(Array(6).fill(ANSWERS[type].length));
});

it("a stream whose event gets no room ends in an error that says so", async () => {
  const { ask } = pictureGateway("text/event-stream");
  vi.useFakeTimers({ toFake: ["setTimeout"] });
  onTestFinished(() => vi.useRealTimers());
  const firsts = [];
  for (const _request of [1, 2, 3])
    void (await ask()).body
      .getReader()
      .read()
      .then(({ value }) => firsts.push(new TextDecoder().decode(value.subarray(0, 200))));
  while (firsts.length < 3) await vi.advanceTimersByTimeAsync(1000);
  expect(firsts.at(-1)).toContain("too busy to hold");
});

it("a whole answer without room goes on unread, unless it may hold a recall", async () => {
  const { ask } = pictureGateway("application/json");
  vi.useFakeTimers({ toFake: ["setTimeout"] });
  onTestFinished(() => vi.useRealTimers());
  const statuses = [];
  for (const [at, request] of [shortRequest(), shortRequest(), shortRequest(), longRequest()].entries()) {
    void ask(request).then(({ status }) => statuses.push(status));
    while (statuses.length === at) await vi.advanceTimersByTimeAsync(1000);
  }
  expect(statuses).toEqual([200, 200, 200, 502]);
});

it("no room is taken for a client that has left", async () => {
  const pool = new MemoryPool(100);
  await pool.lease(AbortSignal.abort()).cover(50);
  expect(pool.heldBytes).toBe(0);
});

it("a body that is held to be signed takes room", async () => {
  const held = [];
  const { call } = stubbedGateway({ aws: AWS, token: "door" }, async () => {
    held.push(await (await call("/context-ledger/metrics", { headers: { authorization: "Bearer door" } })).text());
    return Response.json({});
  });
  const signature = "Credential=door/20300101/us-east-1/bedrock/aws4_request, SignedHeaders=host, Signature=00";
  const headers = { authorization: `AWS4-HMAC-SHA256 ${signature}` };
  await call("/async-invoke", { method: "POST", headers, body: "x".repeat(50_000) });
  expect(held).toEqual([expect.stringContaining("in_flight_bytes 50000\n")]);
});
