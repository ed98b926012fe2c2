import { appendHeader, type HeaderMap, linesOf } from "./header-map.ts";
import type { Body, Bytes, Chunks, Handler, HttpRequest, HttpResponse } from "./message.ts";

// To and from the fetch API.

export type FetchHandler = (request: Request) => Promise<Response>;

class StreamChunks implements Chunks {
  readonly #stream: ReadableStream<Uint8Array>;
  #reader: ReadableStreamDefaultReader<Uint8Array> | undefined;

  constructor(stream: ReadableStream<Uint8Array>) {
    this.#stream = stream;
  }

  /** workerd keeps the length of a stream of its own, and moves it without JavaScript. */
  get unreadStream(): ReadableStream<Uint8Array> | undefined {
    return this.#reader ? undefined : this.#stream;
  }

  async read(): Promise<Uint8Array | undefined> {
    this.#reader ??= this.#stream.getReader();
    return (await this.#reader.read()).value;
  }

  cancel(): Promise<void> {
    return (this.#reader ?? this.#stream).cancel().catch(() => undefined);
  }
}

export function fromStream(stream: ReadableStream<Uint8Array> | null): Chunks | null {
  return stream && new StreamChunks(stream);
}

function toStream(chunks: Chunks): ReadableStream<Uint8Array> {
  let isCancelled = false;
  return new ReadableStream(
    {
      async pull(controller) {
        const chunk = await chunks.read();
        if (isCancelled) return;
        if (chunk) controller.enqueue(chunk);
        else controller.close();
      },
      cancel() {
        isCancelled = true;
        return chunks.cancel();
      },
    },
    { highWaterMark: 0 },
  );
}

function toBodyInit(body: Body | null): Bytes | ReadableStream<Uint8Array> | null {
  if (body === null || body instanceof Uint8Array) return body;
  return (body instanceof StreamChunks && body.unreadStream) || toStream(body);
}

export function fromHeaders(given: Headers): HeaderMap {
  const headers: HeaderMap = new Map();
  for (const [name, value] of given) appendHeader(headers, name, value);
  return headers;
}

function toHeaders(given: HeaderMap): Headers {
  const headers = new Headers();
  for (const [name, value] of given) for (const line of linesOf(value)) headers.append(name, line);
  return headers;
}

export function fromRequest({ method, url, headers, body, signal }: Request): HttpRequest {
  return { method, url, headers: fromHeaders(headers), body: fromStream(body), signal };
}

export function toRequestInit({ method, headers, body, signal }: HttpRequest): RequestInit & { duplex: "half" } {
  return { method, headers: toHeaders(headers), body: toBodyInit(body), signal, duplex: "half" };
}

export function fromResponse({ status, statusText, headers, body }: Response): HttpResponse {
  return { status, statusText, headers: fromHeaders(headers), body: fromStream(body) };
}

export function toResponse({ status, statusText, headers, body }: HttpResponse): Response {
  return new Response(toBodyInit(body), { status, statusText, headers: toHeaders(headers) });
}

export function fromFetchHandler(fetch: FetchHandler): Handler {
  return async (request) => fromResponse(await fetch(new Request(request.url, toRequestInit(request))));
}

export function toFetchHandler(handle: Handler): FetchHandler {
  return async (request) => toResponse(await handle(fromRequest(request)));
}
