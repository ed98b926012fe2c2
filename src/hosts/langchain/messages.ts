import { AIMessage, type BaseMessage, type ContentBlock, HumanMessage, ToolMessage } from "langchain";
import { asArray, asRecord, asString, type JsonRecord } from "../../transcript/json.ts";

// LangChain's messages are compacted as an AI SDK prompt. A rewrite copies this key along with every other, and
// nothing counts it, so each entry and block that is kept leads back to the object that it was made from.
const SOURCE = Symbol("source");

interface Block extends JsonRecord {
  readonly [SOURCE]?: ContentBlock;
}

export interface Entry {
  readonly role: string;
  readonly content: readonly Block[];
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
  if (type.startsWith("image")) return { type: "image", image: data ?? url ?? block.image_url };
  return type === "file" || type === "document" ? { type: "file", data: data ?? url, mediaType: media_type } : block;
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
    const result = { type: "tool-result", toolCallId: message.tool_call_id, output: outputOf(message) };
    return { role: "tool", content: [result], [SOURCE]: message };
  }
  const calls = (AIMessage.isInstance(message) ? (message.tool_calls ?? []) : []).map(({ id, name, args }) => ({
    type: "tool-call",
    toolCallId: id,
    toolName: name,
    input: args,
  }));
  const role = ROLES.get("role" in message ? String(message.role) : message.type) ?? "user";
  return { role, content: [...blocksOf(message), ...calls], [SOURCE]: message };
}

function restoreBlocks(blocks: readonly Block[]): ContentBlock[] {
  return blocks.flatMap((block) => {
    const source = block[SOURCE];
    if (block.type !== "text" || CALL_BLOCKS.has(source?.type ?? "")) return source ?? [];
    return { ...source, type: "text", text: block.text };
  });
}

/** A rewrite adds the packet, shortens results and drops thinking. Every other message comes back as itself. */
export function toMessages(rewritten: readonly Entry[], originals: readonly Entry[]): BaseMessage[] {
  const untouched = new Set(originals);
  return rewritten.map((entry) => {
    const source = entry[SOURCE];
    if (source === undefined) return new HumanMessage(entry.content.map(({ text }) => text).join("\n"));
    if (untouched.has(entry)) return source;
    if (AIMessage.isInstance(source)) return new AIMessage({ ...source, content: restoreBlocks(entry.content) });
    const { value } = asRecord(entry.content[0]?.output);
    const content = asString(value) ?? restoreBlocks(asArray(value).map(asRecord));
    return new ToolMessage({ ...(source as ToolMessage), content });
  });
}
