import { type Agent, type IncomingMessage, request as requestHttp } from "node:http";
import { request as requestHttps } from "node:https";
import { pipeline, type Transform } from "node:stream";
import { createBrotliDecompress, createGunzip, createInflate } from "node:zlib";
import type { HttpRequest, HttpResponse } from "../../http/message.ts";
import { fromRawHeaders, toOutgoingHeaders } from "../../node/raw-headers.ts";
import { pour, ReadableChunks } from "../../node/streams.ts";
import type { Transport } from "../platform.ts";
import { hearEarlyAnswer } from "./early-answer.ts";
import { tunnelTo } from "./proxy.ts";

const DECODERS = new Map<string, () => Transform>([
  ["gzip", createGunzip],
  ["x-gzip", createGunzip],
  ["deflate", createInflate],
  ["br", createBrotliDecompress],
]);
const STATUSES_WITHOUT_BODY = new Set([204, 205, 304]);

/**
 * Node's `fetch` gives up on an answer after five minutes, which a model can take, adds a browser's headers to a
 * request, and copies its body.
 */
export const nodeTransport: Transport = (request, onSent) =>
  tunnelTo(request.url)?.then((agent) => transmit(request, onSent, agent)) ?? transmit(request, onSent);

function transmit(
  { url, method, headers, body, signal }: HttpRequest,
  onSent?: () => void,
  agent?: Agent,
): Promise<HttpResponse> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const send = url.startsWith("https:") ? requestHttps : requestHttp;
    const outgoing = send(url, { method, agent, headers: toOutgoingHeaders(headers) }, (incoming) =>
      resolve(responseOf(incoming, method)),
    );
    function hangUp(): void {
      outgoing.destroy();
      // One that waits for its tunnel would fail only once that is there.
      reject(signal.reason);
    }
    signal.addEventListener("abort", hangUp);
    outgoing.on("socket", hearEarlyAnswer);
    // Without a listener, a 101 that nobody asked for gives neither an answer nor an error.
    outgoing.on("upgrade", (_incoming, socket) => {
      socket.destroy();
      reject(new Error("The upstream switched protocols"));
    });
    outgoing.on("error", reject).on("close", () => signal.removeEventListener("abort", hangUp));
    // Upstream must be told exactly where the body ends, or it misreads the next request on a shared connection. Node
    // would leave that of a DELETE unframed, and a GET's body is never passed on.
    if (body === null) outgoing.removeHeader("content-length");
    else outgoing.useChunkedEncodingByDefault = true;
    if (body === null || body instanceof Uint8Array) outgoing.end(body ?? undefined, onSent);
    else void pour(body, outgoing);
    // The listeners above would keep it for as long as the answer lasts.
    body = null;
  });
}

/** A failed pipeline destroys its last stream, and that is where the error is heard. */
function ignore(): void {}

function responseOf(incoming: IncomingMessage, method: string): HttpResponse {
  const { statusCode: status = 502, statusMessage: statusText, rawHeaders } = incoming;
  const headers = fromRawHeaders(rawHeaders);
  if (method === "HEAD" || STATUSES_WITHOUT_BODY.has(status)) {
    incoming.resume();
    return { status, statusText, headers, body: null };
  }
  const decoder = DECODERS.get(headers.get("content-encoding")?.toLowerCase() ?? "")?.();
  const source = decoder ? pipeline(incoming, decoder, ignore) : incoming;
  return { status, statusText, headers, body: new ReadableChunks(source, () => source.destroy()) };
}
