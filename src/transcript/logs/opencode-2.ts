import { asArray, asRecord, asString, isRecord, type JsonRecord } from "../json.ts";
import { filePart } from "../requests/media.ts";
import type { Message, Part, Position } from "../transcript.ts";
import { commandParts, readContent, withOrigin } from "./content.ts";
import type { LogFormat, RecordReader } from "./format.ts";
import { History } from "./history.ts";
import { addReply, openCodeUsage } from "./opencode-parts.ts";

const BOOKKEEPING = new Set(["idle", "agent-switched", "model-switched", "location-switched"]);

/** The parts of a message that takes the user's role. */
function readUserParts(record: JsonRecord): Part[] | undefined {
  switch (record.type) {
    case "user": {
      const files = asArray(record.files).map(asRecord);
      return [...readContent(record.text), ...files.map((file) => filePart(file.data ?? file.uri, file.mime))];
    }
    case "synthetic":
    case "system":
    case "skill":
      return withOrigin(readContent(record.text), "injected");
    case "shell": {
      const output = asString(record.output) ?? asRecord(record.output).output;
      return commandParts(asString(record.id) ?? "", record.command, output, record.exit);
    }
    default:
      return undefined;
  }
}

class OpenCode2Reader implements RecordReader {
  readonly #history = new History();

  constructor(session: JsonRecord) {
    this.#history.directory = asString(asRecord(session.location).directory ?? session.directory);
  }

  add(record: JsonRecord, position: Position): boolean {
    this.#history.directory = asString(asRecord(record.location).directory) ?? this.#history.directory;
    const parts = readUserParts(record);
    if (parts !== undefined) this.#history.add({ role: "user", parts, position });
    else if (record.type === "assistant") {
      const usage = openCodeUsage(record.tokens, asRecord(record.model).id);
      addReply(this.#history, asArray(record.content), position, usage);
    } else if (record.type !== "compaction") return BOOKKEEPING.has(asString(record.type) ?? "");
    else if ((record.status ?? "completed") === "completed") {
      const summary = withOrigin(readContent(record.summary), "summary");
      this.#history.add({ role: "user", parts: summary, position, compaction: {} });
    }
    return true;
  }

  finish(): Message[] {
    return this.#history.finish();
  }
}

export const openCode2: LogFormat = {
  name: "opencode",
  recognises: ({ type, text, content, time }) =>
    (type === "user" && typeof text === "string") || (type === "assistant" && Array.isArray(content) && isRecord(time)),
  createReader: (header) => new OpenCode2Reader(asRecord(header.info)),
};
