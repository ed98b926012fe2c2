import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { expect, it, onTestFinished } from "vitest";
import { nodeTransport } from "../../src/gateway/node/transport.ts";
import { readerOf } from "../../src/http/message.ts";

const CHUNK = new Uint8Array(2 ** 18);
const CHUNKS = 40;

/** Sends one chunk, and the others as soon as upstream calls `goOn`: before the sender can have read anything. */
async function upload(answer) {
  let goOn: (after?: unknown) => void;
  const answered = new Promise((resolve) => (goOn = resolve));
  const server = createServer((incoming, outgoing) => answer(incoming, outgoing, goOn));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());

  let sent = 0;
  let cancel: (reason?: unknown) => void;
  const cancelled = new Promise((resolve) => (cancel = resolve));
  const body = {
    async read() {
      if (sent++ === 0) return CHUNK.subarray(0, 1);
      await answered;
      return sent <= CHUNKS + 1 ? CHUNK : undefined;
    },
    cancel: async () => cancel(),
  };
  const url = `http://127.0.0.1:${server.address().port}/v1/files`;
  const response = nodeTransport({
    url,
    method: "POST",
    headers: new Map(),
    body,
    signal: new AbortController().signal,
  });
  return { response, cancelled };
}

it("gives the refusal of an upstream that closes during the upload, and stops sending", async () => {
  const { response, cancelled } = await upload(({ socket }, outgoing, goOn) =>
    outgoing.writeHead(413).end("too large", () => goOn(socket.resetAndDestroy())),
  );
  const { status, body } = await response;
  expect([status, new TextDecoder().decode(await readerOf(body).read())]).toEqual([413, "too large"]);
  await cancelled;
});

it("fails where upstream closes during the upload without a word", async () => {
  const { response, cancelled } = await upload(({ socket }, _outgoing, goOn) => goOn(socket.resetAndDestroy()));
  await expect(response).rejects.toMatchObject({ code: expect.stringMatching(/^(ECONNRESET|EPIPE)$/) });
  await cancelled;
});

it("sends all of the body to an upstream that answers first and reads on", async () => {
  let received: Promise<Buffer>;
  const { response } = await upload((incoming, outgoing, goOn) => {
    received = buffer(incoming);
    outgoing.writeHead(202).end(goOn);
  });
  expect((await response).status).toBe(202);
  expect((await received).length).toBe(1 + CHUNKS * CHUNK.length);
});
