import type { Span } from "../../span.ts";

export const PRIVATE_KEY_MARK = "PRIVATE KEY";
/** Longer than any key in use. */
export const PRIVATE_KEY_CHARACTERS = 16_384;

const OPENING = /-----BEGIN [A-Z\d ]{0,24}PRIVATE KEY(?: BLOCK)?-----/g;
/** The `n` of an escaped line break is no part of the key. */
const BASE64 = /(?<!\\)[A-Za-z\d+/=]+/g;
const SHORTEST_LINE = 16;
const LONGEST_GAP = 200;

/** Lines may carry numbers, quotes or diff marks, so the body runs from one stretch of base64 to the last nearby. */
function bodyAfter(text: string, from: number): Span | undefined {
  const reach = text.slice(from, from + PRIVATE_KEY_CHARACTERS);
  const dashes = reach.indexOf("-----");
  const isClosed = reach.startsWith("-----END", dashes);
  let body: Span | undefined;
  for (const { 0: run, index } of (dashes < 0 ? reach : reach.slice(0, dashes)).matchAll(BASE64)) {
    const start = from + index;
    if (start - (body?.end ?? from) > LONGEST_GAP) break;
    const isLastLine = body !== undefined && isClosed && /[A-Za-z=]/.test(run);
    if (run.length >= SHORTEST_LINE || isLastLine) body = { start: body?.start ?? start, end: start + run.length };
  }
  return body;
}

/** The bodies of PEM private keys, whole or cut short. */
export function findPrivateKeys(text: string): Span[] {
  if (!text.includes(PRIVATE_KEY_MARK)) return [];
  return [...text.matchAll(OPENING)].flatMap(({ 0: opening, index }) => bodyAfter(text, index + opening.length) ?? []);
}
