import { asNumber, asRecord, asString, type JsonRecord } from "../json.ts";
import type { Message, Part, Position } from "../transcript.ts";
import { readContent, resultParts, usageOf } from "./content.ts";
import type { History } from "./history.ts";

/** Version 1 gives a tool's output and error as strings, and version 2 as blocks and an object. */
function readOutcome(id: string, state: JsonRecord): Part[] {
  if (state.status !== "completed" && state.status !== "error") return [];
  const failure = asString(state.error) ?? asRecord(state.error).message;
  const content = state.status === "error" ? failure : (state.output ?? state.content);
  return resultParts(id, content, state.status === "error", asNumber(asRecord(state.metadata).exit));
}

/** One `tool` part holds a call and its result, so a reply becomes an assistant message and a tool message. */
export function addReply(
  history: History,
  content: readonly unknown[],
  position: Position,
  usage: Pick<Message, "usage">,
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
  history.add({ role: "assistant", parts, position, ...usage });
  history.add({ role: "tool", parts: results, position });
}

export function openCodeUsage(tokens: unknown, model: unknown): Pick<Message, "usage"> {
  const { input, cache } = asRecord(tokens);
  return usageOf([input, asRecord(cache).read, asRecord(cache).write], model);
}
