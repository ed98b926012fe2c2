import { asArray, asNumber, asRecord, asString, asText, isRecord, type JsonRecord } from "../transcript/json.ts";
import { readResponsesItem } from "../transcript/requests/openai-responses.ts";
import type { Message, Part, Position } from "../transcript/transcript.ts";
import { isScript } from "./code-mode/script.ts";
import { append, type Draft, Drafts } from "./drafts.ts";
import { type Envelope, type Harness, type LogFormat, type Marker, REMINDER, type RecordReader } from "./harness.ts";
import { firstRecordIn, neutral, readContent, usageOf, withExitCode, withOrigin } from "./log-content.ts";

/** The earliest logs hold these items bare, after a header line. */
const BARE_ITEM = /^(?:message|reasoning)$|_call$|_call_output$/;
const BOOKKEEPING = new Set<unknown>(
  "token_usage_record world_state retained_context inter_agent_communication_metadata".split(" "),
);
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
  readonly #drafts = new Drafts();
  /** For each of the user's turns, how long the history was before it. */
  readonly #turnStarts: number[] = [];
  #lengthBeforeUserMessage = 0;
  #reply: Draft | undefined;
  #replyIsOpen = false;
  #model: unknown;
  #totalTokens: unknown;
  /** When the newest script began, and the exit codes of the commands that it has run, which it need not print. */
  #script: { readonly callId: string; readonly startedMs: number; readonly exitCodes: unknown[] } | undefined;

  add(record: JsonRecord, position: Position): boolean {
    const payload = asRecord(record.payload);
    if (record.type === "response_item") this.#addItem(payload, position, record.timestamp);
    else if (record.type === "event_msg") this.#addEvent(payload);
    else if (record.type === "compacted") this.#addCompaction(payload, position);
    else if (record.type === "session_meta" || record.type === "turn_context") this.#setContext(payload);
    else if (isBareHeader(record)) this.#setContext(record);
    else if (BARE_ITEM.test(asString(record.type) ?? "")) this.#addItem(record, position);
    else return record.record_type === "state" || BOOKKEEPING.has(record.type);
    return true;
  }

  finish(): Message[] {
    return this.#drafts.finish();
  }

  #setContext(context: JsonRecord): void {
    this.#drafts.directory = asString(context.cwd) ?? this.#drafts.directory;
    this.#drafts.branch = asString(asRecord(context.git).branch) ?? this.#drafts.branch;
    this.#model = context.model ?? this.#model;
  }

  #addItem(item: JsonRecord, position: Position, timestamp?: unknown): void {
    if (item.type === "ghost_snapshot") return;
    const message = readResponsesItem(item);
    const parts = message.parts.map((part) => this.#withScriptsCode(withOutcome(neutral(part))));
    const script = parts.find(isScript);
    if (script) this.#script = { callId: script.id, startedMs: Date.parse(asText(timestamp)), exitCodes: [] };
    if (message.role === "user") this.#lengthBeforeUserMessage = this.#drafts.length;
    if (message.role !== "assistant") this.#drafts.add({ ...message, parts, position });
    else if (this.#reply !== undefined && this.#replyIsOpen) append(this.#reply, parts);
    else this.#reply = this.#drafts.add({ role: "assistant", parts, position });
    this.#replyIsOpen = message.role === "assistant";
  }

  #withScriptsCode(part: Part): Part {
    const { callId, exitCodes = [] } = this.#script ?? {};
    const isOfOneCommand = part.type === "result" && part.callId === callId && exitCodes.length === 1;
    return isOfOneCommand ? { ...part, exitCode: asNumber(exitCodes[0]) } : part;
  }

  /** A command that an earlier script left running may end during this one. */
  #addCompleted({ item, started_at_ms: startedMs }: JsonRecord): void {
    const { type, exit_code: exitCode } = asRecord(item);
    if (type === "CommandExecution" && this.#script && Number(startedMs) >= this.#script.startedMs)
      this.#script.exitCodes.push(exitCode);
  }

  /** The replacement history repeats earlier turns, and so is left out. */
  #addCompaction(payload: JsonRecord, position: Position): void {
    dropSummariserReply(this.#drafts.last, asString(payload.message) ?? "");
    const parts = withOrigin(readContent(payload.message), "summary");
    this.#drafts.add({ role: "user", parts, position, compaction: {} });
    this.#reply = undefined;
  }

  #addEvent(event: JsonRecord): void {
    if (event.type === "token_count") this.#addUsage(asRecord(event.info));
    else if (event.type === "item_completed") this.#addCompleted(event);
    else if (event.type === "user_message") this.#turnStarts.push(this.#lengthBeforeUserMessage);
    else if (event.type === "thread_rolled_back") {
      const [start] = this.#turnStarts.splice(Math.max(0, this.#turnStarts.length - (asNumber(event.num_turns) ?? 0)));
      this.#drafts.rewind(start ?? this.#drafts.length);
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

const LOG: LogFormat = {
  name: "codex",
  recognises: (record) =>
    (isRecord(record.payload) && (record.type === "session_meta" || record.type === "response_item")) ||
    isBareHeader(record),
  createReader: () => new CodexReader(),
};

/** What the agent tells or asks the user without stopping. An answer comes as an ordinary message. */
export function remarksIn(tool: string, { message, questions }: JsonRecord): unknown[] {
  if (tool === "send_message_to_user_async") return [message];
  return tool === "request_user_input_async" ? asArray(questions).map((question) => asRecord(question).title) : [];
}

/** The log that the one which opens with this record goes on from, and how much of it. */
export function historyBaseIn(first: unknown): { readonly id: string; readonly bytes: number } | undefined {
  const { thread_id: id, end_byte_offset: bytes } = asRecord(asRecord(asRecord(first).payload).history_base);
  return typeof id === "string" && id !== "" && Number.isSafeInteger(bytes) && Number(bytes) > 0
    ? { id, bytes: Number(bytes) }
    : undefined;
}

const TAG_NAME = /^<([\w-]+)/;

const MARKERS: readonly Marker[] = [
  { tag: /^turn_aborted$/, form: "interruption" },
  {
    tag: /^subagent_notification$/,
    form: "report",
    fields: [{ opening: /"completed": ?"/, closing: '"', form: "report" }],
  },
  {
    opening: /^Message Type: (?:FINAL_ANSWER|MESSAGE(?=\nTask name: \/root\n))\nTask name: .*\nSender: /,
    preamble: /^(?:.*\n){3}Payload:/,
    form: "report",
  },
  {
    tag: /^codex_internal_context$/,
    form: "notice",
    fields: [{ opening: /^\s*User set the goal: "/, closing: '"', form: "typed" }],
  },
  { tag: REMINDER, opening: /^(?:You are Codex, |<command_sessions>)/, form: "notice" },
  {
    tag: REMINDER,
    opening: /^<tools>\n.{0,20}[Dd]eferred tool namespaces/,
    form: "notice",
    standing: { kind: "tools", name: "namespaces", isDelta: true },
  },
  { tag: /^(?:user_shell_\w+|user_action|image)$/, form: "notice" },
  { opening: /^Another language model started to solve this problem/, preamble: /^[^:\n]*:(?=\n)/, form: "summary" },
  { opening: /^Approved command prefix saved:/, form: "notice" },
  { opening: /^# (?:Files mentioned by the user|Context from my IDE setup)|^<\/image>$/, form: "notice" },
  {
    opening: /^(?:PLEASE IMPLEMENT THIS PLAN:|A previous agent produced the plan below)/,
    form: "plan",
    standing: { kind: "plan" },
  },
  { tag: /^skill$/, form: "skill", standing: { kind: "skill", name: /name(?:>|=")([^<"\n]+)/ } },
  {
    opening: /^# (?:AGENTS|CLAUDE|GEMINI)\.md instructions/,
    form: "instructions",
    standing: { kind: "instructions", name: /^# (.+)/ },
  },
  {
    tag: /^(?:INSTRUCTIONS|user_instructions)$/,
    form: "instructions",
    standing: { kind: "instructions", name: TAG_NAME },
  },
  // A later one gives only the fields that changed.
  { tag: /^environment_context$/, form: "notice", standing: { kind: "environment", isDelta: true } },
  { tag: /^skills_instructions$/, form: "notice", standing: { kind: "skills", name: TAG_NAME } },
  { tag: /^(?:apps|plugins)_instructions$/, form: "notice", standing: { kind: "tools", name: TAG_NAME } },
  {
    tag: /^(?:permissions|collaboration_mode|personality_spec|app-context|model_switch|model_instructions|multi_agent_(?:role|mode))$/,
    form: "notice",
    standing: { kind: "environment", name: TAG_NAME },
  },
];

const ENVELOPES: readonly Envelope[] = [
  // exec_command and write_stdin, shell_command, then the JSON of shell and apply_patch.
  {
    head: /^(?:Command: [\s\S]*?\n)??(?:Chunk ID: \w+\n)?Wall time: .*\n(?:Process exited with code (?<code>-?\d+)\n|Process running with session ID (?<running>\w+)\n)?(?:Original token count: \d+\n)?Output:\n?(?:Total output lines: \d+\n)?/,
  },
  { head: /^(?=\{"(?:agent_id|task_name)": ?"(?<running>[\w/-]+)"[^{}]{0,200}\}$)/ },
  { head: /^\{"status": ?\{"[\w/-]{4,200}": ?\{"completed": ?"/, tail: /"\}\}, ?"timed_out": ?\w+\}$/ },
  { head: /^(?=Script running with cell ID (?<running>\w+))/ },
  { head: /^Exit code: (?<code>-?\d+)\n(?:Wall time: .*\n)?(?:Total output lines: \d+\n)?(?:Output:\n?)?/ },
  { head: /^\{"output": ?"/, tail: /", ?"metadata": ?\{"exit_code": ?(?<code>-?\d+)(?:,[^{}]*)?\}\}$/ },
];

export const codex: Harness = {
  title: "Codex",
  logFormats: [LOG],
  logFolder: {
    variable: "CODEX_HOME",
    root: ".codex",
    inner: "sessions",
    fileName: /^(?:rollout-(?:[\d-]{10}T[\d-]{8}-)?)?(.+?)(?:_[\da-f-]{36})?\.jsonl$/,
    sessionVariable: "CODEX_THREAD_ID",
    isProjectLog(head, directory): boolean {
      const { cwd, source } = asRecord(firstRecordIn(head).payload);
      return cwd === directory && asRecord(source).subagent === undefined;
    },
  },
  markers: MARKERS,
  tools: {
    read: "view_image",
    edit: "apply_patch",
    run: "shell exec exec_command shell_command local_shell",
    poll: "write_stdin wait",
    stop: "close_agent interrupt_agent",
    todo: "update_plan",
    ask: "request_user_input",
    delegate: "spawn_agent send_input followup_task wait_agent",
    ignore: "create_goal update_goal get_goal send_message_to_user_async request_user_input_async",
  },
  envelopes: ENVELOPES,
  userShell: {
    command: /^<user_shell_command>\n<command>\n(?<command>.{1,8000}?)\n<\/command>/ds,
    result:
      /^\n<result>\nExit code: (?<code>-?\d+)\n(?:Duration: [^\n]*\n)?Output:(?<output>.*?)\n<\/result>\n<\/user_shell_command>/ds,
  },
  jobEndings: [
    /"(?<handle>[\w/-]{4,200})"(?:,"status")?: ?(?:\{"(?:completed|errored)"|"(?:shutdown|not_found)")/g,
    /^Message Type: FINAL_ANSWER\nTask name: .*\nSender: (?<handle>\S+)/g,
  ],
};
