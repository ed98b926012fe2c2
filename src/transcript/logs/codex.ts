import { asNumber, asRecord, asString, isRecord, type JsonRecord } from "../json.ts";
import { readResponsesItem } from "../requests/openai-responses.ts";
import type { Message, Part, Position } from "../transcript.ts";
import { neutral, readContent, usageOf, withExitCode, withOrigin } from "./content.ts";
import type { LogFormat, RecordReader } from "./format.ts";
import { append, type Draft, History } from "./history.ts";

/** The earliest logs hold these items bare, after a header line. */
const BARE_ITEM = /^(?:message|reasoning)$|_call$|_call_output$/;
const BOOKKEEPING = new Set<unknown>(["token_usage_record", "world_state"]);
const HEADER_CHARACTERS = 400;
const EXIT_LINE = /^(?:Process exited with code|Exit code:) (-?\d{1,10})\r?$/m;
const EXIT_FIELD = /"metadata": ?\{"exit_code": ?(-?\d{1,10})[^{}]{0,200}\}\}\s*$/;
const FAILURE =
  /^(?:apply_patch verification failed|failed to parse function arguments|[a-z_]{1,40} failed(?::| for )|aborted\b)/;

/** Codex has no error flag. Only its own wrapper counts, not what the command printed inside it. */
function withOutcome(part: Part): Part {
  if (part.type !== "result") return part;
  const [header = ""] = part.text.slice(0, HEADER_CHARACTERS).split(/^Output:/m, 1);
  const exit = part.text.startsWith("{")
    ? EXIT_FIELD.exec(part.text.slice(-HEADER_CHARACTERS))
    : EXIT_LINE.exec(header);
  if (exit !== null) return withExitCode(part, Number(exit[1]));
  return FAILURE.test(header) ? { ...part, failed: true } : part;
}

/** The summariser's reply is logged as if it were the agent's. The summary repeats it, after an opening line. */
function dropSummariserReply(reply: Draft | undefined, summary: string): void {
  const last = reply?.parts.at(-1);
  if (reply?.role !== "assistant" || last?.type !== "text" || !summary.endsWith(`\n${last.text}`)) return;
  do reply.parts.pop();
  while (reply.parts.at(-1)?.type === "thinking");
}

class CodexReader implements RecordReader {
  readonly #history = new History();
  /** For each of the user's turns, how long the history was before it. */
  readonly #turnStarts: number[] = [];
  #lengthBeforeUserMessage = 0;
  #reply: Draft | undefined;
  #replyIsOpen = false;
  #model: unknown;
  #totalTokens: unknown;

  add(record: JsonRecord, position: Position): boolean {
    const payload = asRecord(record.payload);
    if (record.type === "response_item") this.#addItem(payload, position);
    else if (record.type === "event_msg") this.#addEvent(payload);
    else if (record.type === "compacted") this.#addCompaction(payload, position);
    else if (record.type === "session_meta" || record.type === "turn_context") this.#setContext(payload);
    else if (isBareHeader(record)) this.#setContext(record);
    else if (BARE_ITEM.test(asString(record.type) ?? "")) this.#addItem(record, position);
    else return record.record_type === "state" || BOOKKEEPING.has(record.type);
    return true;
  }

  finish(): Message[] {
    return this.#history.finish();
  }

  #setContext(context: JsonRecord): void {
    this.#history.directory = asString(context.cwd) ?? this.#history.directory;
    this.#history.branch = asString(asRecord(context.git).branch) ?? this.#history.branch;
    this.#model = context.model ?? this.#model;
  }

  #addItem(item: JsonRecord, position: Position): void {
    if (item.type === "ghost_snapshot") return;
    const message = readResponsesItem(item);
    const parts = message.parts.map(neutral).map(withOutcome);
    if (message.role === "user") this.#lengthBeforeUserMessage = this.#history.length;
    if (message.role !== "assistant") this.#history.add({ ...message, parts, position });
    else if (this.#reply !== undefined && this.#replyIsOpen) append(this.#reply, parts);
    else this.#reply = this.#history.add({ role: "assistant", parts, position });
    this.#replyIsOpen = message.role === "assistant";
  }

  /** The replacement history repeats earlier turns, and so is left out. */
  #addCompaction(payload: JsonRecord, position: Position): void {
    dropSummariserReply(this.#history.last, asString(payload.message) ?? "");
    const parts = withOrigin(readContent(payload.message), "summary");
    this.#history.add({ role: "user", parts, position, compaction: {} });
    this.#reply = undefined;
  }

  #addEvent(event: JsonRecord): void {
    if (event.type === "token_count") this.#addUsage(asRecord(event.info));
    else if (event.type === "user_message") this.#turnStarts.push(this.#lengthBeforeUserMessage);
    else if (event.type === "thread_rolled_back") {
      const [start] = this.#turnStarts.splice(Math.max(0, this.#turnStarts.length - (asNumber(event.num_turns) ?? 0)));
      this.#history.rewind(start ?? this.#history.length);
      this.#reply = undefined;
    }
  }

  /** A count follows its reply, and is repeated whenever the rate limits change. */
  #addUsage(info: JsonRecord): void {
    const { input_tokens: inputTokens } = asRecord(info.last_token_usage);
    const total = asRecord(info.total_token_usage).total_tokens ?? inputTokens;
    if (inputTokens === undefined || total === this.#totalTokens) return;
    this.#totalTokens = total;
    if (this.#reply !== undefined) Object.assign(this.#reply, usageOf([inputTokens], this.#model));
    this.#reply = undefined;
  }
}

function isBareHeader({ type, id, timestamp, instructions }: JsonRecord): boolean {
  return type === undefined && typeof id === "string" && typeof timestamp === "string" && instructions !== undefined;
}

export const codex: LogFormat = {
  name: "codex",
  recognises: (record) =>
    (isRecord(record.payload) && (record.type === "session_meta" || record.type === "response_item")) ||
    isBareHeader(record),
  createReader: () => new CodexReader(),
};
