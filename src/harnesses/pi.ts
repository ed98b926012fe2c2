import { asArray, asNumber, asRecord, asString, isRecord, type JsonRecord } from "../transcript/json.ts";
import { checkMessageCount } from "../transcript/limits.ts";
import { interimIf } from "../transcript/requests/content.ts";
import type { Message, Part, Position } from "../transcript/transcript.ts";
import { saysSomething } from "./drafts.ts";
import { type Harness, type LogFormat, REMINDER, type RecordReader } from "./harness.ts";
import { commandParts, firstRecordIn, readContent, resultParts, usageOf, withOrigin } from "./log-content.ts";

const BOOKKEEPING = new Set(
  "session session_info model_change thinking_level_change label custom usage context_edit".split(" "),
);
const BROKEN_OFF = new Set<unknown>(["aborted", "error", "length"]);
const MOST_NESTED_CALLS = 256;
/** Stands for the id of a call that was withdrawn before it ran. */
export const RETRACTED_CALL = "(retracted)";

type Body = Omit<Message, "position">;

interface Entry {
  readonly id: unknown;
  /** An earlier entry that this one takes out of the model's context, or puts back. */
  readonly edit: { readonly targetId: unknown; readonly retracts: boolean } | undefined;
  readonly parent: Entry | undefined;
  readonly message: Message | undefined;
  /** How many messages lie on the path to this entry. */
  readonly messagesBefore: number;
  /** Whether the user stopped the newest reply on that path, which may have had no words yet. */
  readonly isStopped: boolean;
}

const spoken = (parts: Part[], origin: "injected" | "summary"): Body => ({
  role: "user",
  parts: withOrigin(parts, origin),
});

/** The calls that a script made. Of their output, pi records only how an error opens. */
function nestedParts({ nestedCalls, toolCallId, toolName }: JsonRecord): Part[] {
  const { calls, complete } = asRecord(nestedCalls);
  const listed = asArray(calls).map(asRecord);
  // A call that is past the limit, or whose arguments were too long to record, shows only that the script went on.
  const dropped = complete === false && listed.length >= MOST_NESTED_CALLS ? [{ status: "ok" }] : [];
  return listed.concat(dropped).flatMap(({ name, arguments: input, status, error }, at): Part[] => {
    const id = `${asString(toolCallId)}/${at + 1}`;
    const call: Part = { type: "call", id, name: asString(input ? name : toolName) ?? "", input: input ?? {} };
    return status === "unfinished" ? [call] : [call, ...resultParts(id, error ?? "", status !== "ok")];
  });
}

function readMessage(message: JsonRecord, id: string): Body | undefined {
  switch (message.role) {
    case "system":
      return { role: "system", parts: [] };
    case "user":
      return { role: "user", parts: readContent(message.content) };
    case "assistant": {
      const { input, cacheRead, cacheWrite } = asRecord(message.usage);
      const usage = usageOf([input, cacheRead, cacheWrite], message.model);
      const parts = interimIf(BROKEN_OFF.has(message.stopReason), readContent(message.content));
      return { role: "assistant", parts, ...usage };
    }
    case "toolResult": {
      const parts = resultParts(message.toolCallId, message.content, message.isError === true);
      return { role: "tool", parts: message.nestedCalls === undefined ? parts : parts.concat(nestedParts(message)) };
    }
    case "bashExecution": {
      const parts = commandParts(id, message.command, message.output, message.exitCode, message.cancelled === true);
      return { role: "user", parts: message.excludeFromContext === true ? [] : parts };
    }
    case "custom":
    case "hookMessage":
      return spoken(readContent(message.content), "injected");
    default:
      return undefined;
  }
}

/** Like thinking, a retracted reply is never quoted, and its pointers still resolve. */
function retracted(reply: Message, wasAnswered: boolean): Message {
  const parts = reply.parts.map((part): Part => {
    if (part.type === "text") return { type: "thinking", text: part.text };
    return part.type === "call" && !wasAnswered ? { ...part, id: RETRACTED_CALL } : part;
  });
  return { ...reply, parts };
}

/** Entries form a tree, and the conversation is the path to the last. Early versions have no ids and no branches. */
class PiReader implements RecordReader {
  readonly #entries: Entry[] = [];
  readonly #byId = new Map<unknown, Entry>();
  #directory: string | undefined;

  add(record: JsonRecord, position: Position): boolean {
    if (record.type === "session") this.#directory = asString(record.cwd);
    const parent = record.parentId === null ? undefined : (this.#byId.get(record.parentId) ?? this.#entries.at(-1));
    const messagesBefore = (parent?.messagesBefore ?? 0) + (parent?.message === undefined ? 0 : 1);
    const body = this.#readBody(record, messagesBefore);
    const speaks = body !== undefined && saysSomething(body);
    const place = this.#directory === undefined ? {} : { directory: this.#directory };
    const { id, type, targetId, replacement } = record;
    const edit = type === "context_edit" ? { targetId, retracts: replacement === null } : undefined;
    const isStopped =
      body?.role === "assistant" ? asRecord(record.message).stopReason === "aborted" : (parent?.isStopped ?? false);
    const marks = isStopped && body?.role === "user" ? { followsInterruption: true as const } : {};
    const message = speaks ? { ...body, position, ...place, ...marks } : undefined;

    const entry = { id, edit, parent, messagesBefore, isStopped, message };
    checkMessageCount(this.#entries.push(entry));
    if (typeof id === "string") this.#byId.set(id, entry);
    return body !== undefined || BOOKKEEPING.has(asString(type) ?? "");
  }

  finish(): Message[] {
    const messages: Message[] = [];
    const isRetracted = new Map<unknown, boolean>();
    for (let entry = this.#entries.at(-1); entry !== undefined; entry = entry.parent) {
      const { id, edit, message } = entry;
      if (edit && !isRetracted.has(edit.targetId)) isRetracted.set(edit.targetId, edit.retracts);
      if (message === undefined) continue;
      // The user's words and a tool's work stand, as they do after a compaction.
      const isWithdrawn = message.role === "assistant" && isRetracted.get(id);
      messages.push(isWithdrawn ? retracted(message, messages.at(-1)?.role === "tool") : message);
    }
    return messages.reverse();
  }

  #readBody(record: JsonRecord, messagesBefore: number): Body | undefined {
    if (record.type === "message") return readMessage(asRecord(record.message), `command-${messagesBefore}`);
    if (record.type === "custom_message") return spoken(readContent(record.content), "injected");
    if (record.type === "branch_summary") return spoken(readContent(record.summary), "summary");
    if (record.type !== "compaction") return undefined;
    const firstKept =
      this.#byId.get(record.firstKeptEntryId) ?? this.#entries[asNumber(record.firstKeptEntryIndex) ?? -1];
    const retainedBefore = Math.max(0, messagesBefore - (firstKept?.messagesBefore ?? messagesBefore));
    return { ...spoken(readContent(record.summary), "summary"), compaction: { retainedBefore } };
  }
}

const LOG: LogFormat = {
  name: "pi",
  recognises: ({ type, message, cwd }) =>
    (type === "message" && isRecord(message)) || (type === "session" && typeof cwd === "string"),
  createReader: () => new PiReader(),
};

export const pi: Harness = {
  title: "pi",
  logFormats: [LOG],
  logFolder: {
    variable: "PI_CODING_AGENT_DIR",
    root: ".pi/agent",
    inner: "sessions",
    fileName: /^(?:[\dT-]+Z_)?(.+)\.jsonl$/,
    sessionVariable: "PI_SESSION_ID",
    logVariable: "PI_SESSION_FILE",
    flatVariable: "PI_CODING_AGENT_SESSION_DIR",
    isProjectLog: (head, directory) => firstRecordIn(head).cwd === directory,
    isProjectFolder: (name, directory) => name === `--${directory.replace(/^[/\\]/, "").replace(/[/\\:]/g, "-")}--`,
  },
  // Instruction files and the list of skills are in the system prompt. An invoked skill has Codex's tag.
  markers: [
    {
      opening:
        /^The (?:conversation history before this point was compacted|following is a summary of a branch that this conversation came back from:)/,
      preamble: /^[^:\n]*:(?=\n)/,
      postamble: /<\/summary>$/,
      form: "summary",
    },
    // The first system prompt stays as it was, and later system messages amend it.
    {
      tag: REMINDER,
      opening: /^(?:Updated|Removed) system prompt section "/,
      // Each section but the preamble is in a tag of its name.
      sections:
        /Removed system prompt section "[\w-]+"\.|Updated system prompt section "([\w-]+)":(?:\n\n<\1>\n.*?(?:\n<\/\1>(?=\n\n)|$)|.*?(?=\n\n(?:Updated|Removed) system prompt section "|$))/gs,
      form: "instructions",
      standing: { kind: "instructions", name: /"([^"]+)"/ },
    },
  ],
  tools: {
    read: "read",
    search: "grep find ls",
    edit: "edit",
    write: "write",
    run: "bash",
    delegate: "subagent",
    script: "codemode",
  },
  envelopes: [{ tail: /(?:^|\n)Command (?:exited with code (?<code>-?\d+)|(?<cancelled>aborted))$/ }],
  cutMarks: { keepsEnd: /^\[Showing (?:lines|last) / },
  userShell: {
    command: /^Ran `(?<command>.{1,8000}?)`\n(?=```\n|\(no output\))/ds,
    // The output may hold fences of its own, so it runs to the text's last, unless another command comes first.
    result:
      /^(?!.*\nRan `[^\n]+`\n```\n)(?:```\n(?<output>.*)\n```|\(no output\))(?:\n\n(?:(?<cancelled>\(command cancelled\))|Command exited with code (?<code>-?\d+)))?(?:\n\n\[Output truncated\. [^\n]*\])?/ds,
    statesFailure: true,
  },
};
