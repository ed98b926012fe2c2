import { ContextLedgerError } from "../errors.ts";
import { readDocument } from "./document.ts";
import { asRecord, isRecord } from "./json.ts";
import { type JsonSink, JsonValues } from "./json-values.ts";
import { checkMessageCount, checkRecordSize } from "./limits.ts";
import { formatOfRecord, RecordLog } from "./logs/records.ts";
import { readLabelledText } from "./logs/text.ts";
import type { Transcript } from "./transcript.ts";
import { Warnings } from "./warnings.ts";

/** Gathers JSON values until one shows the log's format, and from then on hands each straight to its reader. */
class JsonInput implements JsonSink {
  readonly #warnings = new Warnings();
  #held: { value: unknown; line: number }[] = [];
  #log: RecordLog | undefined;
  #fault: string | undefined;
  #startedWell = false;

  value(value: unknown, line: number): void {
    this.#startedWell ||= this.#fault === undefined;
    checkMessageCount(this.#held.push({ value, line }));
    const format = this.#log === undefined ? formatOfRecord(value) : undefined;
    if (format !== undefined) this.#log = new RecordLog(format, this.#warnings);
    if (this.#log === undefined) return;
    for (const held of this.#held) this.#log.add(held.value, { line: held.line });
    this.#held = [];
  }

  broken(line: number, cutShort: boolean): void {
    const trouble = cutShort ? "is cut short" : "is not valid";
    this.#fault ??= `The JSON at line ${line} ${trouble}`;
    this.#warnings.add("malformed-record", { line }, `${trouble}${cutShort ? "" : " JSON"}, and was skipped`);
  }

  finish(): Transcript {
    if (this.#log !== undefined) return this.#log.finish();
    const [first, second] = this.#held;
    const holdsMessages = this.#held.some(({ value }) => typeof asRecord(value).role === "string");
    // Messages found after a fault at the very start are the insides of a broken document.
    if (holdsMessages && this.#startedWell) return this.#messageLines();
    if (this.#fault !== undefined) throw new ContextLedgerError("malformed-input", this.#fault);
    const transcript = readDocument(first?.value);
    if (second === undefined) return transcript;
    throw new ContextLedgerError(
      "malformed-input",
      `A second JSON document starts on line ${second.line}; give one conversation at a time`,
    );
  }

  #messageLines(): Transcript {
    const held = this.#held.filter(({ value, line }) => {
      const known = isRecord(value) && (value.role !== undefined || value.type !== undefined);
      if (!known) this.#warnings.unknownRecord({ line });
      return known;
    });
    const transcript = readDocument(held.map(({ value }) => value));
    const messages = transcript.messages.map((message) => ({
      ...message,
      position: { line: held[message.position.index ?? 0]?.line },
    }));
    return { ...transcript, messages, warnings: [...this.#warnings.list(), ...transcript.warnings] };
  }
}

/** `[User]` and `[10:42]` open a pasted conversation, not an array. */
const OPENS_JSON = /^(?:\{|\[\s*(?:[[{\]"]|$))/;

/** Reads text of any known format, in pieces of any size. */
export class LogReader {
  readonly #input = new JsonInput();
  readonly #json = new JsonValues(this.#input);
  #kind: "json" | "prose" | undefined;
  #prose = "";
  #unfinishedLine = "";
  #line = 1;

  write(text: string): void {
    let start = 0;
    for (let end = text.indexOf("\n"); end !== -1 && this.#kind !== "prose"; end = text.indexOf("\n", start)) {
      this.#addLine(this.#unfinishedLine + text.slice(start, end));
      this.#unfinishedLine = "";
      start = end + 1;
    }
    if (this.#kind === "prose") this.#prose += text.slice(start);
    else this.#unfinishedLine += text.slice(start);
    checkRecordSize(this.#prose.length + this.#unfinishedLine.length, this.#line);
  }

  end(): Transcript {
    const transcript = this.#finish();
    if (transcript.messages.length > 0) return transcript;
    throw new ContextLedgerError("empty-input", "The input holds no messages");
  }

  #finish(): Transcript {
    this.#addLine(this.#unfinishedLine);
    this.#unfinishedLine = "";
    if (this.#kind === undefined) throw new ContextLedgerError("empty-input", "The input is empty");
    if (this.#kind === "prose") return this.#readProse();
    this.#json.end();
    return this.#input.finish();
  }

  #addLine(text: string): void {
    if (this.#kind === undefined && text.trim() !== "") {
      this.#kind = OPENS_JSON.test(text.trimStart()) ? "json" : "prose";
      if (this.#kind === "prose") this.#prose = `${text.replace(/^\uFEFF/, "")}\n`;
    }
    if (this.#kind === "prose") return;
    checkRecordSize(text.length, this.#line);
    this.#json.addLine(text, this.#line++);
  }

  #readProse(): Transcript {
    const labelled = readLabelledText(this.#prose, this.#line);
    if (labelled !== undefined) return labelled;

    // The tail of a log, cut by bytes, starts in the middle of a record.
    const firstLineEnd = this.#prose.indexOf("\n");
    if (this.#prose.startsWith('{"', firstLineEnd + 1)) {
      const rest = this.#prose.slice(firstLineEnd + 1);
      this.#input.broken(this.#line++, false);
      [this.#kind, this.#prose] = ["json", ""];
      this.write(rest);
      return this.#finish();
    }
    throw new ContextLedgerError(
      "unrecognised-input",
      `The input is neither JSON nor a conversation with speaker labels such as "User:" (line ${this.#line})`,
    );
  }
}
