import type { Engine } from "../../bindings/engine.ts";
import { JsonByte, NO_ITEMS } from "../../bindings/js/json.ts";
import { ContextLedgerError } from "../../errors.ts";
import type { Span } from "../../span.ts";
import { parserFor } from "../../transcript/exact-json.ts";
import { LIMITS } from "../../transcript/limits.ts";

/** A value's text, and what is known of it without parsing it again. */
export interface Source {
  readonly bytes: Uint8Array;
  readonly values: number;
  readonly hasLongNumber: boolean;
}

/** An item of an array that has been passed. */
export interface Item extends Span, Omit<Source, "bytes"> {
  readonly value: unknown;
}

/** Starting to parse costs more than a short item does, so many share a start. More bytes would slow the JS engine. */
const READ_AHEAD = 2 ** 16;

export function parseSource({ bytes, hasLongNumber }: Source, engine: Engine): unknown {
  return engine.parseValue(bytes, parserFor(hasLongNumber));
}

export function copyOf({ bytes, values, hasLongNumber }: Source): Source {
  return { bytes: bytes.slice(), values, hasLongNumber };
}

/**
 * Doubles compare eight bytes at a time, exactly: valid JSON has no zero byte, so it never reads as the ±0 that are
 * equal with other bits, and a NaN only falls to the plain loop.
 */
export function compareAsDoubles(known: Uint8Array, given: Uint8Array): number {
  const { length } = known;
  const left = new DataView(known.buffer, known.byteOffset, length);
  const right = new DataView(given.buffer, given.byteOffset, length);
  for (let at = 0; at < length; ) {
    while (at + 8 <= length && left.getFloat64(at, true) === right.getFloat64(at, true)) at += 8;
    for (const end = Math.min(length, at + 8); at < end; at++) if (known[at] !== given[at]) return 1;
  }
  return 0;
}

const compare = globalThis.Buffer?.compare ?? compareAsDoubles;

/** @param known Valid JSON. */
export function isSameJson(known: Uint8Array, given: Uint8Array): boolean {
  return known.length === given.length && compare(known, given) === 0;
}

function isSpace(byte: number | undefined): boolean {
  return byte === 0x20 || byte === 0x0a || byte === 0x0d || byte === 0x09;
}

/**
 * Steps through the two outer levels of a JSON document. It checks their punctuation, and whoever takes a value
 * parses it or has seen its bytes before. So it accepts what `JSON.parse` does.
 */
export class JsonReader {
  at = 0;
  readonly bytes: Uint8Array;
  readonly engine: Engine;
  readonly #mostValues: number;
  #values = 0;
  /** The items that were read ahead, where they start, and how many have been taken. */
  #ahead = NO_ITEMS;
  #aheadStart = -READ_AHEAD;
  #taken = 0;

  constructor(bytes: Uint8Array, engine: Engine, mostValues: number) {
    this.bytes = bytes;
    this.engine = engine;
    this.#mostValues = mostValues;
    if (bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf) this.at = 3;
  }

  /** The next byte that isn't white space. */
  peek(): number | undefined {
    while (isSpace(this.bytes[this.at])) this.at++;
    return this.bytes[this.at];
  }

  expect(byte: number | undefined): void {
    if (this.peek() !== byte) throw this.fault();
    this.at++;
  }

  /** Calls `readItem` at each item of the array or object that opens here. */
  items(readItem: () => void): void {
    const closer = this.peek() === JsonByte.openBrace ? JsonByte.closeBrace : JsonByte.closeBracket;
    this.at++;
    for (let isFirst = true; this.peek() !== closer; isFirst = false) {
      if (!isFirst) this.expect(JsonByte.comma);
      this.peek();
      readItem();
    }
    this.at++;
  }

  isNext(known: Pick<Source, "bytes"> | undefined): boolean {
    return known !== undefined && isSameJson(known.bytes, this.bytes.subarray(this.at, this.at + known.bytes.length));
  }

  /** Passes over the value here, which is known to be `source`. */
  skip({ bytes, values }: Pick<Source, "bytes" | "values">): Span {
    const start = this.at;
    this.#passTo(start + bytes.length, values);
    return { start, end: this.at };
  }

  /** The value here, not yet checked. It is a view of the input. */
  measure(): Source {
    this.peek();
    const { end, depth, values, hasLongNumber } = this.engine.measureValue(this.bytes, this.at);
    if (depth >= LIMITS.nesting)
      throw new ContextLedgerError("limit-exceeded", `The input is nested over the limit of ${LIMITS.nesting} levels`);
    return { bytes: this.bytes.subarray(this.at, this.#beforeSpace(end)), values, hasLongNumber };
  }

  /** Parses the item here, and passes over it. */
  item(): Item {
    const source = this.measure();
    const { start, end } = this.skip(source);
    const value = parseSource(source, this.engine);
    if (value === undefined) throw this.fault(start);
    return { start, end, values: source.values, hasLongNumber: source.hasLongNumber, value };
  }

  /** The same, where all further items of the array will be taken this way too. */
  itemOfMany(): Item {
    const start = this.at;
    const { length } = this.#ahead.extents;
    // Where reading ahead gave nothing, that stretch is read one by one, which also shows which item is at fault.
    const isSpent = length > 0 ? this.#taken === length : start >= this.#aheadStart + READ_AHEAD;
    if (isSpent) {
      this.#ahead = this.engine.readItems(this.bytes.subarray(start, start + READ_AHEAD));
      this.#aheadStart = start;
      this.#taken = 0;
    }
    const extent = this.#ahead.extents[this.#taken];
    if (!extent) return this.item();
    const { end, values, hasLongNumber } = extent;
    this.#passTo(this.#beforeSpace(this.#aheadStart + end), values);
    return { start, end: this.at, values, hasLongNumber, value: this.#ahead.parsed[this.#taken++] };
  }

  #beforeSpace(end: number): number {
    while (end > this.at && isSpace(this.bytes[end - 1])) end--;
    return end;
  }

  #passTo(end: number, values: number): void {
    this.at = end;
    this.#values += 1 + values;
    if (this.#values <= this.#mostValues) return;
    throw new ContextLedgerError("limit-exceeded", `The request is over the limit of ${this.#mostValues} JSON values`);
  }

  fault(at = this.at): ContextLedgerError {
    const place = at >= this.bytes.length ? "it ends too early" : `the fault is at or after byte ${at}`;
    return new ContextLedgerError("malformed-input", `The request is not valid JSON in UTF-8: ${place}`);
  }
}
