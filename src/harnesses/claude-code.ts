import { asArray, asRecord, asString, isRecord, type JsonRecord } from "../transcript/json.ts";
import type { Message, Part, Position } from "../transcript/transcript.ts";
import { append, type Draft, Drafts } from "./drafts.ts";
import type { Envelope, Harness, LogFormat, Marker, RecordReader, StandingKind } from "./harness.ts";
import { carriedPackets, contentText, readContent, usageOf, withOrigin } from "./log-content.ts";

interface Entry {
  readonly text: string;
  draft: Draft;
}

/** Entries that no later record accounts for stay in the history, but aren't tracked forever. */
const MOST_TRACKED = 64;
const BARE_COMMAND = /^\/[\w:-]+$/;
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
  readonly drafts = new Drafts();
  readonly #queue = new PromptQueue(this.drafts);
  /** By a prompt's parent, how long the history was before that prompt. */
  readonly #lengthBeforePrompt = new Map<string, number>();
  #reply: { id: unknown; draft: Draft } | undefined;
  #boundary: Draft | undefined;

  add(record: JsonRecord, position: Position): boolean {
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
      if (!injected && parts.every((part) => part.type !== "result")) this.#pruneRewind(record.parentUuid);
    }
    this.drafts.add({ role: "user", parts: injected ? withOrigin(parts, "injected") : parts, position });
  }

  /** A second prompt under one parent replaces the first, and all that came of it. */
  #pruneRewind(parent: unknown): void {
    if (typeof parent !== "string") return;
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
      this.drafts.add({ role: "user", parts: typed ? parts : withOrigin(parts, "injected"), position });
    } else if (attachment.type === "hook_additional_context" || attachment.type === "hook_success") {
      const parts = carriedPackets([attachment.content, ...asArray(attachment.content)]);
      if (parts.length > 0) this.drafts.add({ role: "user", parts, position });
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
    const main = this.#main.drafts.finish();
    return main.length > 0 ? main : this.#subagent.drafts.finish();
  }
}

const LOG: LogFormat = {
  name: "claude-code",
  recognises: ({ type, message, operation }) =>
    ((type === "user" || type === "assistant") && isRecord(message)) ||
    (type === "queue-operation" && operation !== undefined),
  createReader: () => new ClaudeCodeReader(),
};

const REMINDER = /^system-reminder$/;
const FILE_NAME = /Contents of (.+?)(?: \(.*)?:\r?\n/;

const stands = (opening: RegExp, kind: StandingKind, name?: string | RegExp): Marker => ({
  opening,
  form:
    kind === "instructions" || kind === "memory"
      ? "instructions"
      : kind === "plan" || kind === "skill"
        ? kind
        : "notice",
  standing: { kind, name },
});
const adds = (opening: RegExp, kind: StandingKind): Marker => ({
  opening,
  form: "notice",
  standing: { kind, isDelta: true },
});

/** Older models get each in a reminder of its own. Newer ones get most as bare paragraphs of one system message. */
const MARKERS: readonly Marker[] = [
  { tag: /^command-args$/, form: "typed" },
  { tag: /^command-name$/, form: "command" },
  { tag: /^pasted_content$/, form: "paste" },
  {
    tag: /^teammate-message$/,
    form: "report",
    fields: [{ opening: /^\s{0,8}\{"type":"(?:idle_notification|shutdown_|teammate_terminated)/, form: "notice" }],
  },
  // Only a helper has a result. Of a background command there is a line on how it ended.
  {
    tag: /^task-notification$/,
    form: "report",
    fields: [
      { opening: /<result>/, closing: "</result>", form: "report" },
      { opening: /<event>/, closing: "</event>", form: "event" },
      { opening: /<summary>/, closing: "</summary>", form: "event" },
    ],
  },
  { tag: /^ci-monitor-/, form: "event" },
  { tag: /^(?:command-|local-command-|bash-|create-pr-)/, form: "notice" },
  { tag: /^available-deferred-tools$/, form: "notice", standing: { kind: "tools", name: "deferred" } },
  {
    opening: /^The user sent a new message while you were working:/,
    closing: /\n\s*\n(?:IMPORTANT: After completing|This is how Claude Code surfaces)/,
    form: "typed",
  },
  { opening: /^\[Request interrupted/, form: "interruption" },
  {
    opening: /^This session is being continued from a previous conversation/,
    preamble:
      /^[^.\n]*\.(?: The (?:summary below|conversation is summarized)[^.:\n]*[.:])?(?:\s{1,8}(?:Analysis|Summary):)?/,
    postamble: /\s(?:Please c|C)ontinue the conversation from where (?:we|it) left.{0,400}$/,
    form: "summary",
  },
  { opening: /^Operation stopped by hook:/, form: "notice" },
  {
    opening: /^(?:Caveat: The messages below were generated|\[Image[: ]|Stop hook feedback:|\[SYSTEM NOTIFICATION)/,
    form: "notice",
  },
  {
    opening:
      /^(?:The user hasn't heard from you|The (?:task|TodoWrite) tools? ha|.{1,60} output style is active\.|<total_tokens>)/,
    form: "notice",
  },
  {
    opening: /^(?:Note: .{1,400} was (?:modified|read)|.{1,60} sent a message while you were working:)/,
    tag: REMINDER,
    form: "notice",
  },

  stands(/^(?:Implement the following plan:\s*\n|A plan (?:file )?exists from plan mode)/, "plan"),
  stands(/^Base directory for this skill:/, "skill", /([^/\\\n]+?)[/\\]?\r?$/m),
  stands(/^The following skills were invoked/, "skill"),
  stands(/^(?:Auto-memory is shown below|Contents of .{1,400} \(user's auto-memory)/, "memory", FILE_NAME),
  { ...stands(/^Contents of .{1,400}:\r?\n/, "instructions", FILE_NAME), tag: REMINDER },
  stands(
    /^(?:As you answer the user's questions.*\s+)?(?:# claudeMd|Codebase and user instructions)/,
    "instructions",
    "CLAUDE.md",
  ),
  {
    ...stands(/^Instruction files were re-read/, "instructions"),
    standing: { kind: "instructions", name: "CLAUDE.md", isDelta: true },
  },
  stands(/^# Output Style: /, "instructions", "output style"),
  stands(/^Attribution for git commits/, "instructions", "attribution"),
  {
    opening: /^SessionStart\S{0,20} hook (?:success|additional context): (?![^<]{0,200}<context-ledger)/,
    form: "notice",
    standing: { kind: "instructions", name: /: (.{0,40})/ },
  },
  { opening: /^\S{1,60} hook (?:success|additional context): /, form: "notice" },
  stands(/^As you answer the user's questions/, "environment", "context"),
  stands(/^# Environment\r?\nYou have been invoked/, "environment"),
  adds(/^# Environment update/, "environment"),
  stands(/^You are powered by the model/, "environment", "model"),
  { ...stands(/^(?:Today's date is \d|The date has changed)/, "environment", "date"), tag: REMINDER },
  stands(/^(?:Plan mode is active\. The user|## Exited Plan Mode)/, "environment", "plan mode"),
  stands(/^## (?:Auto Mode Active|Exited Auto Mode)/, "environment", "auto mode"),
  adds(/^The following skills are (?:available|no longer)/, "skills"),
  adds(/^(?:Available agent types|New agent types are|The following agent types are no longer)/, "agents"),
  adds(
    /^(?:(?:The following|\d+) deferred tools? |# MCP Server Instructions|The following MCP servers have disconnected)/,
    "tools",
  ),
];

const ENVELOPES: readonly Envelope[] = [
  // A failed command, a refused call, a background task, then that task's later output.
  { head: /^(?:Error: )?Exit code (?<code>-?\d+)(?:\n|$)/ },
  { head: /^<tool_use_error>/, tail: /<\/tool_use_error>$/ },
  { head: /^(?=Command [^\n]{0,120}?background[^\n]{0,30}? ID: (?<running>[\w-]+))/ },
  {
    head: /^(?:<retrieval_status>\w+<\/retrieval_status>\s*)?<task_id>(?<running>[\w-]+)<\/task_id>\s*(?:<task_type>\w+<\/task_type>\s*)?<status>(?:running|pending)<\/status>\s*(?:<output>)?/,
    tail: /<\/output>$/,
  },
  {
    head: /^(?:<(?:retrieval_status|task_id|task_type)>[\w-]+<\/\w+>\s*){0,3}<status>(?:running|completed|failed|killed)<\/status>\s*(?:<exit_code>(?<code>-?\d+)<\/exit_code>\s*)?(?:<(?:output|stdout|stderr)>)?/,
    tail: /(?:<\/(?:output|stdout|stderr)>\s*)?<timestamp>[^<]*<\/timestamp>$|<\/(?:output|stdout|stderr)>$/,
  },
  { head: /^(?=(?:\w+ launched in background\. Task ID:|Monitor started \(task) (?<running>[\w-]+))/ },
  { head: /^(?=Spawned successfully\.\nagent_id: (?<running>[\w-]+))/ },
  { head: /^(?=Async agent launched[\s\S]{0,800}?\bagentId: (?<running>[\w-]+))/ },
];

/** A longer folder name is cut here, and given a hash. */
const LONGEST_FOLDER_NAME = 200;

export const claudeCode: Harness = {
  title: "Claude Code",
  logFormats: [LOG],
  logFolder: {
    variable: "CLAUDE_CONFIG_DIR",
    root: ".claude",
    inner: "projects",
    fileName: /^(?!agent-)(.+)\.jsonl$/,
    sessionVariable: "CLAUDE_CODE_SESSION_ID",
    isProjectFolder(name, directory): boolean {
      const whole = directory.replace(/[^a-zA-Z0-9]/g, "-");
      return whole.length > LONGEST_FOLDER_NAME
        ? name.startsWith(`${whole.slice(0, LONGEST_FOLDER_NAME)}-`)
        : name === whole;
    },
  },
  markers: MARKERS,
  tools: {
    read: "Read NotebookRead",
    search: "Grep Glob LS WebSearch WebFetch",
    edit: "Edit MultiEdit NotebookEdit",
    write: "Write",
    run: "Bash PowerShell",
    poll: "BashOutput TaskOutput",
    stop: "TaskStop KillShell KillBash",
    todo: "TodoWrite TaskCreate TaskUpdate",
    ask: "AskUserQuestion",
    plan: "ExitPlanMode",
    delegate: "Task Agent SendMessage",
    skill: "Skill SlashCommand",
    ignore: "ToolSearch EnterPlanMode TodoRead TaskList TaskGet TeamCreate TeamDelete",
  },
  standingTools: [{ tool: "ExitPlanMode", opening: /^User has approved (?:your|the) plan/, kind: "plan" }],
  envelopes: ENVELOPES,
  // Only the SDK's sessions give an exit code.
  userShell: {
    command: /^<bash-input>(?<command>.{1,8000}?)<\/bash-input>/ds,
    result:
      /^\s*<bash-stdout>(?<output>.*?)<\/bash-stdout>(?:\s*<bash-stderr>(?<errors>.*?)<\/bash-stderr>)?(?:\s*<bash-exit-code>(?<code>-?\d+)<\/bash-exit-code>)?/ds,
    escapesXml: true,
  },
  jobEndings: [
    /<task-id>(?<handle>[\w-]+)<\/task-id>\s*(?:<(?!status)[\w-]+>[^<]{0,2000}<\/[\w-]+>\s*){0,4}<status>(?!running|pending)(?<status>\w+)/g,
    /"type":"teammate_terminated","message":"(?<handle>[\w-]+) has shut down/g,
    /"message":"Shutdown request sent to (?<handle>[\w-]+)/g,
    /"type":"(?:shutdown_approved|idle_notification)",[^{}]{0,200}?"from":"(?<handle>[\w-]+)"/g,
  ],
  flagsFailure: ["Bash", "PowerShell"],
  keepsDirectory: ["Bash", "PowerShell"],
};
