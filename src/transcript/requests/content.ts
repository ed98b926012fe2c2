import { ContextLedgerError } from "../../errors.ts";
import { asArray, asRecord, asString, isRecord, type JsonRecord, parseArguments } from "../json.ts";
import type { CallPart, Message, OpaquePart } from "../transcript.ts";
import type { BlockReader, Carried, RequestPart, ResultRewriter } from "./entry.ts";

/** Content that several formats spell alike: a string, or a list of typed blocks. */

const CHARACTERS_PER_UNKNOWN_TOKEN = 3;
const BYTES_PER_TOKEN = 4;
const LONGEST_TITLE = 120;
const LONGEST_RUNNING_TEXT = 400;
const BYTES_PER_BASE64_CHARACTER = 3 / 4;

export function readRole(role: unknown): Message["role"] {
  if (role === "system" || role === "developer") return "system";
  if (role === "assistant" || role === "model") return "assistant";
  return role === "tool" || role === "function" ? "tool" : "user";
}

type Reader<Read> = (block: JsonRecord) => Read;

export function byType<Read>(table: Readonly<Record<string, Reader<Read>>>, otherwise: Reader<Read>): Reader<Read> {
  const readers = new Map<unknown, Reader<Read>>(Object.entries(table));
  return (block) => (readers.get(block.type) ?? otherwise)(block);
}

/** For formats in which a block's key is its type. */
export function byKey(table: Readonly<Record<string, BlockReader>>, otherwise: BlockReader): BlockReader {
  const readers = Object.entries(table);
  return (block) => (readers.find(([key]) => (block[key] ?? undefined) !== undefined)?.[1] ?? otherwise)(block);
}

export function blocksOf({ content }: JsonRecord): JsonRecord[] {
  return asArray(content).filter(isRecord);
}

export function holdsBlock({ content }: JsonRecord, test: (block: JsonRecord) => boolean): boolean {
  return Array.isArray(content) && content.some((block) => isRecord(block) && test(block));
}

export function readContent(content: unknown, readBlock: BlockReader): RequestPart[] {
  if (typeof content === "string") return textParts(content);
  const parts: RequestPart[] = [];
  for (const block of isRecord(content) ? [content] : asArray(content)) {
    const read = isRecord(block) ? readBlock(block) : textParts(block);
    if (Array.isArray(read)) for (const part of read) parts.push(part);
    else parts.push(read);
  }
  return parts;
}

export function textParts(text: unknown, origin?: "injected" | "summary"): RequestPart[] {
  if (typeof text !== "string" || text === "") return [];
  return [origin ? { type: "text", text, origin } : { type: "text", text }];
}

export function interimIf(isInterim: boolean, parts: RequestPart[]): RequestPart[] {
  return isInterim ? parts.map((part) => (part.type === "text" ? { ...part, isInterim } : part)) : parts;
}

export function callPart(id: unknown, name: unknown, input: unknown): RequestPart & CallPart {
  const call = {
    type: "call",
    id: asString(id) ?? "",
    name: asString(name) ?? "",
    input: parseArguments(input),
  } as const;
  return typeof input === "string" ? { json: input, ...call } : call;
}

/** A document, named by its title where it has one. */
export function attachment(title: unknown, text?: string, tokens = 0): OpaquePart {
  const name = asString(title)?.slice(0, LONGEST_TITLE).replace(/\s+/g, " ").trim().toWellFormed();
  return {
    type: "opaque",
    label: name || (text ? "document" : "file"),
    tokens,
    isDocument: true,
    ...(text && { text }),
  };
}

/** What the sender says about a document, such as where it is from. The model reads that too. */
export function aboutDocument(...fields: unknown[]): OpaquePart[] {
  const text = fields.filter(asString).join("\n");
  return text ? [{ type: "opaque", label: "about a document", tokens: 0, text, standsApart: true }] : [];
}

/** Whether a part's text goes into that of the result or the document that holds it. */
function isJoined(part: RequestPart): part is RequestPart & { readonly text: string } {
  return part.type === "opaque" ? Boolean(part.text) && !part.standsApart : part.type === "text";
}

/** A block that goes over a cut as it is. */
export function carried(block: JsonRecord, how: Omit<Carried, "block">): RequestPart {
  return { ...unknownPart(block), carried: { block, ...how } };
}

export function resultPart(callId: unknown, text: string, failed: boolean): RequestPart {
  return { type: "result", callId: asString(callId) ?? "", text, failed };
}

/** One result that holds all the text of `content`, then its pictures and files. */
export function resultParts(
  callId: unknown,
  content: readonly RequestPart[],
  failed: boolean,
  more?: Pick<RequestPart, "carried" | "loads" | "running" | "citation">,
): RequestPart[] {
  const result = resultPart(callId, joinedText(content), failed);
  const media = content.filter((part) => part.type === "opaque" && !isJoined(part));
  if (content.some(({ citation }) => citation === "source")) more = { ...more, citation: "source" };
  return [more ? { ...result, ...more } : result, ...media];
}

/** A result that leaves its call open. `withText` gives the block that goes over a cut, from the start of its text. */
export function runningResult(
  callId: unknown,
  content: readonly RequestPart[],
  withText: (text: string) => JsonRecord,
): RequestPart[] {
  const block = withText(joinedText(content).slice(0, LONGEST_RUNNING_TEXT).toWellFormed());
  return resultParts(callId, content, false, { running: true, carried: { block } });
}

export function joinedText(parts: readonly RequestPart[]): string {
  const [first] = parts;
  if (parts.length === 1 && first?.type === "text") return first.text;
  return parts.flatMap((part) => (isJoined(part) ? part.text : [])).join("\n");
}

/** Texts become blocks, and the last block takes the cache mark. */
export function writeBlocks(content: readonly unknown[], cacheMark?: JsonRecord, type = "text"): JsonRecord[] {
  const blocks = content
    .filter(Boolean)
    .map((each) => (typeof each === "string" ? { type, text: each } : asRecord(each)));
  return cacheMark ? blocks.with(-1, { ...blocks.at(-1), ...cacheMark }) : blocks;
}

/** Whether rewritten text stands for a block. A PDF is none, whatever is said about it. */
export function isText(block: unknown, readBlock: BlockReader): boolean {
  return readContent([block], readBlock).some(isJoined);
}

/** A result's content in the shape it had. Rewritten text takes one block, and pictures stay. */
export function rewriteContent(
  content: unknown,
  readBlock: BlockReader,
  rewrite: ResultRewriter,
  textType = "text",
): unknown {
  const original = joinedText(readContent(content, readBlock));
  const text = rewrite(original);
  if (text === original) return content;
  if (!Array.isArray(content)) return text;
  const last = asRecord(content.findLast((block) => asRecord(block).type === textType));
  return [{ ...last, type: textType, text }, ...content.filter((block) => !isText(block, readBlock))];
}

/** A copy with one field changed, or the record itself where that is no change. */
export function withField(record: JsonRecord, key: string, value: unknown): JsonRecord {
  return record[key] === value ? record : { ...record, [key]: value };
}

/** A copy without some fields, or the record itself where it has none of them. */
export function without(record: JsonRecord, ...keys: string[]): JsonRecord {
  if (keys.every((key) => record[key] === undefined)) return record;
  const copy = { ...record };
  for (const key of keys) delete copy[key];
  return copy;
}

export function mapBlocks(entry: JsonRecord, key: string, change: (block: JsonRecord) => JsonRecord): JsonRecord {
  const blocks = asArray(entry[key]);
  const changed = blocks.map((block) => (isRecord(block) ? change(block) : block));
  return changed.every((block, at) => block === blocks[at]) ? entry : { ...entry, [key]: changed };
}

/** Providers refuse an empty message, so none is left. A system entry must still be followed by an assistant turn. */
export function withoutBlocks(
  entry: JsonRecord,
  previous: JsonRecord | undefined,
  goes: (block: JsonRecord) => boolean,
): JsonRecord | undefined {
  const blocks = asArray(entry.content);
  const content = blocks.filter((block) => !goes(asRecord(block)));
  if (content.length === blocks.length) return entry;
  if (content.length > 0) return { ...entry, content };
  return previous?.role === "system" ? { ...entry, content: [{ type: "text", text: "…" }] } : undefined;
}

export function toJson(value: unknown): string {
  try {
    return JSON.stringify(value) ?? "";
  } catch {
    const message = "The request holds a value that is circular, too deeply nested or not JSON";
    throw new ContextLedgerError("malformed-input", message);
  }
}

export function encryptedTokens(data: unknown): number {
  return Math.ceil(((asString(data)?.length ?? 0) * BYTES_PER_BASE64_CHARACTER) / BYTES_PER_TOKEN);
}

/** Claude reads its whole thinking back from the signature. The text is at most a copy, and often a summary. */
export function signedThinking(thinking: unknown, signature: unknown): RequestPart {
  const text = asString(thinking) ?? "";
  const hiddenTokens = Math.max(0, encryptedTokens(signature) - Math.ceil(text.length / BYTES_PER_TOKEN));
  return { type: "thinking", text, bound: true, hiddenTokens };
}

/** A block of a kind that we don't know. It is passed on, at a cost that errs on the high side. */
export function unknownPart(block: JsonRecord): OpaquePart {
  const label = /^[\w-]{1,48}$/.exec(asString(block.type) ?? "")?.[0] ?? "unknown block";
  return { type: "opaque", label, tokens: Math.ceil(toJson(block).length / CHARACTERS_PER_UNKNOWN_TOKEN) };
}
