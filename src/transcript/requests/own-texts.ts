import { isRecord, type JsonRecord } from "../json.ts";
import { withField } from "./content.ts";
import type { ResultRewriter } from "./entry.ts";

/** The entry with its plain texts rewritten. Every format has those as a string, or in the `text` of a block. */
export function withOwnTexts(entry: JsonRecord, rewrite: ResultRewriter): JsonRecord {
  function rewritten(block: unknown): unknown {
    if (typeof block === "string") return rewrite(block);
    return isRecord(block) && typeof block.text === "string" ? withField(block, "text", rewrite(block.text)) : block;
  }
  const key = entry.content === undefined ? "parts" : "content";
  const held = entry[key];
  return withField(entry, key, Array.isArray(held) ? held.map(rewritten) : rewritten(held));
}
