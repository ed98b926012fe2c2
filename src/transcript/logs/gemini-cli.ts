import { asArray, asRecord, asString, type JsonRecord } from "../json.ts";
import { checkMessageCount } from "../limits.ts";
import { callPart, readContent } from "../requests/content.ts";
import { readGeminiPart } from "../requests/gemini.ts";
import type { Message, Part, Position } from "../transcript.ts";
import { neutral, resultParts, usageOf } from "./content.ts";
import type { LogFormat, RecordReader } from "./format.ts";
import { saysSomething } from "./history.ts";

const NOTICES = new Set<unknown>(["info", "warning", "error"]);

function readParts(content: unknown): Part[] {
  return readContent(content, readGeminiPart).map(neutral);
}

function readThought({ subject, description }: JsonRecord): Part {
  return { type: "thinking", text: [subject, description].filter(asString).join("\n") };
}

function readOutcome(call: JsonRecord): Part[] {
  const failed = call.status === "error" || call.status === "cancelled";
  const parts = readParts(call.result);
  if (parts.length === 0) return failed ? resultParts(call.id, asString(call.resultDisplay), true) : [];
  // Files that a tool read follow its response as text, which must not pass for a message.
  const texts = parts.flatMap((part) => (part.type === "result" || part.type === "text" ? [part.text] : []));
  const refused = parts.some((part) => part.type === "result" && part.failed);
  return [...resultParts(call.id, texts, failed || refused), ...parts.filter((part) => part.type === "opaque")];
}

function readReply(record: JsonRecord, position: Position): Message[] {
  const calls = asArray(record.toolCalls).map(asRecord);
  const parts = [
    ...asArray(record.thoughts).map(asRecord).map(readThought),
    ...readParts(record.content),
    ...calls.map((call) => neutral(callPart(call.id, call.name, call.args))),
  ];
  return [
    { role: "assistant", parts, position, ...usageOf([asRecord(record.tokens).input], record.model) },
    { role: "tool", parts: calls.flatMap(readOutcome), position },
  ];
}

/** Newer versions write JSON Lines, and a message again, under the same id, each time it grows. */
class GeminiCliReader implements RecordReader {
  readonly #turns: { id: unknown; messages: Message[] }[] = [];
  readonly #indexById = new Map<unknown, number>();

  add(record: JsonRecord, position: Position): boolean {
    if (record.type === "gemini") this.#put(record.id, readReply(record, position));
    else if (record.type === "user")
      this.#put(record.id, [{ role: "user", parts: readParts(record.content), position }]);
    else if (NOTICES.has(record.type)) this.#put(record.id, []);
    else if (record.$rewindTo === undefined) return record.$set !== undefined || record.sessionId !== undefined;
    else {
      const undone = this.#turns.splice(this.#indexById.get(record.$rewindTo) ?? this.#turns.length);
      for (const { id } of undone) this.#indexById.delete(id);
    }
    return true;
  }

  finish(): Message[] {
    return this.#turns.flatMap(({ messages }) => messages.filter(saysSomething));
  }

  #put(id: unknown, messages: Message[]): void {
    const index = this.#indexById.get(id) ?? this.#turns.length;
    this.#turns[index] = { id, messages };
    if (id !== undefined) this.#indexById.set(id, index);
    checkMessageCount(this.#turns.length);
  }
}

export const geminiCli: LogFormat = {
  name: "gemini-cli",
  recognises: ({ type, content, id, timestamp }) =>
    type === "gemini" || (type === "user" && content !== undefined && id !== undefined && timestamp !== undefined),
  createReader: () => new GeminiCliReader(),
};
