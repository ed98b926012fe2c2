import { type Body, readUpTo } from "./body.ts";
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

export interface Incoming {
  readonly route: Route;
  readonly headers: Headers;
  readonly body: ReadableStream<Uint8Array> | null;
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
  const stripped = isStale ? withoutThinking(payload, ceilingOf(settings.maxBodyBytes)) : undefined;
  if (stripped === undefined) return { response, report };
  return { response: await sendPayload(stripped), report: { ...report, retried: true } };
}

/** In shadow mode nothing is refused: a body that is too large to measure goes on as it came. */
async function readAndPrepare(
  { route, headers, body }: Incoming,
  settings: Settings,
): Promise<Prepared | Answer | { stream: ReadableStream<Uint8Array> }> {
  const refuse = (bytesRead: number): Answer => ({
    response: overflowError(
      route,
      Math.max(bytesRead, Number(headers.get("content-length")) || 0),
      settings.maxBodyBytes,
    ),
    report: { status: "refused", reason: "too-large" },
  });
  const bytes = await readUpTo(body, ceilingOf(settings.maxBodyBytes));
  if ("replay" in bytes) {
    if (settings.shadow) return { stream: bytes.replay() };
    await bytes.discard();
    return refuse(bytes.bytesRead);
  }
  const original = { bytes, contentEncoding: headers.get("content-encoding") };
  const prepared = prepare(original, route, settings);
  if ("payload" in prepared) return prepared;
  return settings.shadow ? { payload: original, report: UNMEASURED } : refuse(prepared.bytesRead);
}
