import { matchesOf } from "../matches.ts";
import type { Span } from "../span.ts";
import { asArray, asRecord, asString, type JsonRecord } from "../transcript/json.ts";
import { checkMessageCount } from "../transcript/limits.ts";
import { callPart, readContent } from "../transcript/requests/content.ts";
import { readGeminiPart } from "../transcript/requests/gemini.ts";
import type { Message, Part, Position } from "../transcript/transcript.ts";
import { saysSomething } from "./drafts.ts";
import type { Envelope, Harness, LogFormat, Marker, RecordReader } from "./harness.ts";
import { neutral, resultParts, usageOf } from "./log-content.ts";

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
    // A `$patch` shortens or drops what the model is sent. The originals serve better, and pointers are made from them.
    else if (record.$rewindTo === undefined) return (record.$set ?? record.$patch ?? record.sessionId) !== undefined;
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

const LOG: LogFormat = {
  name: "gemini-cli",
  recognises: ({ type, content, id, timestamp }) =>
    type === "gemini" || (type === "user" && content !== undefined && id !== undefined && timestamp !== undefined),
  createReader: () => new GeminiCliReader(),
};

/** What it writes in the model's role to keep the roles alternating. */
export const STAND_IN_REPLIES: readonly string[] = [
  "Got it. Thanks for the additional context!",
  "[The previous response was interrupted before it completed.]",
  "[Tool execution completed.]",
];

const CONTEXT = { kind: "environment", name: "session" } as const;

const MARKERS: readonly Marker[] = [
  { tag: /^session_context$/, form: "notice", standing: CONTEXT },
  {
    opening: /^This is the (?:Gemini CLI|Qwen Code)\. We are setting up the context/,
    form: "notice",
    standing: CONTEXT,
  },
  { tag: /^hook_context$/, form: "notice" },
  // What the user types in mid-turn stands between these, in a tag of its own.
  { opening: /^(?:User steering update:$|Internal instruction: )/, form: "notice" },
  // Its "Please continue." has no marker, since users type the same.
  {
    opening: /^(?:System: Potential loop detected\. Details: |\[System: You (?:previously|successfully) [^\]\n]*\]$)/,
    form: "notice",
  },
  { opening: /^<state_snapshot>/, form: "summary" },
  // The summary is the model's whole answer.
  {
    opening: /^(?:```\w{0,12}\s{1,8})?<(?:scratchpad|state_snapshot)>/,
    ending: /<\/state_snapshot>(?:\s*```)?$/,
    form: "summary",
  },
];

/** Around a command's result stand a warning to the model and, once it is long or old, a note of what was left out. */
const WRAPPING =
  /^(?:<tool_output_masked>\n|Output too large\. Showing first .*\n)?(?:<untrusted_context(?: source="[\w-]*")?>\n)?/;
const wrapped = ({ source }: RegExp): RegExp => new RegExp(WRAPPING.source + source);

const ENVELOPES: readonly Envelope[] = [
  {
    head: wrapped(/(?=Command (?:is running in|moved to) background\W{1,3}PID: (?<running>\d+))/),
    tail: /\n<\/untrusted_context>$/,
  },
  {
    head: wrapped(/(?<cancelled>Command was cancelled by user before it could complete\.).*/),
    tail: /\n<\/untrusted_context>$/,
  },
  // A background command's log doesn't say whether it has ended, so it runs on under the handle that it has.
  {
    tool: "read_background_output",
    head: /^(?<running>)(?:(?:Full Log Output|Showing last \d+ of \d+ lines):(?:\n|$)|Log is empty\.$)/,
  },
  // Older versions open with the command and list every field.
  {
    head: wrapped(/(?:Command: [\s\S]*?\nDirectory: .*\n)?(?:Output|Stdout): (?:\(empty\))?/),
    tail: /(?:(?:\nStderr: \(empty\))?(?:\nError: \(none\))?(?:\nExit Code: (?:(?<code>-?\d+)|\(none\)))?(?:\nSignal: .*)?(?:\nBackground PIDs: (?<running>\d+)?.*)?\nProcess Group PGID: .*|\nExit Code: (?<lastCode>-?\d+))?(?:\n<\/untrusted_context>)?(?:\nOutput too large\. .*\n<\/tool_output_masked>)?$/,
  },
];

const COLLAPSED = /\n\.\.\. \[Tool output collapsed from previous turn: [^\]\n]{1,80}\] \.\.\./;
const TIMED_OUT = wrapped(/Command was automatically cancelled because it exceeded the timeout/);
/** A signal leaves no exit code, and a hook's text of any length hides it. */
const UNCLEAR_END =
  /\nSignal: (?!\(none\)|0\n).*\n(?:Background PIDs: .*\n)?Process Group PGID|<\/hook_context>(?:\n<\/untrusted_context>)?$/;
const MARK_CHARACTERS = 160;

/** Only a result's last lines tell of a failure. An old result loses them, and one that timed out never had them. */
function lacksEnding(result: string): boolean {
  const end = result.slice(-MARK_CHARACTERS);
  return COLLAPSED.test(end) || UNCLEAR_END.test(end) || TIMED_OUT.test(result.slice(0, MARK_CHARACTERS));
}

/** The first folder of the workspace, from the text that opens a session. */
export function workspaceIn(text: string): string | undefined {
  if (!text.startsWith("<session_context>")) return undefined;
  return /^- \*\*Workspace Directories:\*\*\n {2}- (.{1,500})$/m.exec(text)?.[1];
}

const DISCOVERS = /^(?:read_file|read_many_files|list_directory|write_file|replace)$/;
const DISCOVERY = { opening: "\n--- Newly Discovered Project Context ---\n", closing: "\n--- End Project Context ---" };
const FILE_MARK = /^--- (End of )?Context from: (.{1,4096}) ---$/gm;

/** Where a file tool's own output ends, if instruction files from its folders follow. */
export function startOfDiscovery(tool: string | undefined, result: string): number | undefined {
  if (!result.endsWith(DISCOVERY.closing) || !DISCOVERS.test(tool ?? "")) return undefined;
  const start = result.lastIndexOf(DISCOVERY.opening);
  return start < 0 ? undefined : start;
}

export function discoveredFiles(tool: string, result: string): (Span & { readonly path: string })[] {
  const from = startOfDiscovery(tool, result);
  if (from === undefined) return [];
  const files: (Span & { path: string })[] = [];
  let open: { start: number; path: string } | undefined;
  for (const { 0: mark, 1: closes, 2: path = "", index } of matchesOf(FILE_MARK, result.slice(from))) {
    if (!closes) open ??= { start: from + index + mark.length + 1, path };
    else if (open?.path === path) {
      files.push({ end: from + index - 1, ...open });
      open = undefined;
    }
  }
  return files;
}

/** The background commands that a result lists as ended. One that a signal ended has no exit code. */
export function endedProcesses(tool: string, result: string): { handle: string; exitCode: number | undefined }[] {
  if (tool !== "list_background_processes") return [];
  return result.split(/^(?=- \[PID )/m).flatMap((entry) => {
    const handle = /^- \[PID (\d+)\] EXITED: /.exec(entry)?.[1];
    const code = /` \(Exit Code: (-?\d+)\)\n?$/.exec(entry)?.[1];
    return handle === undefined ? [] : { handle, exitCode: code === undefined ? undefined : Number(code) };
  });
}

export const geminiCli: Harness = {
  title: "Gemini CLI",
  logFormats: [LOG],
  logFolder: {
    variable: "GEMINI_CLI_HOME",
    root: "",
    inner: ".gemini/tmp",
    fileName: /^session-.*-(\w{8})\.jsonl?$/,
    isProjectLog: (head, _directory, digest) => /"projectHash": ?"(\w+)"/.exec(head)?.[1] === digest,
  },
  markers: MARKERS,
  tools: {
    read: "read_file read_many_files",
    search: "list_directory search_file_content grep_search google_web_search web_fetch",
    edit: "replace",
    write: "write_file",
    run: "run_shell_command",
    poll: "read_background_output",
    todo: "write_todos",
    ask: "ask_user",
    delegate: "invoke_agent",
    skill: "activate_skill",
  },
  standingTools: [
    { tool: "activate_skill", opening: /^<activated_skill /i, kind: "skill", name: /name="([^"\n]+)/ },
    // The approval names the plan's file, and tells the agent to read it.
    { tool: "exit_plan_mode", opening: /^Plan approved\. Switching to /, kind: "plan" },
  ],
  envelopes: ENVELOPES,
  lacksEnding,
  cutMarks: { keepsOpening: COLLAPSED },
  // A program that couldn't be started has only its error's message, so no code is no sign of success.
  userShell: {
    command: /^I ran the following shell command:\n```sh\n(?<command>.{1,8000}?)\n```\n\n/ds,
    // Older versions don't escape the output's own fences, so it runs to the last, unless another command comes first.
    result:
      /^(?!.*\nI ran the following shell command:\n)This produced the following result:\n```\n(?:WARNING: shell mode [^\n]*\n\n)?(?:Command exited with code (?<code>-?\d+)\.\n|(?<cancelled>Command (?:was cancelled|terminated by signal)[^\n]*\n))?(?:\(Command produced no output\))?(?<output>.*)\n```/ds,
  },
};
