import { once } from "node:events";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { generateConversation } from "../../test/support/conversation.ts";
import { toRequest } from "../../test/support/requests.ts";

const [OPENING, CLOSING] = ["<opening>", "<closing>"];
const BETWEEN_TURNS = '"},{"role":"assistant","content":"Done."},{"role":"user","content":"';
const BYTES_PER_STEP = 3000;

/** Makes the body of one request. It ends in one short turn for each of the `serials`. */
export type BodyMaker = (conversation: number, serials: readonly number[]) => Buffer[];

/** An Anthropic request of just over `bytes`, with text outside Latin-1, which doubles the size of a string. */
export function conversationOf(bytes: number): BodyMaker {
  const turns = generateConversation({ steps: Math.ceil((2 * bytes) / BYTES_PER_STEP), resultLines: 200 });
  const bodyOf = (length: number): string =>
    JSON.stringify(
      toRequest("anthropic", [
        { role: "user", text: OPENING },
        ...turns.slice(0, length),
        { role: "user", text: CLOSING },
      ]),
    );
  let [short, long] = [0, turns.length];
  while (long - short > 1) {
    const middle = (short + long) >> 1;
    if (Buffer.byteLength(bodyOf(middle)) < bytes) short = middle;
    else long = middle;
  }
  const pieces = bodyOf(long).split(new RegExp(`${OPENING}|${CLOSING}`));
  const [head, history, tail] = pieces.map((piece) => Buffer.from(piece)) as [Buffer, Buffer, Buffer];
  return (conversation, serials) => [
    head,
    Buffer.from(`This is task ${conversation}.`),
    history,
    Buffer.from(serials.map((serial) => `Serial ${serial}.`).join(BETWEEN_TURNS)),
    tail,
  ];
}

const EVENT_INTERVAL_MS = 10;

/** Answers with the serial number at the end of the body, so that a lost or mixed-up request shows. With none, it streams. */
export async function startEcho(): Promise<{ url: string; close(): void }> {
  const server = createServer(async (incoming, outgoing) => {
    const chunks: Buffer[] = await incoming.toArray().catch(() => []);
    const end = String(Buffer.concat(chunks.slice(-2)).subarray(-2000));
    const serial = end.match(/(?<=Serial )\d+/g)?.at(-1);
    outgoing.setHeader("content-type", serial ? "application/json" : "text/event-stream");
    if (serial)
      return void outgoing.end(
        JSON.stringify({ id: serial, content: [], usage: { input_tokens: 1, output_tokens: 1 } }),
      );
    const timer = setInterval(() => outgoing.write('event: ping\ndata: {"type":"ping"}\n\n'), EVENT_INTERVAL_MS);
    outgoing.on("close", () => clearInterval(timer));
  });
  server.keepAliveTimeout = 0;
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, close: () => server.close() };
}

export interface Outcome {
  readonly milliseconds: number;
  readonly echoed: string;
  readonly status?: string;
}

/** Each on a new connection: workerd closes one that has waited five seconds, even with a request just sent on it. */
export async function post(origin: string, pieces: readonly Buffer[]): Promise<Outcome> {
  const started = performance.now();
  const headers = { "content-length": pieces.reduce((sum, { length }) => sum + length, 0) };
  const signal = AbortSignal.timeout(60_000);
  const call = request(`${origin}/v1/messages`, { method: "POST", headers, agent: false, signal });
  for (const piece of pieces) call.write(piece);
  const [response] = await once(call.end(), "response");
  const echoed = /"id":"(\d+)"/.exec(await text(response))?.[1] ?? "";
  return { milliseconds: performance.now() - started, echoed, status: response.headers["x-context-ledger-status"] };
}
