import type { Span } from "../../span.ts";

// Packets live on in users' conversations. Whatever this file has once spelled must stay readable.

export const OPENING_TAG = '<context-ledger v="1">';
export const CLOSING_TAG = "</context-ledger>";

/** The first whole packet in a text. Quotes inside a packet can't spell its tags. */
export function findPacket(text: string): Span | undefined {
  const start = text.indexOf("<context-ledger");
  if (start < 0 || !/^<context-ledger(?: [^<>\n]{0,200})?>\r?\n/.test(text.slice(start, start + 220))) return undefined;
  const close = text.indexOf(CLOSING_TAG, start);
  return close < 0 ? undefined : { start, end: close + CLOSING_TAG.length };
}
