import { expect, it, vi } from "vitest";
import { longRequest, PATHS } from "./support/bodies.ts";
import { stubbedGateway } from "./support/stub.ts";

const usage = { input_tokens: 900, output_tokens: 1 };

it("logs what a stream had used when its client left", async () => {
  const opening = `data: ${JSON.stringify({ type: "message_start", message: { usage } })}\n\n`;
  const stream = new ReadableStream({ start: (source) => source.enqueue(Buffer.from(opening)) });
  const { call, log } = stubbedGateway(
    {},
    () => new Response(stream, { headers: { "content-type": "text/event-stream" } }),
  );
  const leaving = new AbortController();
  const body = JSON.stringify(longRequest());
  await (await call(PATHS.anthropic, { method: "POST", body, signal: leaving.signal })).body.getReader().read();
  leaving.abort();
  await vi.waitFor(() => expect(log).toMatchObject([{ broken: "hung-up", usage: { inputTokens: 900 } }]));
});

it("logs the cut and the earlier rounds of a whole answer that breaks off", async () => {
  const content = [{ type: "tool_use", id: "c", name: "ledger_recall", input: { query: "tenant" } }];
  const { post, log } = stubbedGateway({}, (calls) =>
    calls === 1
      ? Response.json({ content, usage })
      : new Response(new ReadableStream({ pull: (source) => source.error(new Error("Reset")) })),
  );
  const response = await post(longRequest());
  expect([response.status, (await response.json()).error.message]).toEqual([502, expect.stringContaining("middle")]);
  expect(log).toMatchObject([{ status: "compacted", broken: "broke-off", recalls: 1, usage: { inputTokens: 900 } }]);
});
