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
