import { asArray, asRecord, asString, isRecord, type JsonRecord } from "../json.ts";
import type { RequestFormatName } from "../transcript.ts";
import { aiSdk } from "./ai-sdk.ts";
import { anthropic } from "./anthropic.ts";
import { markedCompaction, type RequestFormat, ROLES } from "./format.ts";
import { gemini } from "./gemini.ts";
import { openaiChat } from "./openai-chat.ts";
import { openaiResponses } from "./openai-responses.ts";

export type { RequestFormat } from "./format.ts";

export const requestFormats: Readonly<Record<RequestFormatName, RequestFormat>> = {
  anthropic,
  "openai-chat": openaiChat,
  "openai-responses": openaiResponses,
  "ai-sdk": aiSdk,
  gemini,
};

const RESPONSES_ITEM = /^(?:reasoning|additional_tools|item_reference)$|_call$|_call_output$/;

/** Block types that only one format has. */
const FORMAT_OF_BLOCK = new Map<unknown, RequestFormat>([
  ["tool_use", anthropic],
  ["tool_result", anthropic],
  ["server_tool_use", anthropic],
  ["mcp_tool_use", anthropic],
  ["redacted_thinking", anthropic],
  ["tool_addition", anthropic],
  ["tool_removal", anthropic],
  ["compaction", anthropic],
  ["tool-call", aiSdk],
  ["tool-result", aiSdk],
  ["reasoning", aiSdk],
  ["image_url", openaiChat],
  ["input_audio", openaiChat],
  ["input_text", openaiResponses],
  ["input_image", openaiResponses],
  ["input_file", openaiResponses],
  ["output_text", openaiResponses],
]);

/** The format of a parsed request body or bare message array. Anything else, a log included, has none. */
export function detectRequest(input: unknown): RequestFormat | undefined {
  if (Array.isArray(input)) return formatOfEntries(input, {});
  if (!isRecord(input)) return undefined;
  if (Array.isArray(input.messages)) return formatOfEntries(input.messages, input);
  if (Array.isArray(input.contents)) return gemini;
  if (Array.isArray(input.prompt)) return input.prompt.some(isMessage) ? aiSdk : undefined;
  if (Array.isArray(input.input) || input.previous_response_id || input.conversation) {
    const sendsItems = asArray(input.input).some(isRecord);
    if (sendsItems || input.model !== undefined) return openaiResponses;
  }
  return typeof input.input === "string" && input.model !== undefined ? openaiResponses : undefined;
}

function isMessage(entry: unknown): boolean {
  return isRecord(entry) && (ROLES.has(entry.role) || markedCompaction(entry) !== undefined);
}

function formatOfEntries(entries: readonly unknown[], body: JsonRecord): RequestFormat | undefined {
  for (const entry of entries) {
    if (asRecord(entry).role !== undefined && !isMessage(entry)) return undefined;
    const format = formatOfEntry(asRecord(entry));
    // These two never keep their entries under `messages`.
    if (format === gemini || format === openaiResponses) return body.messages ? undefined : format;
    if (format) return format;
  }
  if (entries.length > 0 && !entries.some(isMessage)) return undefined;
  return formatOfPlainText(entries.map(asRecord), body);
}

function formatOfEntry(entry: JsonRecord): RequestFormat | undefined {
  if (Array.isArray(entry.parts) && entry.info === undefined && entry.id === undefined) return gemini;
  if (entry.role === undefined) return RESPONSES_ITEM.test(asString(entry.type) ?? "") ? openaiResponses : undefined;
  if (entry.tool_calls || entry.tool_call_id || entry.function_call || entry.reasoning_content) return openaiChat;
  for (const block of asArray(entry.content)) {
    const format = formatOfBlock(asRecord(block));
    if (format) return format;
  }
  return undefined;
}

function formatOfBlock(block: JsonRecord): RequestFormat | undefined {
  if (block.type === "text") return undefined;
  if (block.source !== undefined || (block.type === "thinking" && block.signature !== undefined)) return anthropic;
  if (block.image !== undefined || block.mediaType !== undefined) return aiSdk;
  return block.file === undefined ? FORMAT_OF_BLOCK.get(block.type) : openaiChat;
}

/** Three formats write plain text alike, so a wrong guess here still gives a valid request. */
function formatOfPlainText(entries: readonly JsonRecord[], body: JsonRecord): RequestFormat {
  const opensWithSystem = entries[0]?.role === "system" || entries[0]?.role === "developer";
  if (body.system !== undefined) return anthropic;
  const model = asString(body.model);
  if (model !== undefined) return model.includes("claude") && !opensWithSystem ? anthropic : openaiChat;
  if (entries.every((entry) => entry.role !== "user" || typeof entry.content === "string")) return openaiChat;
  return opensWithSystem ? aiSdk : anthropic;
}
