import { asArray, asNumber, asRecord, asString, isRecord, type JsonRecord } from "../transcript/json.ts";
import { interimIf } from "../transcript/requests/content.ts";
import { fileParts } from "../transcript/requests/media.ts";
import type { Message, Part, Position } from "../transcript/transcript.ts";
import { Drafts } from "./drafts.ts";
import type { Harness, LogFormat, RecordReader } from "./harness.ts";
import { commandParts, readContent, resultParts, usageOf, withOrigin } from "./log-content.ts";
import { MARKERS, MOVE_NOTICE } from "./opencode-markers.ts";

/** Version 1 gives a tool's output and error as strings, and version 2 as blocks and an object. */
function readOutcome(id: string, state: JsonRecord): Part[] {
  if (state.status !== "completed" && state.status !== "error") return [];
  const failure = asString(state.error) ?? asRecord(state.error).message;
  const content = state.status === "error" ? failure : (state.output ?? state.content);
  return resultParts(id, content, state.status === "error", asNumber(asRecord(state.metadata).exit));
}

/** One `tool` part holds a call and its result, so a reply becomes an assistant message and a tool message. */
function addReply(
  drafts: Drafts,
  content: readonly unknown[],
  position: Position,
  usage: Pick<Message, "usage">,
  error: unknown,
): void {
  const parts: Part[] = [];
  const results: Part[] = [];
  for (const part of content.map(asRecord)) {
    if (part.type === "text") parts.push(...readContent(part.text));
    else if (part.type === "reasoning") parts.push({ type: "thinking", text: asString(part.text) ?? "" });
    else if (part.type === "tool") {
      const id = asString(part.callID ?? part.id) ?? "";
      const state = asRecord(part.state);
      parts.push({ type: "call", id, name: asString(part.tool ?? part.name) ?? "", input: state.input ?? {} });
      for (const result of readOutcome(id, state)) results.push(result);
    }
  }
  drafts.add({ role: "assistant", parts: interimIf(isRecord(error), parts), position, ...usage });
  drafts.isStopped = asRecord(error).name === "MessageAbortedError" || asRecord(error).type === "aborted";
  drafts.add({ role: "tool", parts: results, position });
}

function openCodeUsage(tokens: unknown, model: unknown): Pick<Message, "usage"> {
  const { input, cache } = asRecord(tokens);
  return usageOf([input, asRecord(cache).read, asRecord(cache).write], model);
}

function readUserPart(part: JsonRecord): Part[] {
  if (part.type === "file") return fileParts(part.url, part.mime);
  if (part.type === "subtask") return withOrigin(readContent(part.prompt), "injected");
  if (part.type !== "text" || part.ignored === true) return [];
  return part.synthetic === true ? withOrigin(readContent(part.text), "injected") : readContent(part.text);
}

class OpenCode1Reader implements RecordReader {
  readonly #drafts = new Drafts();
  readonly #lengthBefore = new Map<unknown, number>();
  /** By id too, how many messages that say something come before. */
  readonly #saidBefore = new Map<unknown, number>();
  readonly #revertedFrom: unknown;
  #tailStart: unknown;
  #said = 0;

  constructor(session: JsonRecord) {
    this.#drafts.directory = asString(session.directory);
    const revert = asRecord(session.revert);
    this.#revertedFrom = revert.partID === undefined ? revert.messageID : undefined;
  }

  add(record: JsonRecord, position: Position): boolean {
    const info = asRecord(record.info);
    const parts = asArray(record.parts).map(asRecord);
    this.#drafts.directory = asString(asRecord(info.path).cwd) ?? this.#drafts.directory;
    const { length } = this.#drafts;
    if (typeof info.id === "string") {
      this.#lengthBefore.set(info.id, length);
      this.#saidBefore.set(info.id, this.#said);
    }

    if (info.role === "user") {
      this.#tailStart = parts.find((part) => part.type === "compaction")?.tail_start_id;
      this.#drafts.add({ role: "user", parts: parts.flatMap(readUserPart), position });
    } else if (info.role !== "assistant") return false;
    else if (info.summary !== true)
      addReply(this.#drafts, parts, position, openCodeUsage(info.tokens, info.modelID), info.error);
    else if (info.error === undefined) this.#addSummary(parts, position);
    this.#said += this.#drafts.countFrom(length);
    return true;
  }

  finish(): Message[] {
    // What the user undid stays in the export until their next prompt.
    this.#drafts.rewind(this.#lengthBefore.get(this.#revertedFrom) ?? this.#drafts.length);
    return this.#drafts.finish();
  }

  #addSummary(parts: readonly JsonRecord[], position: Position): void {
    const summary = parts.flatMap((part) => (part.type === "text" ? readContent(part.text) : []));
    const tailStart = this.#saidBefore.get(this.#tailStart);
    const compaction = tailStart === undefined ? {} : { retainedBefore: this.#said - tailStart };
    this.#drafts.add({ role: "user", parts: withOrigin(summary, "summary"), position, compaction });
  }
}

export const OPENCODE_1_LOG: LogFormat = {
  name: "opencode",
  recognises: ({ info, parts }) => Array.isArray(parts) && typeof asRecord(info).role === "string",
  createReader: (header) => new OpenCode1Reader(asRecord(header.info)),
};

const BOOKKEEPING = new Set(["idle", "agent-switched", "model-switched", "location-switched"]);

/** The parts of a message that takes the user's role. */
function readUserParts(record: JsonRecord): Part[] | undefined {
  switch (record.type) {
    case "user": {
      const files = asArray(record.files).map(asRecord);
      return [...readContent(record.text), ...files.flatMap((file) => fileParts(file.data ?? file.uri, file.mime))];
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
  readonly #drafts = new Drafts();
  /** The ids of the commands that the user ran. */
  readonly #shells = new Set<unknown>();
  #hasMoved = false;

  constructor(session: JsonRecord) {
    this.#drafts.directory = asString(asRecord(session.location).directory ?? session.directory);
  }

  add(record: JsonRecord, position: Position): boolean {
    this.#drafts.directory = asString(asRecord(record.location).directory) ?? this.#drafts.directory;
    const previous = asString(asRecord(asRecord(record.previous).location).directory);
    if (previous !== undefined) this.#addMove(previous, position);
    const parts = readUserParts(record);
    if (record.type === "shell" && record.shellID !== undefined) this.#shells.add(record.shellID);
    // The agent is told of such a command in a second record, which in the user's role would be a second run.
    const isRetold = this.#shells.has(asRecord(record.metadata).shellID) && record.type === "synthetic";
    if (parts !== undefined) this.#drafts.add({ role: isRetold ? "tool" : "user", parts, position });
    else if (record.type === "assistant") {
      const usage = openCodeUsage(record.tokens, asRecord(record.model).id);
      addReply(this.#drafts, asArray(record.content), position, usage, record.error);
    } else if (record.type !== "compaction") return BOOKKEEPING.has(asString(record.type) ?? "");
    else if ((record.status ?? "completed") === "completed") {
      const summary = withOrigin(readContent(record.summary), "summary");
      this.#drafts.add({ role: "user", parts: summary, position, compaction: {} });
    }
    return true;
  }

  finish(): Message[] {
    return this.#drafts.finish();
  }

  #addMove(from: string, position: Position): void {
    // The session's own directory is its newest, so only the first move tells where it began.
    if (!this.#hasMoved) this.#drafts.restamp(from);
    this.#hasMoved = true;
    // This is what the agent is told. It bears the new directory though no message follows.
    const notice = readContent(`${MOVE_NOTICE}${this.#drafts.directory}.`);
    this.#drafts.add({ role: "user", parts: withOrigin(notice, "injected"), position });
  }
}

export const OPENCODE_2_LOG: LogFormat = {
  name: "opencode",
  recognises: ({ type, text, content, time }) =>
    (type === "user" && typeof text === "string") || (type === "assistant" && Array.isArray(content) && isRecord(time)),
  createReader: (header) => new OpenCode2Reader(asRecord(header.info)),
};

/** Version 2 calls a command completed however it ended, and tells of a failure in a last line. */
const SHELL_ENDING =
  /^<shell id="(?<handle>[\w-]+)" state="(?<status>\w+)(?<failure>[\s\S]*\n(?:Exited with code|Killed by|Timed out before) [\w-]+\n<\/shell>$)?/g;

/** Its conversations are in a database, so it has no log folder. */
export const openCode: Harness = {
  title: "OpenCode",
  logFormats: [OPENCODE_1_LOG, OPENCODE_2_LOG],
  markers: MARKERS,
  tools: {
    search: "list glob grep codesearch",
    edit: "edit patch",
    run: "bash shell",
    ask: "question",
    skill: "skill",
    delegate: "task_status",
  },
  standingTools: [
    { tool: "skill", opening: /^(?:<skill_content |## Skill: )/, kind: "skill", name: /(?:name="|Skill: )([^"\n]+)/ },
  ],
  envelopes: [
    { tail: /(?:^|\n)<(?:bash|shell)_metadata>(?<cancelled>\nUser aborted the command)?[^<]*<\/\w+_metadata>$/ },
    { head: /^(?=(?:<task id="|task_id: )(?<running>[\w-]+)(?:" state="|(?: \(.{0,80}\))?\nstate: )running)/ },
    { head: /^The subagent is working in the background \(sessionID: (?<running>[\w-]+)\)[\s\S]*/ },
    { tool: "shell", tail: /(?:^|\n)Exited with code (?<code>-?\d+)$/ },
  ],
  lacksEnding: (result) => /(?:^|\n)(?:Timed out before completion|Killed by SIG\w+)$/.test(result.slice(-40)),
  userShell: {
    command:
      /^The following shell command was executed by the user:\n<shell id="[\w-]+" state="(?:completed|(?<unfinished>\w+))" command="(?<command>.{1,8000}?)">\n/ds,
    // Nothing in the output is escaped, so it runs to the last closing tag. Only updates are ever joined to that.
    result:
      /^(?<output>.*?)(?:(?:^|\n\n)(?:Exited with code (?<code>-?\d+)|(?<cancelled>Cancelled)|(?<killed>Exited with code unknown|Killed by \w+|Timed out before completion)))?\n<\/shell>(?:\n<system-update>\n[^<]*<\/system-update>)*$/ds,
    statesFailure: true,
  },
  jobEndings: [
    /^(?:<task id="|task_id: )(?<handle>[\w-]+)(?:" state="|\nstate: )(?:completed|error|cancelled)/gm,
    /^<subagent sessionID="(?<handle>[\w-]+)" state="(?:completed|error|cancelled)/g,
    SHELL_ENDING,
  ],
};
