import { asArray, asRecord, asString, type JsonRecord } from "../json.ts";
import {
  callPart,
  encryptedTokens,
  mapBlocks,
  readContent,
  readRole,
  resultParts,
  rewriteContent,
  signedThinking,
  textParts,
  toJson,
  unknownPart,
  withField,
  withoutBlocks,
} from "./content.ts";
import { defineFormat, type RequestFormat, type RequestPart } from "./format.ts";
import { filePart, picturePart } from "./media.ts";

/** The blocks that can stand inside a tool result as well as in a message. */
function readPlainBlock(block: JsonRecord): RequestPart | RequestPart[] {
  const source = asRecord(block.source);
  switch (block.type) {
    case "text":
      return textParts(block.text);
    case "image":
      return picturePart(source.data);
    case "search_result":
      return attachedText(block.content);
    case "document":
      if (source.type === "text") return textParts(source.data, "injected");
      return source.type === "content" ? attachedText(source.content) : filePart(source.data);
    default:
      return unknownPart(block);
  }
}

function attachedText(content: unknown): RequestPart[] {
  if (typeof content === "string") return textParts(content, "injected");
  return readContent(content, (block) =>
    block.type === "image" ? picturePart(asRecord(block.source).data) : textParts(block.text, "injected"),
  );
}

export function readAnthropicBlock(block: JsonRecord): RequestPart | RequestPart[] {
  switch (block.type) {
    case "tool_use":
    case "server_tool_use":
    case "mcp_tool_use":
      return callPart(block.id, block.name, block.input);
    case "tool_result":
    case "mcp_tool_result":
      return resultParts(block.tool_use_id, readContent(block.content, readPlainBlock), block.is_error === true);
    case "thinking":
      return signedThinking(block.thinking, block.signature);
    case "redacted_thinking":
      return signedThinking("", block.data);
    case "compaction":
      return textParts(block.content, "summary");
    default:
      return typeof block.tool_use_id === "string" ? readServerResult(block) : readPlainBlock(block);
  }
}

/** Each server tool has its own shape of result. A search gives a list of pages whose text is encrypted. */
function readServerResult({ tool_use_id: id, content }: JsonRecord): RequestPart[] {
  const failed = asString(asRecord(content).type)?.endsWith("_error") === true;
  const parts = readContent(content, ({ encrypted_content: page, ...rest }) => {
    const fetched = asRecord(rest.content);
    if (fetched.type === "document") return [textParts(rest.url), readPlainBlock(fetched)].flat();
    const text = textParts(toJson(rest));
    return page ? [...text, { type: "opaque", label: "encrypted page", tokens: encryptedTokens(page) }] : text;
  });
  return resultParts(id, parts, failed);
}

function holds(entry: JsonRecord, type: string): boolean {
  return asArray(entry.content).some((block) => asRecord(block).type === type);
}

export const anthropic: RequestFormat = defineFormat({
  name: "anthropic",
  entryKeys: ["messages"],
  target: (body) => ({ model: body.model, outputTokens: body.max_tokens }),
  readSystem: (body) => readContent(body.system, readPlainBlock),
  readEntry(entry) {
    const role = readRole(entry.role);
    const parts = readContent(entry.content, readAnthropicBlock);
    return holds(entry, "compaction") ? { role, parts, compaction: {} } : { role, parts };
  },
  opening(packet, carried) {
    const turn = { role: "user", content: [{ type: "text", text: packet }] };
    // A system entry must follow a user turn, so several become one.
    const content = carried.flatMap((entry) => asArray(entry.content));
    return carried.length > 0 ? [turn, { role: "system", content }] : [turn];
  },
  withResults: (entry, rewrite) =>
    mapBlocks(entry, "content", (block) =>
      block.type === "tool_result"
        ? withField(block, "content", rewriteContent(block.content, readPlainBlock, rewrite))
        : block,
    ),
  withoutThinking: (entry, previous) =>
    withoutBlocks(entry, previous, ({ type }) => type === "thinking" || type === "redacted_thinking"),
  outlivesCut: (entry) => entry.role === "system" && (holds(entry, "tool_addition") || holds(entry, "tool_removal")),
  carriesBeforeAssistant: true,
  thinksManually: (body) => asRecord(body.thinking).type === "enabled",
});
