import { type JsonDocument, readJson } from "../transcript/exact-json.ts";
import type { Bytes } from "./body.ts";
import { type DecompressFailure, decompress } from "./decompress.ts";

/** A body as it travels. */
export interface Payload {
  readonly bytes: Bytes;
  readonly contentEncoding: string | null;
  readonly isRewritten?: boolean;
}

export interface OpenBody {
  /** After decompression. */
  readonly size: number;
  /** Absent where the body isn't JSON in UTF-8. */
  readonly document?: JsonDocument;
}

export async function openBody(
  { bytes, contentEncoding }: Payload,
  mostBytes: number,
): Promise<OpenBody | DecompressFailure> {
  const plain = await decompress(bytes, contentEncoding, mostBytes);
  if (typeof plain === "string") return plain;
  try {
    // A lenient decoder would put U+FFFD into what is kept.
    return { size: plain.length, document: readJson(new TextDecoder("utf-8", { fatal: true }).decode(plain)) };
  } catch {
    return { size: plain.length };
  }
}

export function payloadOf(document: JsonDocument, value: unknown): Payload {
  return { bytes: new TextEncoder().encode(document.write(value)), contentEncoding: null, isRewritten: true };
}
