import { AIMessage, type BaseMessage, type ContentBlock, HumanMessage, SystemMessage, ToolMessage } from "langchain";
import { asArray, asRecord, asString, type JsonRecord } from "../../transcript/json.ts";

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

function convertBlock(block: ContentBlock): JsonRecord {
  const { type, signature } = block;
  if (CALL_BLOCKS.has(type)) return { type: "text", text: "" };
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
    content: [...blocksOf(message), ...calls],
    providerOptions: { anthropic: { cacheControl } },
    [SOURCE]: message,
  };
}

function restoreBlocks(blocks: readonly Block[]): ContentBlock[] {
  return blocks.flatMap((block) => {
    const source = block[SOURCE];
    if (block.type !== "text" || CALL_BLOCKS.has(source?.type ?? "")) return source ?? [];
    return { ...source, type: "text", text: block.text };
  });
}

function resultContent({ output }: Block): string | ContentBlock[] {
  const { value } = asRecord(output);
  return asString(value) ?? restoreBlocks(asArray(value).map(asRecord));
}

/** The entries that a cut writes: the packet, what is carried, and the turns between them. */
function newMessages({ role, content, providerOptions }: Entry): BaseMessage | BaseMessage[] {
  if (typeof content === "string") return new SystemMessage(content);
  if (role === "tool")
    return content.map(
      (block) => new ToolMessage({ tool_call_id: String(block.toolCallId), content: resultContent(block) }),
    );
  const texts = restoreBlocks(content);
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
