import { saysSomething } from "../harnesses/drafts.ts";
import { areMostlyObservations, lastCommandIn } from "../harnesses/fenced-commands.ts";
import {
  commandCall,
  contentText,
  neutral,
  readContent,
  resultParts,
  usageOf,
  withExitCode,
  withOrigin,
} from "../harnesses/log-content.ts";
import { asArray, asRecord, asString, type JsonRecord } from "../transcript/json.ts";
import { checkMessageCount } from "../transcript/limits.ts";
import { openaiChat } from "../transcript/requests/openai-chat.ts";
import type { Message, Part, Transcript } from "../transcript/transcript.ts";

const RETURN_CODE = /^<returncode>(-?\d{1,10})</;

/** The reply with its last fenced command turned into a call. */
function splitAtCommand(entry: JsonRecord, id: string): Part[] | undefined {
  if (entry.role !== "assistant" || asArray(entry.tool_calls).length > 0) return undefined;
  const text = contentText(entry.content);
  const block = lastCommandIn(text);
  if (block === undefined) return undefined;
  return [
    ...readContent(text.slice(0, block.start)),
    ...readContent(text.slice(block.end)),
    commandCall(id, block.code),
  ];
}

function isTrajectory(document: JsonRecord, entries: readonly JsonRecord[]): boolean {
  if (!entries.some((entry) => typeof entry.role === "string")) return false;
  if (document.history !== undefined || document.trajectory_format !== undefined) return true;
  if (entries.some((entry) => entry.tool_call_ids !== undefined)) return true;
  const replies = entries.filter((entry, at) => entry.role === "user" && entries[at - 1]?.role === "assistant");
  return (
    areMostlyObservations(replies.map(({ content }) => openingText(content))) &&
    entries.some((entry) => splitAtCommand(entry, "") !== undefined)
  );
}

function openingText(content: unknown): string {
  return asString(content) ?? asString(asRecord(asArray(content)[0]).text) ?? "";
}

function withReturnCode(part: Part): Part {
  const code = part.type === "result" ? RETURN_CODE.exec(part.text) : null;
  return code === null ? part : withExitCode(part, Number(code[1]));
}

function readEntry(entry: JsonRecord): Pick<Message, "role" | "parts"> {
  if (entry.is_demo === true || entry.role === "exit") {
    return { role: "user", parts: withOrigin(readContent(entry.content), "injected") };
  }
  const callId = entry.tool_call_id ?? asArray(entry.tool_call_ids)[0];
  const { role, parts } = openaiChat.readEntry({ ...entry, tool_call_id: callId });
  return { role, parts: parts.map(neutral) };
}

/** Reads a research agent's run: Chat messages, in which a command's output may come back as a user message. */
export function readTrajectory(document: unknown): Transcript | undefined {
  const body = asRecord(document);
  const entries = asArray(Array.isArray(document) ? document : (body.messages ?? body.history)).map(asRecord);
  checkMessageCount(entries.length);
  if (!isTrajectory(body, entries)) return undefined;

  let openCall: string | undefined;
  const messages = entries.map((entry, index): Message => {
    const answered = entry.role === "user" ? openCall : undefined;
    const id = `command-${index}`;
    const command = entry.is_demo === true ? undefined : splitAtCommand(entry, id);
    openCall = command === undefined ? undefined : id;

    const { role, parts } =
      answered === undefined
        ? readEntry(entry)
        : { role: "tool" as const, parts: resultParts(answered, entry.content, false) };
    const response = asRecord(asRecord(entry.extra).response);
    const usage = usageOf([asRecord(response.usage).prompt_tokens], response.model);
    return { role, parts: command ?? parts.map(withReturnCode), position: { index }, ...usage };
  });
  return { format: "trajectory", messages: messages.filter(saysSomething), warnings: [] };
}
