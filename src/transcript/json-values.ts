import { type JsonParser, parseJson } from "./json.ts";
import { closingQuote, firstFaultyLine } from "./json-fault.ts";
import { checkNesting, checkRecordSize } from "./limits.ts";

export interface JsonSink {
  value(value: unknown, line: number): void;
  /** `cutShort` says that the line, or the input, ended inside a value. */
  broken(line: number, cutShort: boolean): void;
}

const QUOTE = 0x22;
/** Even an empty line takes a slot in an array. */
const LEAST_LINE_COST = 8;

const opens = (unit: number): boolean => unit === 0x7b || unit === 0x5b;
const closes = (unit: number): boolean => unit === 0x7d || unit === 0x5d;

/** Finds the objects and arrays in a run of lines: one a line, several on a line, or one over many lines. */
export class JsonValues {
  readonly #sink: JsonSink;
  readonly #parse: JsonParser;
  /** The value in progress, one entry a line, from `#firstLine` on. */
  #open: string[] = [];
  #openCharacters = 0;
  #firstLine = 0;
  #depth = 0;
  /** After a fault, indented lines are the remains of the broken value, and must not pass for whole records. */
  #inRemains = false;

  constructor(sink: JsonSink, parse: JsonParser = parseJson) {
    this.#sink = sink;
    this.#parse = parse;
  }

  addLine(text: string, line: number): void {
    if (this.#depth > 0 && text.startsWith("{") && !this.#awaitsValue(text)) this.#abandon(this.#firstLine, true);
    this.#inRemains &&= !text.startsWith("{");
    if (this.#inRemains) return;
    if (this.#depth > 0 || !this.#takeWhole(text, line)) this.#scan(text, line);
  }

  end(): void {
    if (this.#depth > 0) this.#abandon(this.#firstLine, true);
  }

  #takeWhole(text: string, line: number): boolean {
    const trimmed = text.trim();
    if (trimmed === "") return true;
    return opens(trimmed.charCodeAt(0)) && closes(trimmed.charCodeAt(trimmed.length - 1)) && this.#take(trimmed, line);
  }

  #take(text: string, line: number): boolean {
    const value = this.#parse(text);
    if (value === undefined) return false;
    checkNesting(value, line);
    this.#sink.value(value, line);
    return true;
  }

  /** Tells an array with one item a line from a half-written record that whole ones follow. */
  #awaitsValue(text: string): boolean {
    const before = this.#open.findLast((earlier) => earlier.trim() !== "") ?? text;
    return "[,:".includes(before.trimEnd().slice(-1));
  }

  #scan(text: string, line: number): void {
    let start = 0;
    for (let at = 0; at < text.length; at++) {
      const unit = text.charCodeAt(at);
      if (opens(unit)) {
        if (this.#depth++ === 0) [start, this.#firstLine] = [at, line];
      } else if (this.#depth === 0) {
        if (/[\s,\0]/.test(text.charAt(at))) continue;
        this.#sink.broken(line, false);
        return;
      } else if (unit === QUOTE) {
        at = closingQuote(text, at);
        // A JSON string can't span lines.
        if (at === -1) {
          this.#abandon(line, true);
          return;
        }
      } else if (closes(unit) && --this.#depth === 0) {
        this.#hold(text.slice(start, at + 1));
        if (!this.#take(this.#open.join("\n"), this.#firstLine)) {
          this.#abandon(
            this.#firstLine + (this.#open.length > 1 ? Math.max(0, firstFaultyLine(this.#open)) : 0),
            false,
          );
          return;
        }
        this.#reset();
      }
    }
    if (this.#depth > 0) this.#hold(text.slice(start));
  }

  #hold(text: string): void {
    this.#open.push(text);
    this.#openCharacters += Math.max(text.length + 1, LEAST_LINE_COST);
    checkRecordSize(this.#openCharacters, this.#firstLine);
  }

  /** Gives up the value in progress, and rescues any whole records that it had swallowed. */
  #abandon(faultyLine: number, cutShort: boolean): void {
    this.#sink.broken(faultyLine, cutShort);
    this.#inRemains = this.#open.length > 0;
    for (const [offset, text] of this.#open.entries()) {
      if (offset > 0 && text.startsWith("{")) this.#takeWhole(text.replace(/,\r?$/, ""), this.#firstLine + offset);
    }
    this.#reset();
  }

  #reset(): void {
    this.#open = [];
    this.#openCharacters = 0;
    this.#depth = 0;
  }
}
