import { appendHeader, type HeaderMap, linesOf } from "./header-map.ts";
import {
  type Body,
  type Bytes,
  type Chunks,
  type Handler,
  type HttpRequest,
  type HttpResponse,
  reasonPhraseOf,
} from "./message.ts";

// To and from the fetch API.

export type FetchHandler = (request: Request) => Promise<Response>;

/** workerd's reader for a stream of bytes. Its usual one makes a buffer and a promise for every few kilobytes. */
interface DirectReader extends ReadableStreamBYOBReader {
  readAtLeast(length: number, target: Bytes): Promise<ReadableStreamReadResult<Bytes>>;
}

/** A direct read takes what has come once there are so many bytes, so that a slow upload shows its progress. */
const PROGRESS_BYTES = 2 ** 12;

function directReaderOf(stream: ReadableStream<Uint8Array>): DirectReader | undefined {
  if (!("readAtLeast" in (globalThis.ReadableStreamBYOBReader?.prototype ?? {}))) return undefined;
  try {
    return stream.getReader({ mode: "byob" }) as DirectReader;
  } catch {
    // A stream made in JavaScript need not be one of bytes.
    return undefined;
  }
}

class StreamChunks implements Chunks {
  readonly #stream: ReadableStream<Uint8Array>;
  #reader: ReadableStreamDefaultReader<Uint8Array> | undefined;
  #filling: DirectReader | undefined;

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

  async fill(target: Bytes, onProgress?: (bytes: number) => void): Promise<Bytes> {
    this.#filling = directReaderOf(this.#stream);
    if (!this.#filling) return target.subarray(0, 0);
    let { buffer } = target;
    let filled = 0;
    for (let hasEnded = false; !hasEnded && filled < buffer.byteLength; ) {
      const least = Math.min(buffer.byteLength - filled, PROGRESS_BYTES);
      const { value } = await this.#filling.readAtLeast(least, new Uint8Array(buffer, filled));
      if (!value) throw new TypeError("The body broke off");
      // Each read moves the memory to another `ArrayBuffer`.
      buffer = value.buffer;
      filled += value.length;
      hasEnded = value.length < least;
      onProgress?.(value.length);
    }
    this.#filling.releaseLock();
    this.#reader = this.#stream.getReader();
    return new Uint8Array(buffer, 0, filled);
  }

  cancel(): Promise<void> {
    return (this.#reader ?? this.#filling ?? this.#stream).cancel().catch(() => undefined);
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

function fromRequest({ method, url, headers, body, signal }: Request): HttpRequest {
  return { method, url, headers: fromHeaders(headers), body: fromStream(body), signal };
}

export function toRequestInit({ method, headers, body, signal }: HttpRequest): RequestInit & { duplex: "half" } {
  return { method, headers: toHeaders(headers), body: toBodyInit(body), signal, duplex: "half" };
}

export function fromResponse({ status, statusText, headers, body }: Response): HttpResponse {
  return { status, statusText, headers: fromHeaders(headers), body: fromStream(body) };
}

export function toResponse(response: HttpResponse): Response {
  const { status, headers, body } = response;
  return new Response(toBodyInit(body), { status, statusText: reasonPhraseOf(response), headers: toHeaders(headers) });
}

export function fromFetchHandler(fetch: FetchHandler): Handler {
  return async (request) => fromResponse(await fetch(new Request(request.url, toRequestInit(request))));
}

export function toFetchHandler(handle: Handler): FetchHandler {
  return async (request) => toResponse(await handle(fromRequest(request)));
}
