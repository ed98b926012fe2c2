import { parserFor } from "../../transcript/exact-json.ts";
import type { JsonParser } from "../../transcript/json.ts";
import { DEEPEST_ITEM, EXACT_DIGITS, type Extent, type Items } from "../engine.ts";

export const JsonByte = {
  quote: 0x22,
  comma: 0x2c,
  dot: 0x2e,
  zero: 0x30,
  nine: 0x39,
  colon: 0x3a,
  upperE: 0x45,
  openBracket: 0x5b,
  backslash: 0x5c,
  closeBracket: 0x5d,
  lowerE: 0x65,
  openBrace: 0x7b,
  closeBrace: 0x7d,
} as const;

export const decoder: TextDecoder = new TextDecoder("utf-8", { ignoreBOM: true });

export function parseValue(json: Uint8Array, parse: JsonParser): unknown {
  return parse(decoder.decode(json));
}

function isEscaped(json: Uint8Array, quote: number, start: number): boolean {
  let before = quote - 1;
  while (before >= start && json[before] === JsonByte.backslash) before--;
  return (quote - before) % 2 === 0;
}

export function measureValue(json: Uint8Array, start: number): Extent {
  let [level, depth, values, digits, hasLongNumber] = [0, 0, 0, 0, false];
  for (let at = start; at < json.length; at++) {
    const byte = json[at] as number;
    const isExponent = digits > 0 && (byte === JsonByte.lowerE || byte === JsonByte.upperE);
    if (byte !== JsonByte.quote)
      digits = (byte >= JsonByte.zero && byte <= JsonByte.nine) || byte === JsonByte.dot ? digits + 1 : 0;
    const closes = byte === JsonByte.closeBracket || byte === JsonByte.closeBrace;
    if (byte === JsonByte.quote && !isEscaped(json, at, start)) {
      do at = json.indexOf(JsonByte.quote, at + 1);
      while (at >= 0 && isEscaped(json, at, start));
      if (at < 0) break;
    } else if (level === 0 && (closes || byte === JsonByte.comma || byte === JsonByte.colon)) {
      return { end: at, depth, values, hasLongNumber };
    } else if (closes) level--;
    else if (byte === JsonByte.comma) values++;
    else if (byte === JsonByte.openBracket || byte === JsonByte.openBrace) {
      values++;
      depth = Math.max(depth, ++level);
    } else hasLongNumber ||= isExponent || digits > EXACT_DIGITS;
  }
  return { end: json.length, depth, values, hasLongNumber };
}

export const NO_ITEMS: Items = { extents: [], parsed: [] };

/** @param text The items, with the commas between them. */
export function parseItems(text: string, extents: readonly Extent[]): unknown[] | undefined {
  const parsed = parserFor(extents.some(({ hasLongNumber }) => hasLongNumber))(`[${text}]`) as unknown[] | undefined;
  return parsed?.length === extents.length ? parsed : undefined;
}

export function readItems(json: Uint8Array): Items {
  const extents: Extent[] = [];
  let end = -1;
  do {
    const extent = measureValue(json, end + 1);
    if (extent.end === json.length || extent.depth > DEEPEST_ITEM) break;
    extents.push(extent);
    end = extent.end;
  } while (json[end] === JsonByte.comma);
  const parsed = end > 0 && parseItems(decoder.decode(json.subarray(0, end)), extents);
  return parsed ? { extents, parsed } : NO_ITEMS;
}
