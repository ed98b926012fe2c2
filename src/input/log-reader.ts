import { ContextLedgerError } from "../errors.ts";
import type { JsonParser } from "../transcript/json.ts";
import { checkRecordSize } from "../transcript/limits.ts";
import type { Transcript } from "../transcript/transcript.ts";
import { JsonInput } from "./json-input.ts";
import { JsonValues } from "./json-values.ts";
import { readLabelledText } from "./text.ts";

/** `[User]` and `[10:42]` open a pasted conversation, not an array. */
const OPENS_JSON = /^(?:\{|\[\s*(?:[[{\]"]|$))/;

/** Reads text of any known format, in pieces of any size. */
export class LogReader {
  readonly #input = new JsonInput();
  readonly #json: JsonValues;
  #kind: "json" | "prose" | undefined;
  #prose = "";
  #unfinishedLine = "";
  #line = 1;

  constructor(parse?: JsonParser) {
    this.#json = new JsonValues(this.#input, parse);
  }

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

    const rest = this.#prose.slice(this.#prose.indexOf("\n") + 1).trimEnd();
    if (OPENS_JSON.test(rest)) {
      // Either JSON was copied with its Markdown fence, or the tail of a log starts in the middle of a record.
      const isFenced = this.#prose.startsWith("```") && rest.endsWith("\n```");
      if (!isFenced) this.#input.broken(this.#line, false);
      this.#line++;
      [this.#kind, this.#prose] = ["json", ""];
      this.write(isFenced ? rest.slice(0, -"```".length) : rest);
      return this.#finish();
    }
    throw new ContextLedgerError(
      "unrecognised-input",
      `The input is neither JSON nor a conversation with speaker labels such as "User:" (line ${this.#line})`,
    );
  }
}
