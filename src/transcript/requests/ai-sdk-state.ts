import { asArray, asRecord, asString, isRecord, type JsonRecord } from "../json.ts";
import { carried, encryptedTokens, unknownPart, without } from "./content.ts";
import type { Content, RequestPart } from "./entry.ts";
import { anthropicToolChange } from "./tool-changes.ts";

// The AI SDK has no parts for a conversation's state. Its providers find that in `providerOptions`.

/** The options of a system message that hold from there on. A list adds to the earlier ones, and a value replaces. */
const SETTINGS = new Set(["toolChanges", "effort", "additionalTools", "reasoningEffortUpdate", "textFormatUpdate"]);

function toolsAdded(changes: unknown): string[] {
  const additions = asArray(changes).filter((change) => asRecord(change).type === "tool_addition");
  return additions.flatMap((change) => asString(asRecord(change).toolName) ?? []);
}

export function readSettings({ role, providerOptions }: JsonRecord): RequestPart[] {
  const parts: RequestPart[] = [];
  for (const [provider, options] of Object.entries(asRecord(providerOptions))) {
    // LangChain's middleware puts its own blocks under its name, and takes them on any message.
    if (role !== "system" && provider !== "langchain") continue;
    for (const [name, value] of Object.entries(asRecord(options))) {
      if (!value || !SETTINGS.has(name)) continue;
      const listKey =
        name === "toolChanges" && /^(?:anthropic|langchain)$/.test(provider) ? anthropicToolChange(value) : undefined;
      const key = Array.isArray(value) ? listKey : `${provider}:${name}`;
      const setting = carried({ type: "setting", provider, name, value }, { key, place: "system" });
      parts.push({ ...setting, loads: toolsAdded(value) });
    }
  }
  return parts;
}

/** Both providers refuse two changes in a row, so all the settings share a message. */
export function writeSystem(content: readonly Content[]): JsonRecord[] {
  const message = { role: "system", content: content.filter(asString).join("\n\n") };
  const records = content.filter(isRecord);
  if (records.length === 0) return [message];
  // What goes ahead of the packet is a summary, which only the assistant may hold.
  if (records.every(({ type }) => type !== "setting")) return [{ role: "assistant", content: records }];

  let providerOptions: JsonRecord = {};
  for (const { provider, name, value } of records) {
    const options = asRecord(providerOptions[String(provider)]);
    const merged = Array.isArray(value) ? asArray(options[String(name)]).concat(value) : value;
    providerOptions = { ...providerOptions, [String(provider)]: { ...options, [String(name)]: merged } };
  }
  // OpenAI takes settings only without text.
  const standsAlone = message.content && (providerOptions.openai || providerOptions.azure);
  return standsAlone ? [message, { ...message, content: "", providerOptions }] : [{ ...message, providerOptions }];
}

export function readCustom(block: JsonRecord): RequestPart {
  const { anthropic, openai, azure } = asRecord(block.providerOptions);
  if (block.kind === "anthropic.mcp_tool_listing")
    return carried(block, { key: `server:${asString(asRecord(anthropic).mcp_server_name)}` });
  if (block.kind !== "openai.compaction") return unknownPart(block);
  const hidden = encryptedTokens(asRecord(openai ?? azure).encryptedContent);
  return { ...unknownPart(block), tokens: hidden, carried: { block, key: "summary", place: "first" } };
}

/** A file that goes into the container. Its cache mark stays behind. */
export function uploadOf({ data, providerOptions, ...file }: JsonRecord): Pick<RequestPart, "carried"> | undefined {
  const id = asString(asRecord(asRecord(data).reference ?? data).anthropic);
  if (!id || !asRecord(asRecord(providerOptions).anthropic).containerUpload) return undefined;
  const block = { ...file, data, providerOptions: { anthropic: { containerUpload: true } } };
  return { carried: { block, key: `file:${id}` } };
}

/** Without its own id, OpenAI's provider would send the result of a search under that of its call. */
export function withOnlyItemId(result: JsonRecord): JsonRecord {
  for (const [provider, options] of Object.entries(asRecord(result.providerOptions))) {
    const { itemId } = asRecord(options);
    if (itemId) return { ...result, providerOptions: { [provider]: { itemId } } };
  }
  return without(result, "providerOptions");
}
