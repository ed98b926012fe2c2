import type { Bytes } from "../http/message.ts";
import { parseExactly, writeExactly } from "../transcript/exact-json.ts";

/** A body as it travels. */
export interface Payload {
  readonly bytes: Bytes;
  readonly contentEncoding?: string;
  readonly isRewritten?: boolean;
}

/** The best that a real conversation packs. */
const COMPRESSION_RATIO = 20;

export function likelySizeOf({ bytes, contentEncoding }: Payload): number {
  return bytes.length * (contentEncoding ? COMPRESSION_RATIO : 1);
}

/** Nothing where the bytes aren't JSON. */
export function parseBytes(bytes: Uint8Array): unknown {
  return parseExactly(new TextDecoder().decode(bytes));
}

export function writeBytes(value: unknown): Bytes {
  return new TextEncoder().encode(writeExactly(value));
}
