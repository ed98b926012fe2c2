import { asArray, asRecord, asString, isRecord, type JsonRecord } from "../transcript/json.ts";
import { interimIf } from "../transcript/requests/content.ts";
import type { Message, Part, Position } from "../transcript/transcript.ts";
import { append, type Draft, Drafts } from "./drafts.ts";
import type { LogFormat, RecordReader } from "./harness.ts";
import { carriedPackets, contentText, readContent, usageOf, withOrigin } from "./log-content.ts";

interface Entry {
  readonly text: string;
  draft: Draft;
}

/** Entries that no later record accounts for stay in the history, but aren't tracked forever. */
const MOST_TRACKED = 64;
const BARE_COMMAND = /^\/[\w:-]+$/;
/** Stands before a command that the user ran, such as `/model`, and takes its place in the tree. */
const COMMAND_CAVEAT = /^(?:<local-command-caveat>|Caveat: The messages below)/;
const TASK_NOTICE = /^(?:<task-notification>|\{"task_id":)/;

function queuedParts(text: string): Part[] {
  if (text === "" || BARE_COMMAND.test(text)) return [];
  return [TASK_NOTICE.test(text) ? { type: "text", text, origin: "injected" } : { type: "text", text }];
}

/** A prompt may join several queued messages, or spell a queued slash command as tags. */
function delivers(prompt: string, queued: string): boolean {
  if (queued.startsWith("/") && prompt.includes(`<command-name>${queued.split(" ", 1)[0]}</command-name>`)) return true;
  return `\n${prompt}\n`.includes(`\n${queued.trim()}\n`) || prompt === queued;
}

/**
 * What the user typed while the agent worked. Some versions record it only as queue operations, and others
 * deliver it again as a prompt or an attachment. It enters the history at once, and gives way to any delivery.
 */
class PromptQueue {
  readonly #drafts: Drafts;
  #waiting: Entry[] = [];
  #shown: Entry[] = [];

  constructor(drafts: Drafts) {
    this.#drafts = drafts;
  }

  apply(record: JsonRecord, text: string, position: Position): void {
    const operation = asString(record.operation);
    if (operation === "enqueue") {
      this.#waiting = [...this.#waiting.slice(-MOST_TRACKED), { text, draft: this.#add(text, position) }];
    } else if (operation === "popAll") {
      // Taken back for editing. If it is sent after all, it is queued again.
      this.#waiting = withdraw(this.#waiting, (queued) => text === "" || queued === text);
    } else if (operation === "remove") this.#show(text);
  }

  promptArrived(prompt: string): void {
    this.#waiting = withdraw(this.#waiting, (queued) => delivers(prompt, queued));
    this.#shown = [];
  }

  attachmentArrived(prompt: string): void {
    this.#waiting = withdraw(this.#waiting, (queued) => queued === prompt);
    this.#shown = withdraw(this.#shown, (queued) => queued === prompt);
  }

  /** The agent saw it in mid-turn, so it moves to this point of the history. */
  #show(text: string): void {
    const at = this.#waiting.findIndex((entry) => entry.text === text);
    const [entry] = this.#waiting.splice(Math.max(at, 0), 1);
    if (entry === undefined) return;
    entry.draft.parts = [];
    entry.draft = this.#add(entry.text, entry.draft.position);
    this.#shown = [...this.#shown.slice(-MOST_TRACKED), entry];
  }

  #add(text: string, position: Position): Draft {
    return this.#drafts.add({ role: "user", parts: queuedParts(text), position });
  }
}

/** Takes the matching entries out of the history, and returns the others. */
function withdraw(entries: readonly Entry[], matches: (text: string) => boolean): Entry[] {
  const others: Entry[] = [];
  for (const entry of entries) {
    if (matches(entry.text)) entry.draft.parts = [];
    else others.push(entry);
  }
  return others;
}

const BOOKKEEPING = new Set([
  "agent-color",
  "agent-name",
  "agent-setting",
  "ai-title",
  "atis-latch",
  "attribution-snapshot",
  "call-started",
  "content-replacement",
  "cost-state",
  "custom-title",
  "file-history-delta",
  "file-history-snapshot",
  "last-prompt",
  "mode",
  "permission-mode",
  "pr-link",
  "progress",
  "rate_limit_event",
  "relocated",
  "result",
  "stream_event",
  "summary",
  "tag",
  "tools-used",
  "worktree-state",
]);

const isBookkeeping = (type = ""): boolean => BOOKKEEPING.has(type) || type.startsWith("api-request");

/** First prompts hang from their session: one file may hold several, and each subagent has a root of its own. */
function parentOf({ parentUuid, sessionId, isSidechain }: JsonRecord): string | undefined {
  return parentUuid === null && isSidechain !== true ? `session ${asString(sessionId)}` : asString(parentUuid);
}

/** One conversation, in file order. Following `parentUuid` would lose results: parallel calls fork that tree. */
class Thread {
  readonly drafts = new Drafts();
  readonly #queue = new PromptQueue(this.drafts);
  /** By a prompt's parent, how long the history was before that prompt. */
  readonly #lengthBeforePrompt = new Map<string, number>();
  #reply: { id: unknown; draft: Draft } | undefined;
  #boundary: Draft | undefined;

  add(record: JsonRecord, position: Position): boolean {
    // A reply may be logged once its calls have begun, with the folder that their `cd` led to.
    if (record.type === "user" || this.drafts.directory === undefined)
      this.drafts.directory = asString(record.cwd) ?? this.drafts.directory;
    this.drafts.branch = asString(record.gitBranch) ?? this.drafts.branch;
    if (record.type === "user") this.#addUser(record, position);
    else if (record.type === "assistant") this.#addAssistant(asRecord(record.message), position);
    else if (record.type === "attachment") this.#addAttachment(asRecord(record.attachment), position);
    else if (record.type === "queue-operation") this.#queue.apply(record, contentText(record.content), position);
    else if (record.type !== "system") return isBookkeeping(asString(record.type));
    else if (record.subtype === "compact_boundary") this.#boundary = this.#addBoundary(position);
    return true;
  }

  #addBoundary(position: Position): Draft {
    return this.drafts.add({ role: "user", parts: [], position, compaction: {} });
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
      if (!injected && parts.every((part) => part.type !== "result")) this.#pruneRewind(record);
    } else if (record.isMeta === true && COMMAND_CAVEAT.test(contentText(content))) this.#pruneRewind(record);
    this.drafts.add({ role: "user", parts: injected ? withOrigin(parts, "injected") : parts, position });
  }

  /** A second prompt under one parent replaces the first, and all that came of it. */
  #pruneRewind(prompt: JsonRecord): void {
    const parent = parentOf(prompt);
    if (parent === undefined) return;
    this.drafts.rewind(this.#lengthBeforePrompt.get(parent) ?? this.drafts.length);
    this.#lengthBeforePrompt.set(parent, this.drafts.length);
  }

  #addAssistant(message: JsonRecord, position: Position): void {
    const parts = readContent(message.content);
    if (message.model === "<synthetic>") {
      this.drafts.add({ role: "assistant", parts: withOrigin(parts, "injected"), position });
      return;
    }
    // Each block of a reply has a record of its own, and results may lie between them.
    if (this.#reply === undefined || message.id === undefined || this.#reply.id !== message.id) {
      this.#reply = { id: message.id, draft: this.drafts.add({ role: "assistant", parts: [], position }) };
      this.#boundary = undefined;
    }
    append(this.#reply.draft, interimIf(message.stop_reason === "tool_use", parts));
    const { input_tokens, cache_creation_input_tokens, cache_read_input_tokens } = asRecord(message.usage);
    const counts = [input_tokens, cache_creation_input_tokens, cache_read_input_tokens];
    Object.assign(this.#reply.draft, usageOf(counts, message.model));
  }

  #addAttachment(attachment: JsonRecord, position: Position): void {
    if (attachment.type === "queued_command") {
      const parts = readContent(attachment.prompt);
      const typed = (attachment.commandMode ?? "prompt") === "prompt" && attachment.isMeta !== true;
      this.#queue.attachmentArrived(contentText(attachment.prompt));
      this.drafts.add({ role: "user", parts: typed ? parts : withOrigin(parts, "injected"), position });
    } else if (attachment.type === "hook_additional_context" || attachment.type === "hook_success") {
      const parts = carriedPackets([attachment.content, ...asArray(attachment.content)]);
      if (parts.length > 0) this.drafts.add({ role: "user", parts, position });
    } else if (attachment.type === "edited_text_file") this.drafts.noteChangedFile(asString(attachment.filename));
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
    const main = this.#main.drafts.finish();
    return main.length > 0 ? main : this.#subagent.drafts.finish();
  }
}

export const claudeCodeLog: LogFormat = {
  name: "claude-code",
  recognises: ({ type, message, operation }) =>
    ((type === "user" || type === "assistant") && isRecord(message)) ||
    (type === "queue-operation" && operation !== undefined),
  createReader: () => new ClaudeCodeReader(),
};
