import { asArray, asRecord, asString, isRecord, type JsonRecord } from "../json.ts";
import type { Message, Position } from "../transcript.ts";
import { PromptQueue } from "./claude-code-queue.ts";
import { carriedPackets, contentText, readContent, usageOf, withOrigin } from "./content.ts";
import type { LogFormat, RecordReader } from "./format.ts";
import { append, type Draft, History } from "./history.ts";

const BOOKKEEPING = new Set([
  "agent-color",
  "agent-name",
  "agent-setting",
  "ai-title",
  "atis-latch",
  "attribution-snapshot",
  "content-replacement",
  "cost-state",
  "custom-title",
  "file-history-snapshot",
  "last-prompt",
  "mode",
  "permission-mode",
  "pr-link",
  "progress",
  "rate_limit_event",
  "result",
  "stream_event",
  "summary",
  "tag",
  "tools-used",
  "worktree-state",
]);

const isBookkeeping = (type = ""): boolean => BOOKKEEPING.has(type) || type.startsWith("api-request");

/** One conversation, in file order. Following `parentUuid` would lose results: parallel calls fork that tree. */
class Thread {
  readonly history = new History();
  readonly #queue = new PromptQueue(this.history);
  /** By a prompt's parent, how long the history was before that prompt. */
  readonly #lengthBeforePrompt = new Map<string, number>();
  #reply: { id: unknown; draft: Draft } | undefined;
  #boundary: Draft | undefined;

  add(record: JsonRecord, position: Position): boolean {
    this.history.directory = asString(record.cwd) ?? this.history.directory;
    this.history.branch = asString(record.gitBranch) ?? this.history.branch;
    if (record.type === "user") this.#addUser(record, position);
    else if (record.type === "assistant") this.#addAssistant(asRecord(record.message), position);
    else if (record.type === "attachment") this.#addAttachment(asRecord(record.attachment), position);
    else if (record.type === "queue-operation") this.#queue.apply(record, contentText(record.content), position);
    else if (record.type !== "system") return isBookkeeping(asString(record.type));
    else if (record.subtype === "compact_boundary") this.#boundary = this.#addBoundary(position);
    return true;
  }

  #addBoundary(position: Position): Draft {
    return this.history.add({ role: "user", parts: [], position, compaction: {} });
  }

  #addUser(record: JsonRecord, position: Position): void {
    const { content } = asRecord(record.message);
    const parts = readContent(content);
    if (record.isCompactSummary === true) {
      const boundary = this.#boundary ?? this.#addBoundary(position);
      Object.assign(boundary, { parts: withOrigin(parts, "summary"), position });
      this.#boundary = undefined;
      return;
    }
    const injected =
      record.isMeta === true || record.isSynthetic === true || asRecord(record.origin).kind === "task-notification";
    if (parts.some((part) => part.type === "text") && record.isMeta !== true) {
      this.#reply = undefined;
      this.#queue.promptArrived(contentText(content));
      if (!injected && parts.every((part) => part.type !== "result")) this.#pruneRewind(record.parentUuid);
    }
    this.history.add({ role: "user", parts: injected ? withOrigin(parts, "injected") : parts, position });
  }

  /** A second prompt under one parent replaces the first, and all that came of it. */
  #pruneRewind(parent: unknown): void {
    if (typeof parent !== "string") return;
    this.history.rewind(this.#lengthBeforePrompt.get(parent) ?? this.history.length);
    this.#lengthBeforePrompt.set(parent, this.history.length);
  }

  #addAssistant(message: JsonRecord, position: Position): void {
    const parts = readContent(message.content);
    if (message.model === "<synthetic>") {
      this.history.add({ role: "assistant", parts: withOrigin(parts, "injected"), position });
      return;
    }
    // Each block of a reply has a record of its own, and results may lie between them.
    if (this.#reply === undefined || message.id === undefined || this.#reply.id !== message.id) {
      this.#reply = { id: message.id, draft: this.history.add({ role: "assistant", parts: [], position }) };
      this.#boundary = undefined;
    }
    append(this.#reply.draft, parts);
    const { input_tokens, cache_creation_input_tokens, cache_read_input_tokens } = asRecord(message.usage);
    const counts = [input_tokens, cache_creation_input_tokens, cache_read_input_tokens];
    Object.assign(this.#reply.draft, usageOf(counts, message.model));
  }

  #addAttachment(attachment: JsonRecord, position: Position): void {
    if (attachment.type === "queued_command") {
      const parts = readContent(attachment.prompt);
      const typed = (attachment.commandMode ?? "prompt") === "prompt" && attachment.isMeta !== true;
      this.#queue.attachmentArrived(contentText(attachment.prompt));
      this.history.add({ role: "user", parts: typed ? parts : withOrigin(parts, "injected"), position });
    } else if (attachment.type === "hook_additional_context" || attachment.type === "hook_success") {
      const parts = carriedPackets([attachment.content, ...asArray(attachment.content)]);
      if (parts.length > 0) this.history.add({ role: "user", parts, position });
    }
  }
}

class ClaudeCodeReader implements RecordReader {
  readonly #main = new Thread();
  readonly #subagent = new Thread();
  readonly #seen = new Set<string>();
  #mainHasSpoken = false;

  add(record: JsonRecord, position: Position): boolean {
    // A resumed conversation can write its earlier records again.
    const speaks = isRecord(record.message);
    if (speaks && typeof record.uuid === "string" && typeof record.timestamp === "string") {
      const identity = record.uuid + record.timestamp;
      if (this.#seen.has(identity)) return true;
      this.#seen.add(identity);
    }
    if (record.isSidechain === true || typeof record.parent_tool_use_id === "string") {
      return this.#mainHasSpoken || this.#subagent.add(record, position);
    }
    this.#mainHasSpoken ||= speaks;
    return this.#main.add(record, position);
  }

  finish(): Message[] {
    const main = this.#main.history.finish();
    return main.length > 0 ? main : this.#subagent.history.finish();
  }
}

export const claudeCode: LogFormat = {
  name: "claude-code",
  recognises: ({ type, message, operation }) =>
    ((type === "user" || type === "assistant") && isRecord(message)) ||
    (type === "queue-operation" && operation !== undefined),
  createReader: () => new ClaudeCodeReader(),
};
