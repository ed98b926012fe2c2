import { type IncomingMessage, request as requestHttp } from "node:http";
import { request as requestHttps } from "node:https";
import { pipeline, Readable, type Transform } from "node:stream";
import { createBrotliDecompress, createGunzip, createInflate } from "node:zlib";
import { toWebStream } from "../../node/web-stream.ts";

const DECODERS = new Map<string, () => Transform>([
  ["gzip", createGunzip],
  ["x-gzip", createGunzip],
  ["deflate", createInflate],
  ["br", createBrotliDecompress],
]);
const STATUSES_WITHOUT_BODY = new Set([204, 205, 304]);

/**
 * As much of `fetch` as the gateway uses. Node's own gives up on an answer after five minutes, which a model can
 * take, adds a browser's headers to a request, and copies its body. `onSent` is called once a body of bytes has left.
 */
export function httpFetch(
  url: string,
  { method, headers, body, signal, onSent }: RequestInit & { onSent?: () => void },
): Promise<Response> {
  return new Promise<IncomingMessage>((resolve, reject) => {
    signal?.throwIfAborted();
    const send = url.startsWith("https:") ? requestHttps : requestHttp;
    const outgoing = send(url, { method, headers: Object.fromEntries(new Headers(headers)) }, resolve);
    const hangUp = (): void => void outgoing.destroy();
    signal?.addEventListener("abort", hangUp);
    outgoing.on("error", reject).on("close", () => signal?.removeEventListener("abort", hangUp));
    if (body instanceof ReadableStream)
      pipeline(Readable.from(body as Iterable<Uint8Array> & ReadableStream), outgoing, ignore);
    else outgoing.end(body ?? undefined, onSent);
  }).then((incoming) => toResponse(incoming, method));
}

/** A failed pipeline destroys its last stream, and that is where the error is heard. */
function ignore(): void {}

function toResponse(incoming: IncomingMessage, method: string | undefined): Response {
  const { statusCode: status = 502, headersDistinct } = incoming;
  const headers = new Headers();
  for (const [name, values = []] of Object.entries(headersDistinct))
    for (const value of values) headers.append(name, value);
  if (method === "HEAD" || STATUSES_WITHOUT_BODY.has(status)) {
    incoming.resume();
    return new Response(null, { status, headers });
  }
  const decoder = DECODERS.get(headers.get("content-encoding")?.toLowerCase() ?? "")?.();
  const source = decoder ? pipeline(incoming, decoder, ignore) : incoming;
  return new Response(
    toWebStream(source, () => source.destroy()),
    { status, headers },
  );
}
