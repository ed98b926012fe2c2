import { ContextLedgerError } from "../errors.ts";
import { asRecord, isRecord } from "../transcript/json.ts";
import { checkMessageCount } from "../transcript/limits.ts";
import type { Transcript } from "../transcript/transcript.ts";
import { readDocument } from "./document.ts";
import type { JsonSink } from "./json-values.ts";
import { formatOfRecord, RecordLog } from "./records.ts";
import { Warnings } from "./warnings.ts";

/** Gathers JSON values until one shows the log's format, and from then on hands each straight to its reader. */
export class JsonInput implements JsonSink {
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
