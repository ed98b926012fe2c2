import { asArray, asRecord, asString, isRecord, type JsonRecord } from "../json.ts";
import {
  aboutDocument,
  attachment,
  blocksOf,
  byType,
  callPart,
  carried,
  encryptedTokens,
  holdsBlock,
  joinedText,
  mapBlocks,
  readContent,
  readRole,
  resultPart,
  resultParts,
  rewriteContent,
  runningResult,
  signedThinking,
  textParts,
  toJson,
  unknownPart,
  withField,
  without,
  withoutBlocks,
  writeBlocks,
} from "./content.ts";
import type { BlockReader, RequestPart } from "./entry.ts";
import { defineFormat, type RequestFormat } from "./format.ts";
import { asAddress, fileParts, picturePart } from "./media.ts";
import { anthropicToolChange } from "./tool-changes.ts";

function readDocument(block: JsonRecord): RequestPart[] {
  const source = asRecord(block.source);
  const content = readContent(source.type === "text" ? source.data : (source.content ?? block.content), readBlock);
  const title = block.title ?? asString(block.source) ?? source.url ?? source.file_id;
  const data = source.data ?? asAddress(source.url);
  const [file, ...address] =
    content.length > 0 ? [attachment(title, joinedText(content))] : fileParts(data, undefined, title);
  const about = aboutDocument(block.type === "search_result" && block.title, block.source, block.context);
  return [...about, { ...file, citation: "source" }, ...address, ...content.filter(({ type }) => type === "opaque")];
}

function readText({ text, citations }: JsonRecord): RequestPart[] {
  const parts = textParts(text);
  return asArray(citations).length > 0 ? parts.map((part) => ({ ...part, citation: "reference" })) : parts;
}

function readCall({ id, name, input, caller }: JsonRecord): RequestPart {
  const needs = asString(asRecord(caller).tool_id);
  return needs ? { ...callPart(id, name, input), needs } : callPart(id, name, input);
}

function toolsNamedIn(blocks: unknown): string[] {
  return asArray(blocks).flatMap((block) => asString(asRecord(block).tool_name) ?? []);
}

/** A deferred tool is in the prompt only while a result refers to it, so that result goes over the cut. */
function loading(block: JsonRecord, loads: string[]): Partial<RequestPart> | undefined {
  return loads.length > 0
    ? { loads, carried: { block: without(block, "cache_control"), key: `tools:${loads}` } }
    : undefined;
}

function readResult(block: JsonRecord): RequestPart | RequestPart[] {
  const { tool_use_id, content, status, is_error } = block;
  const failed = is_error === true || status === "failed";
  if (typeof content === "string" && status !== "running") return resultPart(tool_use_id, content, failed);
  const parts = readContent(content, readBlock);
  if (status !== "running") return resultParts(tool_use_id, parts, failed, loading(block, toolsNamedIn(content)));
  const open = without(block, "cache_control");
  return runningResult(tool_use_id, parts, (text) => ({ ...open, content: text || undefined }));
}

/** Each server tool has its own shape of result. A search gives a list of pages whose text is encrypted. */
function readServerResult(block: JsonRecord): RequestPart[] {
  const outcome = asRecord(block.content);
  const parts = readContent(block.content, ({ encrypted_content: page, ...rest }) => {
    const fetched = asRecord(rest.content);
    if (fetched.type === "document") return [...textParts(rest.url), ...readDocument(fetched)];
    const text = textParts(toJson(rest));
    return page ? [...text, { type: "opaque", label: "encrypted page", tokens: encryptedTokens(page) }] : text;
  });
  const failed = asString(outcome.type)?.endsWith("_error") === true;
  const found = asArray(block.content).length > 0 ? ({ citation: "source" } as const) : undefined;
  return resultParts(block.tool_use_id, parts, failed, loading(block, toolsNamedIn(outcome.tool_references)) ?? found);
}

function readToolChange(block: JsonRecord): RequestPart {
  const name = block.type === "tool_addition" ? asString(asRecord(block.tool).name) : undefined;
  const key = anthropicToolChange([block]);
  return { ...carried(without(block, "cache_control"), { key, place: "system" }), loads: name ? [name] : undefined };
}

/** A mark may stand on a block inside a result too. */
function markIn({ content }: JsonRecord): unknown {
  let mark: unknown;
  if (Array.isArray(content))
    for (const block of content) if (isRecord(block)) mark = block.cache_control ?? markIn(block) ?? mark;
  return mark;
}

const BLOCKS: Readonly<Record<string, BlockReader>> = {
  // The packet records these, or names them with a pointer.
  text: readText,
  image: ({ source }) => picturePart(asRecord(source).data ?? asRecord(source).url),
  document: readDocument,
  search_result: readDocument,
  // A call, its results and the calls that it made stay or go together.
  tool_use: readCall,
  server_tool_use: readCall,
  mcp_tool_use: readCall,
  tool_result: readResult,
  mcp_tool_result: readResult,
  web_search_tool_result: readServerResult,
  web_fetch_tool_result: readServerResult,
  advisor_tool_result: readServerResult,
  code_execution_tool_result: readServerResult,
  bash_code_execution_tool_result: readServerResult,
  text_editor_code_execution_tool_result: readServerResult,
  tool_search_tool_result: readServerResult,
  // These go when the cut moves.
  thinking: ({ thinking, signature }) => signedThinking(thinking, signature),
  redacted_thinking: ({ data }) => signedThinking("", data),
  // These matter only beside their own message, and stay or go with it.
  fallback: unknownPart,
  browser_state: unknownPart,
  tool_reference: unknownPart,
  // These are sent again.
  tool_addition: readToolChange,
  tool_removal: readToolChange,
  container_upload: (block) => carried(without(block, "cache_control"), { key: `file:${asString(block.file_id)}` }),
  mcp_tool_listing: (block) => carried(block, { key: `server:${asString(block.mcp_server_name)}` }),
  compaction: ({ content, tool_changes }) => [
    ...textParts(content, "summary"),
    ...readContent(asArray(tool_changes), readToolChange),
  ],
};

const readBlock: BlockReader = byType(BLOCKS, (block) =>
  typeof block.tool_use_id === "string" ? readServerResult(block) : unknownPart(block),
);

/** The parts of a system message, given its `clear_at`. */
export function scopedBy(clearAt: unknown, parts: RequestPart[]): RequestPart[] {
  if (clearAt !== "next_user_message") return parts;
  const label = "system text for one turn";
  return parts.map((part) =>
    part.type === "text" ? { type: "opaque", label, tokens: 0, text: part.text, isTurnScoped: true } : part,
  );
}

export { readBlock as readAnthropicBlock };

export const anthropic: RequestFormat = defineFormat({
  name: "anthropic",
  entryKeys: ["messages"],
  blocks: BLOCKS,
  claimsEntry: (entry) =>
    entry.role !== undefined &&
    (entry.output_config !== undefined ||
      entry.clear_at !== undefined ||
      holdsBlock(entry, ({ type, signature, citations }) =>
        type === "text" || type === "thinking"
          ? Boolean(signature ?? citations)
          : Object.hasOwn(BLOCKS, asString(type) ?? ""),
      )),

  readFields: (body) => ({
    model: body.model,
    outputTokens: body.max_tokens,
    thinking: [body.thinking],
    tools: body.tools,
    declared: [body.output_config, body.output_format],
    isStructured: Boolean(asRecord(body.output_config).format ?? body.output_format),
    constrainsAnswer: Boolean(body.compaction) || (asRecord(body.tool_choice).type ?? "auto") !== "auto",
    thinksManually: asRecord(body.thinking).type === "enabled",
    hidesHistory: asRecord(body.thread).type === "continue",
    // Before there is a token too, since the blocks that come back are joined to a prefill.
    resumable: asRecord(body.resumption).type === "enabled" || Boolean(body.fallback_credit_token),
  }),
  readSystem: (body) => readContent(body.system, readBlock),
  readEntry(entry) {
    const role = readRole(entry.role);
    const parts = scopedBy(entry.clear_at, readContent(entry.content, readBlock));
    const { output_config } = entry;
    if (asRecord(output_config).effort) parts.push(carried({ output_config }, { key: "effort" }));
    return holdsBlock(entry, ({ type }) => type === "compaction") ? { role, parts, compaction: {} } : { role, parts };
  },
  isDeferred: (tool) => tool.defer_loading === true,
  cacheMark(entry) {
    const mark = markIn(entry);
    return mark ? { cache_control: mark } : undefined;
  },
  findCall(entry, id) {
    const call = blocksOf(entry).find((block) => block.id === id);
    return call && without(call, "cache_control", "caller");
  },

  write(role, content, mark) {
    const effort = content.find((block) => asRecord(block).output_config);
    const blocks = writeBlocks(
      content.filter((block) => block !== effort),
      mark,
    );
    const side = role === "tool" ? "user" : role;
    return [{ role: side, ...(blocks.length > 0 && { content: blocks }), ...asRecord(effort) }];
  },
  append: (entry, text) => [{ ...entry, content: writeBlocks([entry.content, text].flat()) }],
  withResults: (entry, rewrite) =>
    mapBlocks(entry, "content", (block) =>
      block.type === "tool_result"
        ? withField(block, "content", rewriteContent(block.content, readBlock, rewrite))
        : block,
    ),
  withoutThinking: (entry, previous) =>
    withoutBlocks(entry, previous, ({ type }) => type === "thinking" || type === "redacted_thinking"),
  withoutCitations: (entry) =>
    mapBlocks(entry, "content", (block) => (block.type === "text" ? without(block, "citations") : block)),
});
