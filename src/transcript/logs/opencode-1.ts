import { asArray, asRecord, asString, type JsonRecord } from "../json.ts";
import { filePart } from "../requests/media.ts";
import type { Message, Part, Position } from "../transcript.ts";
import { readContent, withOrigin } from "./content.ts";
import type { LogFormat, RecordReader } from "./format.ts";
import { History } from "./history.ts";
import { addReply, openCodeUsage } from "./opencode-parts.ts";

function readUserPart(part: JsonRecord): Part[] {
  if (part.type === "file") return [filePart(part.url, part.mime)];
  if (part.type === "subtask") return withOrigin(readContent(part.prompt), "injected");
  if (part.type !== "text" || part.ignored === true) return [];
  return part.synthetic === true ? withOrigin(readContent(part.text), "injected") : readContent(part.text);
}

class OpenCode1Reader implements RecordReader {
  readonly #history = new History();
  readonly #lengthBefore = new Map<unknown, number>();
  /** By id too, how many messages that say something come before. */
  readonly #saidBefore = new Map<unknown, number>();
  readonly #revertedFrom: unknown;
  #tailStart: unknown;
  #said = 0;

  constructor(session: JsonRecord) {
    this.#history.directory = asString(session.directory);
    const revert = asRecord(session.revert);
    this.#revertedFrom = revert.partID === undefined ? revert.messageID : undefined;
  }

  add(record: JsonRecord, position: Position): boolean {
    const info = asRecord(record.info);
    const parts = asArray(record.parts).map(asRecord);
    this.#history.directory = asString(asRecord(info.path).cwd) ?? this.#history.directory;
    const { length } = this.#history;
    if (typeof info.id === "string") {
      this.#lengthBefore.set(info.id, length);
      this.#saidBefore.set(info.id, this.#said);
    }

    if (info.role === "user") {
      this.#tailStart = parts.find((part) => part.type === "compaction")?.tail_start_id;
      this.#history.add({ role: "user", parts: parts.flatMap(readUserPart), position });
    } else if (info.role !== "assistant") return false;
    else if (info.summary !== true) addReply(this.#history, parts, position, openCodeUsage(info.tokens, info.modelID));
    else if (info.error === undefined) this.#addSummary(parts, position);
    this.#said += this.#history.countFrom(length);
    return true;
  }

  finish(): Message[] {
    // What the user undid stays in the export until their next prompt.
    this.#history.rewind(this.#lengthBefore.get(this.#revertedFrom) ?? this.#history.length);
    return this.#history.finish();
  }

  #addSummary(parts: readonly JsonRecord[], position: Position): void {
    const summary = parts.flatMap((part) => (part.type === "text" ? readContent(part.text) : []));
    const tailStart = this.#saidBefore.get(this.#tailStart);
    const compaction = tailStart === undefined ? {} : { retainedBefore: this.#said - tailStart };
    this.#history.add({ role: "user", parts: withOrigin(summary, "summary"), position, compaction });
  }
}

export const openCode1: LogFormat = {
  name: "opencode",
  recognises: ({ info, parts }) => Array.isArray(parts) && typeof asRecord(info).role === "string",
  createReader: (header) => new OpenCode1Reader(asRecord(header.info)),
};
