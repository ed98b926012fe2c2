import { asArray, asRecord, type JsonRecord } from "../json.ts";
import { mapBlocks, without } from "./content.ts";

// Only Anthropic is sent citations back, and it refuses one whose source is gone.

/** What its web tools find, as the AI SDK has that, and the blocks that LangChain's middleware hands on. */
const SOURCE = /^(?:(?:web_)?search_result|web_fetch_result|web_(?:search|fetch)_tool_result|server_tool_call_result)$/;

/** Takes a block, or the value of a result. */
export function isCitable(value: unknown): boolean {
  const { type } = asRecord(Array.isArray(value) ? value[0] : value);
  return typeof type === "string" && SOURCE.test(type);
}

export function hasCitations({ type, providerOptions }: JsonRecord): boolean {
  return type === "text" && asArray(asRecord(asRecord(providerOptions).anthropic).citations).length > 0;
}

export function withoutCitations(entry: JsonRecord): JsonRecord {
  return mapBlocks(entry, "content", (block) => {
    if (!hasCitations(block)) return block;
    const options = asRecord(block.providerOptions);
    return { ...block, providerOptions: { ...options, anthropic: without(asRecord(options.anthropic), "citations") } };
  });
}
