import type { Span } from "../span.ts";
import { type JsonParser, parseJson } from "./json.ts";
import { checkNesting } from "./limits.ts";

/**
 * JSON in which a number that no double can hold keeps its digits. It is read as a string of them, so a packet
 * quotes it correctly, and its holder notes the key under a symbol, which a spread copy of the holder keeps.
 */

const DIGIT_KEYS = Symbol("keys that hold the digits of a number");
type Holder = { [DIGIT_KEYS]?: Set<string> };

/** Every number of up to 15 digits and an exponent under 100 survives a double. Text in a string may match too. */
const MAYBE_INEXACT = /[:,[]\s*-?(?:[\d.]{16}|[\d.]{1,15}[eE][+-]?\d{3})/;

export interface JsonDocument {
  readonly value: unknown;
  /** Writes the value, or another that is made of its parts. */
  write(value: unknown): string;
}

export function readJson(text: string): JsonDocument | undefined {
  const value = parseJson(text);
  if (value === undefined) return undefined;
  const inexact = MAYBE_INEXACT.test(text) ? findInexactNumbers(text) : [];
  if (inexact.length === 0) return { value, write: JSON.stringify };
  // Parsing with a reviver recurses.
  checkNesting(value);
  return { value: readWithDigits(text, inexact), write: writeExactly };
}

export function parseExactly(text: string): unknown {
  return readJson(text)?.value;
}

/** The plain parser is quicker, where it is known to lose nothing. */
export function parserFor(hasLongNumber: boolean): JsonParser {
  return hasLongNumber ? parseExactly : parseJson;
}

/** The text is known to be valid JSON. */
function findInexactNumbers(text: string): Span[] {
  const spans: Span[] = [];
  const token = /"|-?\d[\d.eE+-]*/g;
  for (let match = token.exec(text); match; match = token.exec(text)) {
    const [literal] = match;
    if (literal === '"') token.lastIndex = closingQuote(text, match.index) + 1;
    else if (MAYBE_INEXACT.test(`:${literal}`) && String(Number(literal)) !== literal)
      spans.push({ start: match.index, end: token.lastIndex });
  }
  return spans;
}

function closingQuote(text: string, opening: number): number {
  for (let quote = text.indexOf('"', opening + 1); ; quote = text.indexOf('"', quote + 1)) {
    let backslashes = 0;
    while (text[quote - backslashes - 1] === "\\") backslashes++;
    if (backslashes % 2 === 0) return quote;
  }
}

function readWithDigits(text: string, spans: readonly Span[]): unknown {
  // Random, so that no string in the request can pass for a number.
  const mark = crypto.randomUUID();
  let marked = "";
  let copied = 0;
  for (const { start, end } of spans) {
    marked += `${text.slice(copied, start)}"${mark}${text.slice(start, end)}"`;
    copied = end;
  }

  function unmark(this: Holder, key: string, value: unknown): unknown {
    if (typeof value !== "string" || !value.startsWith(mark)) return value;
    this[DIGIT_KEYS] = (this[DIGIT_KEYS] ?? new Set()).add(key);
    return value.slice(mark.length);
  }
  return JSON.parse(marked + text.slice(copied), unmark);
}

function holdsDigits(value: unknown): boolean {
  return typeof value === "object" && value !== null && (DIGIT_KEYS in value || Object.values(value).some(holdsDigits));
}

export function writeExactly(value: unknown, indent?: number): string {
  if (!holdsDigits(value)) return JSON.stringify(value, null, indent);
  const mark = crypto.randomUUID();
  function addMark(this: Holder, key: string, inner: unknown): unknown {
    return typeof inner === "string" && this[DIGIT_KEYS]?.has(key) ? mark + inner : inner;
  }
  return JSON.stringify(value, addMark, indent).replace(new RegExp(`"${mark}([\\d.eE+-]+)"`, "g"), "$1");
}
