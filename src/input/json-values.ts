import { type JsonParser, parseJson } from "../transcript/json.ts";
import { checkNesting, checkRecordSize } from "../transcript/limits.ts";

export interface JsonSink {
  value(value: unknown, line: number): void;
  /** `cutShort` says that the text ended inside a value. */
  broken(line: number, cutShort: boolean): void;
}

/** Where one record follows another on a line. Inside a string, the quote would be escaped. */
const BETWEEN_RECORDS = /(?<=\})[ \t\r\0]*(?=\{"[\w$])/;
/** Even an empty line takes a slot in an array. */
const LEAST_LINE_COST = 8;

/** Only the place is taken from the parser's message, which quotes the text. Without one, it is the value's start. */
function faultIn(text: string): { line: number; cutShort: boolean } {
  try {
    if (/[}\]]/.test(text)) JSON.parse(text);
  } catch (error) {
    const offset = Number(/ at position (\d+)(?: \(.*\))?$/.exec(String(error))?.[1] ?? 0);
    const cutShort = offset >= text.length || /^SyntaxError: Unexpected end/.test(String(error));
    if (!cutShort) return { line: text.slice(0, offset).split("\n").length - 1, cutShort };
  }
  return { line: 0, cutShort: true };
}

/** Finds the objects and arrays in a run of lines: one a line, several on a line, or one over many lines. */
export class JsonValues {
  readonly #sink: JsonSink;
  readonly #parse: JsonParser;
  /** The lines of the value in progress. */
  #open: string[] = [];
  #openCharacters = 0;
  #firstLine = 0;
  #awaitsValue = false;

  constructor(sink: JsonSink, parse: JsonParser = parseJson) {
    this.#sink = sink;
    this.#parse = parse;
  }

  addLine(text: string, line: number): void {
    const trimmed = text.trim();
    // An object at the margin is a new record, unless it is an item of an array that has one a line.
    if (text.startsWith("{") && !this.#awaitsValue) this.end();
    if (this.#open.length === 0 && (trimmed === "" || this.#takeLine(trimmed, line))) return;
    if (this.#open.push(text) === 1) this.#firstLine = line;
    if (trimmed !== "") this.#awaitsValue = "[,:".includes(trimmed.slice(-1));
    this.#openCharacters += Math.max(text.length + 1, LEAST_LINE_COST);
    checkRecordSize(this.#openCharacters, this.#firstLine);
  }

  end(): void {
    const lines = this.#open;
    [this.#open, this.#openCharacters, this.#awaitsValue] = [[], 0, false];
    const text = lines.join("\n").trim();
    if (text === "" || this.#take(text, this.#firstLine)) return;
    // A half-written record swallows the whole ones after it, and may share its line with one before it.
    const records = lines.flatMap((each, at) =>
      each.startsWith("{") ? this.#recordsOf(each).map((record) => ({ record, at })) : [],
    );
    const whole = records.filter(({ record }) => this.#parse(record) !== undefined);
    const fault = faultIn(text);
    const isLog = whole.length > 0 && !/^[[{]\s*$/.test(lines[0] ?? "");
    this.#sink.broken(this.#firstLine + (isLog ? 0 : fault.line), isLog || fault.cutShort);
    if (isLog) for (const { record, at } of whole) this.#take(record, this.#firstLine + at);
  }

  #recordsOf(line: string): string[] {
    return line.replace(/^\0+/, "").split(BETWEEN_RECORDS);
  }

  #takeLine(text: string, line: number): boolean {
    if (this.#take(text, line)) return true;
    const records = this.#recordsOf(text.replace(/\},$/, "}"));
    return (
      records.every((record) => this.#parse(record) !== undefined) &&
      records.every((record) => this.#take(record, line))
    );
  }

  #take(text: string, line: number): boolean {
    const value = "}]".includes(text.trimEnd().slice(-1)) ? this.#parse(text) : undefined;
    if (value === undefined) return false;
    checkNesting(value, line);
    this.#sink.value(value, line);
    return true;
  }
}
