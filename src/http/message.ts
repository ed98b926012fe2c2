import type { HeaderMap } from "./header-map.ts";

// Requests and responses as plain data. On Node, `Request`, `Response` and their streams cost more than the
// compaction of a cached conversation, so they are made only where the fetch API is asked for (web.ts).

export type Bytes = Uint8Array<ArrayBuffer>;

/** A body that is still arriving. It has one reader, who asks for one chunk at a time. */
export interface Chunks {
  /** Nothing at the end. Rejects where the body broke off. */
  read(): Promise<Uint8Array | undefined>;
  /** Before any `read`, a quicker way to the first bytes. Gives the part of `target` that it filled, which may be none. */
  fill?(target: Bytes, onProgress?: (bytes: number) => void): Promise<Bytes>;
  /** Ends a read that is waiting, too. Never rejects. */
  cancel(): Promise<void>;
}

export type Body = Bytes | Chunks;

export interface Message {
  readonly headers: HeaderMap;
  readonly body: Body | null;
}

export interface HttpRequest extends Message {
  readonly method: string;
  /** Whole, and as `URL` spells it. */
  readonly url: string;
  /** Aborted when the client hangs up. */
  readonly signal: AbortSignal;
}

export interface HttpResponse extends Message {
  readonly status: number;
  /** Some SDKs give it as their error's message. */
  readonly statusText?: string;
}

export type Handler = (request: HttpRequest) => Promise<HttpResponse>;

export function isOk({ status }: HttpResponse): boolean {
  return status >= 200 && status < 300;
}

/** A server can send any three digits, but a `Response` can be made only with these. */
export function hasValidStatus({ status }: HttpResponse): boolean {
  return status >= 200 && status < 600;
}

/** Parsers take characters in a status text that writers throw on. */
export function reasonPhraseOf({ statusText = "" }: HttpResponse): string | undefined {
  return /^[ -~]+$/.test(statusText) ? statusText : undefined;
}

export function emptyResponse(status: number): HttpResponse {
  return { status, headers: new Map(), body: null };
}

export function responseWith(body: string | Body | null, headers: Record<string, string>, status = 200): HttpResponse {
  return {
    status,
    headers: new Map(Object.entries(headers)),
    body: typeof body === "string" ? new TextEncoder().encode(body) : body,
  };
}

/** The bytes as one chunk, and then the rest. */
export function chunksOf(bytes: Bytes, rest?: Chunks): Chunks {
  let first = bytes.length > 0 ? bytes : undefined;
  return {
    async read() {
      const chunk = first;
      first = undefined;
      return chunk ?? rest?.read();
    },
    cancel: async () => rest?.cancel(),
  };
}

export function readerOf(body: Body | null): Chunks {
  return body === null || body instanceof Uint8Array ? chunksOf(body ?? new Uint8Array()) : body;
}
