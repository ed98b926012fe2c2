import type { BytesOptions, Options } from "../../../src/index.ts";
import type { Library } from "./caches.ts";

// Every job starts and ends as bytes, as in a gateway. Node's own conversions are used where there are any.

export function parseBody(body: Uint8Array): unknown {
  const text = globalThis.Buffer?.from(body.buffer, body.byteOffset, body.length).toString();
  return JSON.parse(text ?? new TextDecoder().decode(body));
}

export function bodyOf(value: unknown): Uint8Array {
  const text = JSON.stringify(value);
  return globalThis.Buffer?.from(text) ?? new TextEncoder().encode(text);
}

export function jsonAlone(body: Uint8Array): Uint8Array {
  return bodyOf(parseBody(body));
}

export function wholeJob(library: Library, body: Uint8Array, options: BytesOptions): Uint8Array {
  const result = library.compactBytes(body, options);
  if (result.status === "cannot-fit")
    throw new Error("The conversation's last step doesn't fit the benchmark's budget");
  return result.body;
}

export function objectJob(library: Library, body: Uint8Array, options: Options): Uint8Array {
  return bodyOf(library.compact(parseBody(body), options).request);
}
