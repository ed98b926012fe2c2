import type { Bytes } from "../http/message.ts";
import { parseExactly, writeExactly } from "../transcript/exact-json.ts";

/** A body as it travels. */
export interface Payload {
  readonly bytes: Bytes;
  readonly contentEncoding?: string;
  readonly isRewritten?: boolean;
}

/** Nothing where the bytes aren't JSON. */
export function parseBytes(bytes: Uint8Array): unknown {
  return parseExactly(new TextDecoder().decode(bytes));
}

export function writeBytes(value: unknown): Bytes {
  return new TextEncoder().encode(writeExactly(value));
}
