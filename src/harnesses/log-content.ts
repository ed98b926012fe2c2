import { asArray, asNumber, asRecord, asString, type JsonRecord, parseJson } from "../transcript/json.ts";
import { readAnthropicBlock } from "../transcript/requests/anthropic.ts";
import * as request from "../transcript/requests/content.ts";
import type { RequestPart } from "../transcript/requests/entry.ts";
import { fileParts } from "../transcript/requests/media.ts";
import type { Message, Part } from "../transcript/transcript.ts";

/** Logs write Anthropic's blocks, give or take pi's calls and pictures. */
function readBlock(block: JsonRecord): RequestPart | RequestPart[] {
  if (block.type === "toolCall") return request.callPart(block.id, block.name, block.arguments);
  if (block.mimeType !== undefined || block.mime !== undefined) {
    return fileParts(block.data ?? block.uri, block.mimeType ?? block.mime);
  }
  return readAnthropicBlock(block);
}

/** Drops what only the rewrite of a request needs, such as a second copy of a call's arguments. */
export function neutral(part: RequestPart): Part {
  if (part.type === "call") return { type: "call", id: part.id, name: part.name, input: part.input };
  return part.type === "thinking" ? { type: "thinking", text: part.text } : part;
}

export function readContent(content: unknown): Part[] {
  return request.readContent(content, readBlock).map(neutral);
}

export function firstRecordIn(head: string): JsonRecord {
  return asRecord(parseJson(head.trimStart().split("\n", 1)[0] ?? ""));
}

export function contentText(content: unknown): string {
  return asString(content) ?? asArray(content).flatMap(blockText).join("\n");
}

function blockText(block: unknown): string[] {
  return readContent([block]).flatMap((part) => (part.type === "text" ? [part.text] : []));
}

export function withOrigin(parts: readonly Part[], origin: "injected" | "summary"): Part[] {
  return parts.map((part) => (part.type === "text" ? { ...part, origin } : part));
}

export function withExitCode(part: Part, exitCode: number | undefined): Part {
  if (part.type !== "result" || exitCode === undefined) return part;
  return { ...part, failed: part.failed || exitCode !== 0, exitCode };
}

export function resultParts(callId: unknown, content: unknown, failed: boolean, exitCode?: number): Part[] {
  return request.resultParts(callId, readContent(content), failed).map((part) => withExitCode(part, exitCode));
}

export function commandCall(id: string, command: unknown): Part {
  return { type: "call", id, name: "bash", input: { command: asString(command) ?? "" } };
}

/** A command that the user ran, with its output. */
export function commandParts(
  id: string,
  command: unknown,
  output: unknown,
  exitCode: unknown,
  wasInterrupted = false,
): Part[] {
  const results = resultParts(id, output, false, asNumber(exitCode));
  return [commandCall(id, command), ...results.map((part) => (wasInterrupted ? { ...part, wasInterrupted } : part))];
}

/** Of the context that hooks add, only an earlier packet belongs to the conversation. */
export function carriedPackets(texts: readonly unknown[]): Part[] {
  return texts.flatMap((text) =>
    asString(text)?.includes("<context-ledger") ? request.textParts(text, "injected") : [],
  );
}

/** `counts` are the shares of the input that a provider reports apart. An aborted request reports none. */
export function usageOf(counts: readonly unknown[], model: unknown): Pick<Message, "usage"> {
  const inputTokens = counts.reduce((sum: number, count) => sum + (asNumber(count) ?? 0), 0);
  if (inputTokens <= 0) return {};
  return { usage: typeof model === "string" ? { inputTokens, model } : { inputTokens } };
}
