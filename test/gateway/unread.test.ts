import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { describe, it } from "vitest";
import { nodeTransport } from "../../src/gateway/node/transport.ts";
import { longRequest } from "./support/bodies.ts";
import { stubbedGateway } from "./support/stub.ts";
import { startUpstream } from "./support/upstream.ts";

const request = { ...longRequest(), stream: true };
/** Half is for the requests under way, which has room for one. */
const maxMemoryBytes = 3 * JSON.stringify(request).length;

function streamOf(block, delta, stop_reason) {
  const events = [
    { type: "message_start", message: { content: [], usage: { input_tokens: 9 } } },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason }, usage: { output_tokens: 2 } },
    { type: "message_stop" },
  ];
  return events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
}

const WORDS = streamOf({ type: "text", text: "" }, { type: "text_delta", text: "Done." }, "end_turn");
const RECALL = streamOf(
  { type: "tool_use", id: "c", name: "ledger_recall", input: {} },
  { type: "input_json_delta", partial_json: '{"query":"tenant"}' },
  "tool_use",
);

function gatewayThatSays(first) {
  const headers = { "content-type": "text/event-stream" };
  return stubbedGateway({ maxMemoryBytes }, (calls) => new Response(calls === 1 ? first : WORDS, { headers }));
}

describe.concurrent("a stream that its client doesn't read", () => {
  it("gives its room to a request that waits, and still arrives whole", async ({ expect }) => {
    const { post, log } = gatewayThatSays(WORDS);
    const unread = await post(request);
    expect(await (await post(request)).text()).toBe(WORDS);
    expect(await unread.text()).toBe(WORDS);
    await expect.poll(() => log.map(({ broken }) => broken)).toEqual([undefined, undefined]);
  });

  it("then ends in an error that clients try again, where it needed a round of recall", async ({ expect }) => {
    const { post, sent } = gatewayThatSays(RECALL);
    const unread = await post(request);
    expect((await post(request)).status).toBe(200);
    expect(await unread.text()).toMatch(/event: error\n.*overloaded_error.*lay unread/);
    expect(sent).toHaveLength(2);
  });

  it("keeps its recall where it is read again soon", async ({ expect }) => {
    const { post } = gatewayThatSays(RECALL);
    const unread = await post(request);
    const waiting = post(request);
    await new Promise((resolve) => setTimeout(resolve, 200));
    expect(await unread.text()).toContain("Done.");
    expect((await waiting).status).toBe(200);
  });

  it("is not one that waits for the model", async ({ expect }) => {
    const { post } = gatewayThatSays(new ReadableStream());
    const reader = (await post(request)).body.getReader();
    void reader.read();
    expect((await post(request)).status).toBe(503);
    await reader.cancel();
  });
});

it("Node's transport keeps no hold on a body that it has sent", async ({ expect, onTestFinished }) => {
  setFlagsFromString("--expose-gc");
  const collect = runInNewContext("gc");
  const upstream = await startUpstream();
  onTestFinished(() => upstream.close());
  upstream.reset((response) => response.write("The answer goes on"));
  const body = new WeakRef(new Uint8Array(2 ** 20));
  const { signal } = new AbortController();
  const sent = { method: "POST", url: upstream.url, headers: new Map(), signal };
  const answer = await nodeTransport({ ...sent, body: body.deref() });
  await expect.poll(() => collect() ?? body.deref()?.length).toBeUndefined();
  await answer.body.cancel();
});
