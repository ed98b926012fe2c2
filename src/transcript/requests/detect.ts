import { asArray, asRecord, asString, isRecord, type JsonRecord } from "../json.ts";
import type { RequestFormatName } from "../transcript.ts";
import { aiSdk } from "./ai-sdk.ts";
import { anthropic } from "./anthropic.ts";
import { bedrock } from "./bedrock.ts";
import { markedCompaction, type RequestFormat, ROLES } from "./format.ts";
import { gemini } from "./gemini.ts";
import { ollama } from "./ollama.ts";
import { openaiChat } from "./openai-chat.ts";
import { openaiResponses } from "./openai-responses.ts";

/** The first to claim a request has it. */
const FORMATS: readonly RequestFormat[] = [gemini, openaiResponses, ollama, openaiChat, bedrock, aiSdk, anthropic];

export const requestFormats = Object.fromEntries(FORMATS.map((format) => [format.name, format])) as Readonly<
  Record<RequestFormatName, RequestFormat>
>;

export const ENTRY_KEYS: ReadonlySet<string> = new Set(["messages", ...FORMATS.flatMap(({ entryKeys }) => entryKeys)]);

/**
 * The format of a parsed request body or bare message array. Anything else, a log included, has none.
 * @param taken The entries, where the caller has taken them out of the input to parse only as many as are needed.
 */
export function detectRequest(
  input: unknown,
  taken?: { key?: string; list: Iterable<unknown> },
): RequestFormat | undefined {
  if (Array.isArray(input)) return formatOfEntries(taken?.list ?? input, {}, FORMATS);
  const body = asRecord(input);
  const key = [...ENTRY_KEYS].find((name) => Array.isArray(body[name]));
  // A Responses request may have its input as a string, or none.
  if (key === undefined) return openaiResponses.claimsBody?.(body) ? openaiResponses : undefined;
  const possible = FORMATS.filter(({ entryKeys }) => entryKeys.includes(key));
  const claimant = possible.find((format) => format.claimsBody?.(body));
  if (claimant && possible.length === 1) return claimant;
  return formatOfEntries(taken?.key === key ? taken.list : asArray(body[key]), body, possible, claimant);
}

function formatOfEntries(
  entries: Iterable<unknown>,
  body: JsonRecord,
  possible: readonly RequestFormat[],
  claimant?: RequestFormat,
): RequestFormat | undefined {
  let first: JsonRecord | undefined;
  let [hasMessage, usesBlocks] = [false, false];
  for (const item of entries) {
    const entry = asRecord(item);
    const isMessage = isRecord(item) && (ROLES.has(entry.role) || markedCompaction(entry) !== undefined);
    if (entry.role !== undefined && !isMessage) return undefined;
    const format = FORMATS.find((each) => each.claimsEntry(entry));
    if (format) return possible.length === 1 ? possible[0] : possible.includes(format) ? format : undefined;
    first ??= entry;
    hasMessage ||= isMessage;
    usesBlocks ||= entry.role === "user" && typeof entry.content !== "string";
  }
  if (possible.length === 1) return hasMessage ? possible[0] : undefined;
  if (first && !hasMessage) return undefined;
  return claimant ?? formatOfPlainText(body, first?.role === "system" || first?.role === "developer", usesBlocks);
}

/** Three formats write plain text alike, so a wrong guess here still gives a valid request. */
function formatOfPlainText(body: JsonRecord, opensWithSystem: boolean, usesBlocks: boolean): RequestFormat {
  if (body.system !== undefined) return anthropic;
  if (body.max_completion_tokens !== undefined) return openaiChat;
  const model = asString(body.model);
  if (model !== undefined) return model.includes("claude") && !opensWithSystem ? anthropic : openaiChat;
  if (!usesBlocks) return openaiChat;
  return opensWithSystem ? aiSdk : anthropic;
}
