import { AIMessage, type BaseMessage, type ContentBlock, HumanMessage, SystemMessage, ToolMessage } from "langchain";
import { asArray, asRecord, asString, type JsonRecord } from "../../transcript/json.ts";
import { hasCitations } from "../../transcript/requests/ai-sdk-citations.ts";
import { without } from "../../transcript/requests/content.ts";

// LangChain's messages are compacted as an AI SDK prompt. A rewrite copies this key along with every other, and
// nothing counts it, so each entry and block that is kept leads back to the object that it was made from.
const SOURCE = Symbol("source");

interface Block extends JsonRecord {
  readonly [SOURCE]?: ContentBlock;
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
function encryptedBlocks({ content, additional_kwargs, response_metadata }: BaseMessage): Block[] {
  const { output, output_version } = asRecord(response_metadata);
  const items = asArray(output_version === "v1" ? content : (output ?? [additional_kwargs.reasoning])).map(unwrapped);
  return items.flatMap<Block>(({ type, id: itemId, content, encrypted_content: encryptedContent }) => {
    if (type === "reasoning" && encryptedContent)
      return { type, text: "", providerOptions: { openai: { reasoningEncryptedContent: encryptedContent } } };
    if (type !== "compaction" || !encryptedContent || content) return [];
    return { type: "custom", kind: "openai.compaction", providerOptions: { openai: { itemId, encryptedContent } } };
  });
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
    content: [...encryptedBlocks(message), ...blocksOf(message), ...calls],
    providerOptions: { anthropic: { cacheControl }, langchain: settingsOf(message, role) },
    [SOURCE]: message,
  };
}

function restoreBlocks(blocks: readonly Block[]): ContentBlock[] {
  return blocks.flatMap((block) => {
    const source = block[SOURCE];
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
  if (content[0]?.kind === "openai.compaction") {
    const { itemId: id, encryptedContent: encrypted_content } = asRecord(asRecord(content[0].providerOptions).openai);
    return new AIMessage({
      // OpenAI is sent the output alone, and another provider would refuse an empty message.
      content: "(An encrypted summary.)",
      response_metadata: { output: [{ type: "compaction", id, encrypted_content }] },
    });
  }
  if (role === "tool")
    return content.map(
      (block) => new ToolMessage({ tool_call_id: String(block.toolCallId), content: resultContent(block) }),
    );
  const texts = restoreBlocks(content).map((block) => without(block, "cache_control") as ContentBlock);
  const { cacheControl } = asRecord(providerOptions?.anthropic);
  if (cacheControl) Object.assign(texts.at(-1) ?? {}, { cache_control: cacheControl });
  const said = texts.length > 1 || cacheControl ? texts : (asString(texts[0]?.text) ?? "");
  if (role === "user") return new HumanMessage({ content: said });
  const calls = content.filter(({ type }) => type === "tool-call");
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
