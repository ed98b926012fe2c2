import { type Body, type Message, readUpTo } from "./body.ts";
import { headersForBody } from "./headers.ts";
import { ceilingOf } from "./headroom.ts";
import type { Payload } from "./open-body.ts";
import { type Prepared, prepare } from "./prepare.ts";
import { overflowError } from "./provider-errors.ts";
import type { Answer, Report } from "./report.ts";
import type { Route } from "./routes.ts";
import type { Settings } from "./settings.ts";
import { inspectRefusal, withoutThinking } from "./stale-thinking.ts";

/** Takes a request on: to the upstream, or to the host application's next handler. */
export type Send = (body: Body, headers: Headers) => Promise<Response>;

export interface Incoming extends Message {
  readonly route: Route;
}

const UNMEASURED: Report = { status: "failed", reason: "too-large" };

/** Reads a conversation, compacts it and sends it on. */
export async function exchange(incoming: Incoming, settings: Settings, send: Send): Promise<Answer> {
  const { route, headers } = incoming;
  const outgoing = await readAndPrepare(incoming, settings);
  if ("response" in outgoing) return outgoing;
  if ("stream" in outgoing) return { response: await send(outgoing.stream, headers), report: UNMEASURED };

  const sendPayload = (payload: Payload): Promise<Response> => send(payload.bytes, headersForBody(headers, payload));
  const { payload, report } = outgoing;
  const first = await sendPayload(payload);
  if (first.status !== 400 || route.format !== "anthropic") return { response: first, report };

  const { response, isStale } = await inspectRefusal(first);
  const stripped = isStale ? await withoutThinking(payload, ceilingOf(settings.maxBodyBytes)) : undefined;
  if (stripped === undefined) return { response, report };
  return { response: await sendPayload(stripped), report: { ...report, retried: true } };
}

/** In shadow mode nothing is refused: a body that is too large to measure goes on as it came. */
async function readAndPrepare(
  incoming: Incoming,
  settings: Settings,
): Promise<Prepared | Answer | { stream: ReadableStream<Uint8Array> }> {
  const { route, headers } = incoming;
  const refuse = (size: number): Answer => ({
    response: overflowError(route, size, settings.maxBodyBytes),
    report: { status: "refused", reason: "too-large" },
  });
  const bytes = await readUpTo(incoming, ceilingOf(settings.maxBodyBytes));
  if ("replay" in bytes) {
    if (settings.shadow) return { stream: bytes.replay() };
    await bytes.discard();
    return refuse(bytes.size);
  }
  const original = { bytes, contentEncoding: headers.get("content-encoding") };
  const prepared = await prepare(original, route, settings);
  if ("payload" in prepared) return prepared;
  return settings.shadow ? { payload: original, report: UNMEASURED } : refuse(prepared.size);
}
