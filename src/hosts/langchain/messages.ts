import { AIMessage, type BaseMessage, type ContentBlock, HumanMessage, SystemMessage, ToolMessage } from "langchain";
import { asArray, asRecord, asString, type JsonRecord } from "../../transcript/json.ts";
import { hasCitations, isCitable } from "../../transcript/requests/ai-sdk-citations.ts";
import { without } from "../../transcript/requests/content.ts";

// LangChain's messages are compacted as an AI SDK prompt. A rewrite copies this key along with every other, and
// nothing counts it, so each entry and block that is kept leads back to the object that it was made from.
const SOURCE = Symbol("source");
/** Leads to an item of OpenAI's, as a cut sends it again. */
const ITEM = Symbol("item");

interface Block extends JsonRecord {
  readonly [SOURCE]?: ContentBlock;
  readonly [ITEM]?: JsonRecord;
}

export interface Entry {
  readonly role: string;
  readonly content: string | readonly Block[];
  readonly providerOptions?: JsonRecord;
  readonly [SOURCE]?: BaseMessage;
}

const ROLES = new Map([
  ["system", "system"],
  ["developer", "system"],
  ["ai", "assistant"],
  ["assistant", "assistant"],
]);

/** Providers repeat in the content what `tool_calls` already says. */
const CALL_BLOCKS = new Set(["tool_use", "tool_call", "functionCall"]);

/** These hold from their message on, so they become its settings. */
const TOOL_CHANGES = new Set<unknown>(["tool_addition", "tool_removal", "additional_tools"]);
const UPDATE = "configuration_update";
/** Opens the names of Anthropic's searches for tools, and the types of their results. */
const TOOL_SEARCH = "tool_search_tool_";

/** A provider's own block may stand in a wrapper. */
function unwrapped(block: unknown): JsonRecord {
  return asRecord(asRecord(block).type === "non_standard" ? asRecord(block).value : block);
}

function settingsOf({ content }: BaseMessage, role: string): JsonRecord {
  const blocks = asArray(content).map((block) => without(unwrapped(block), "cache_control"));
  const changes = role === "system" ? blocks.filter(({ type }) => TOOL_CHANGES.has(type)) : [];
  return { toolChanges: changes.length > 0 && changes, effort: blocks.findLast(({ type }) => type === UPDATE) };
}

/** OpenAI is sent the items that it answered with, which stand beside the content unless that is in standard form. */
function itemBlocks({ content, additional_kwargs, response_metadata }: BaseMessage): Block[] {
  const { output, output_version } = asRecord(response_metadata);
  const items = asArray(output_version === "v1" ? content : (output ?? [additional_kwargs.reasoning])).map(unwrapped);
  const searches: JsonRecord[] = [];
  return items.flatMap<Block>((item) => {
    const { type, id, content, encrypted_content: encryptedContent } = item;
    if (type === "tool_search_call") searches.push(item);
    const search = type === "tool_search_output" && searches.shift();
    if (search) return searchBlocks(search, item);
    if (type === "reasoning" && encryptedContent)
      return { type, text: "", providerOptions: { openai: { reasoningEncryptedContent: encryptedContent } } };
    if (type !== "compaction" || !encryptedContent || content) return [];
    const summary = { type, id, encrypted_content: encryptedContent };
    return {
      type: "custom",
      kind: "openai.compaction",
      providerOptions: { openai: { encryptedContent } },
      [ITEM]: summary,
    };
  });
}

/** With its id, the provider would ask for the reasoning item that a search came with. */
function searchBlocks(call: JsonRecord, found: JsonRecord): Block[] {
  const search = { toolCallId: call.call_id ?? call.id, toolName: "tool_search" };
  const output = { type: "json", value: { tools: found.tools } };
  return [
    { type: "tool-call", ...search, input: call.arguments, [ITEM]: without(call, "id") },
    { type: "tool-result", ...search, output, [ITEM]: without(found, "id") },
  ];
}

/** The kinds of standard citation that are sent to Anthropic as its own. */
const CITED_PLACES = new Set<unknown>(["char", "page", "block", "url", "search"]);

function citationsOf({ citations, annotations }: ContentBlock): readonly unknown[] {
  return asArray(citations ?? asArray(annotations).filter((each) => CITED_PLACES.has(asRecord(each).source)));
}

function convertBlock(block: ContentBlock): JsonRecord {
  const { type, signature } = block;
  const own = unwrapped(block);
  if (CALL_BLOCKS.has(type) || TOOL_CHANGES.has(own.type) || own.type === UPDATE) return { type: "text", text: "" };
  if (own.type === "compaction") return { type: "text", text: own.content, providerOptions: { anthropic: own } };
  if (own.type === "server_tool_use" && asString(own.name)?.startsWith(TOOL_SEARCH))
    return { type: "tool-call", toolCallId: own.id, toolName: own.name, input: own.input };
  if (asString(own.type)?.startsWith(TOOL_SEARCH)) {
    const value = asRecord(own.content).tool_references ?? own.content;
    return { type: "tool-result", toolCallId: own.tool_use_id, output: { type: "json", value } };
  }
  if (isCitable(own)) return own;
  const citations = type === "text" ? citationsOf(block) : [];
  if (citations.length > 0) return { type, text: block.text, providerOptions: { anthropic: { citations } } };
  if (type === "container_upload")
    return {
      type: "file",
      data: { anthropic: block.file_id },
      providerOptions: { anthropic: { containerUpload: true } },
    };
  if (type === "redacted_thinking") {
    return { type: "reasoning", text: "", providerOptions: { anthropic: { redactedData: block.data } } };
  }
  if (type === "thinking" || type === "reasoning") {
    return {
      type: "reasoning",
      text: block.thinking ?? block.reasoning,
      providerOptions: { anthropic: { signature } },
    };
  }
  const {
    data,
    url,
    media_type = block.mimeType ?? block.mime_type,
  } = asRecord(block.source ?? block.image_url ?? block);
  if (type === "text-plain" && block.text) return { type: "file", data: { text: block.text }, filename: block.title };
  const isText = asRecord(block.source).type === "text" && typeof data === "string";
  const bytes = isText ? new TextEncoder().encode(data) : data;
  if (type.startsWith("image")) return { type: "image", image: data ?? url ?? block.image_url };
  return type === "file" || type === "document"
    ? { type: "file", data: bytes ?? url, mediaType: media_type, filename: block.title }
    : block;
}

function blocksOf({ content }: BaseMessage): Block[] {
  const blocks: ContentBlock[] = typeof content === "string" ? [{ type: "text", text: content }] : content;
  return blocks.map((block) => ({ ...convertBlock(block), [SOURCE]: block }));
}

function outputOf(message: ToolMessage): JsonRecord {
  if (message.status === "error") return { type: "error-text", value: message.text };
  if (typeof message.content === "string") return { type: "text", value: message.content };
  return { type: "content", value: blocksOf(message) };
}

export function toEntry(message: BaseMessage): Entry {
  if (ToolMessage.isInstance(message)) {
    const result = {
      type: "tool-result",
      toolCallId: message.tool_call_id,
      toolName: message.name,
      output: outputOf(message),
    };
    return { role: "tool", content: [result], [SOURCE]: message };
  }
  const calls = (AIMessage.isInstance(message) ? (message.tool_calls ?? []) : []).map(({ id, name, args }) => ({
    type: "tool-call",
    toolCallId: id,
    toolName: name,
    input: args,
  }));
  const role = ROLES.get("role" in message ? String(message.role) : message.type) ?? "user";
  const cacheControl = asArray(message.content)
    .map((block) => asRecord(block).cache_control)
    .findLast(Boolean);
  return {
    role,
    content: [...itemBlocks(message), ...blocksOf(message), ...calls],
    providerOptions: { anthropic: { cacheControl }, langchain: settingsOf(message, role) },
    [SOURCE]: message,
  };
}

function restoreBlocks(blocks: readonly Block[]): ContentBlock[] {
  return blocks.flatMap((block) => {
    const source = block[SOURCE];
    if (source?.type === "text-plain" && source.text) return { ...source, text: asRecord(block.data).text };
    if (block.type !== "text" || (source && source.type !== "text")) return source ?? [];
    const lostCitations = source && !hasCitations(block) && citationsOf(source).length > 0;
    return {
      ...(lostCitations ? without(source, "citations", "annotations") : source),
      type: "text",
      text: block.text,
    };
  });
}

function resultContent({ output }: Block): string | ContentBlock[] {
  const { value } = asRecord(output);
  return asString(value) ?? restoreBlocks(asArray(value).map(asRecord));
}

/** The entries that a cut writes: the packet, what is carried, and the turns between them. */
function newMessages({ role, content, providerOptions }: Entry): BaseMessage | BaseMessage[] {
  if (typeof content === "string") {
    const settings = Object.values(asRecord(providerOptions?.langchain)).flat() as ContentBlock[];
    const text = content ? [{ type: "text", text: content }] : [];
    return new SystemMessage({ content: settings.length > 0 ? [...text, ...settings] : content });
  }
  const output = content.flatMap((block) => block[ITEM] ?? []);
  if (output.length > 0) {
    // OpenAI is sent the output alone, and another provider would refuse an empty message.
    const items = new AIMessage({ content: "(Kept for OpenAI.)", response_metadata: { output } });
    const rest = content.filter((block) => !block[ITEM]);
    return rest.length > 0 ? [items, newMessages({ role, content: rest })].flat() : items;
  }
  if (role === "tool")
    return content.map(
      (block) => new ToolMessage({ tool_call_id: String(block.toolCallId), content: resultContent(block) }),
    );
  const texts = restoreBlocks(content).map((block) => without(unwrapped(block), "cache_control") as ContentBlock);
  const { cacheControl } = asRecord(providerOptions?.anthropic);
  if (cacheControl) Object.assign(texts.at(-1) ?? {}, { cache_control: cacheControl });
  const said = texts.length > 1 || cacheControl ? texts : (asString(texts[0]?.text) ?? "");
  if (role === "user") return new HumanMessage({ content: said });
  const calls = content.filter((block) => block.type === "tool-call" && !block[SOURCE]);
  const tool_calls = calls.map((call) => ({
    id: String(call.toolCallId),
    name: String(call.toolName),
    args: asRecord(call.input),
  }));
  return new AIMessage({ content: said, tool_calls });
}

/** A rewrite also shortens results, drops thinking and asks for a note. Every other message comes back as itself. */
export function toMessages(rewritten: readonly Entry[], originals: readonly Entry[]): BaseMessage[] {
  const untouched = new Set(originals);
  return rewritten.flatMap((entry) => {
    const source = entry[SOURCE];
    if (source === undefined) return newMessages(entry);
    if (untouched.has(entry)) return source;
    const blocks = entry.content as readonly Block[];
    if (ToolMessage.isInstance(source)) return new ToolMessage({ ...source, content: resultContent(blocks[0] ?? {}) });
    if (AIMessage.isInstance(source)) return new AIMessage({ ...source, content: restoreBlocks(blocks) });
    return new HumanMessage({ ...(source as HumanMessage), content: restoreBlocks(blocks) });
  });
}
