import { asArray, asRecord, asString, type JsonRecord } from "../json.ts";
import { hasCitations, isCitable, withoutCitations } from "./ai-sdk-citations.ts";
import { builtInShapeOf, type FixedShape } from "./ai-sdk-shapes.ts";
import { readCustom, readSettings, uploadOf, withOnlyItemId, writeSystem } from "./ai-sdk-state.ts";
import { scopedBy } from "./anthropic.ts";
import {
  attachment,
  blocksOf,
  byType,
  callPart,
  encryptedTokens,
  holdsBlock,
  mapBlocks,
  readContent,
  readRole,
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
import type { BlockReader, RequestPart, ResultRewriter } from "./entry.ts";
import { defineFormat, type RequestFormat } from "./format.ts";
import { asAddress, fileParts, picturePart } from "./media.ts";
import { searchChange } from "./tool-changes.ts";

const THINKING_KEYS = ["thinking", "think", "thinkingConfig", "reasoning", "reasoningConfig", "reasoningEffort"];

/** Serves both the model messages that a caller writes and the language-model prompt that middleware sees. */

const readPicture: BlockReader = (block) => picturePart(block.image ?? block.data ?? block.url);

function readFile({ data, url, mediaType, filename }: JsonRecord): RequestPart[] {
  const text = asString(asRecord(data).text);
  // Standing apart, it still answers to the pointer that stored packets made from its name.
  if (text) return [{ ...attachment(filename), text, standsApart: true, citation: "source" }];
  const source = asRecord(data).data ?? asAddress(asRecord(data).url) ?? data ?? url;
  const parts = fileParts(source, mediaType, filename ?? asAddress(source));
  return parts.map((part) => (part.isDocument ? { ...part, citation: "source" } : part));
}

function readText(block: JsonRecord): RequestPart[] {
  const isSummary = asRecord(asRecord(block.providerOptions).anthropic).type === "compaction";
  const parts = textParts(block.text, isSummary ? "summary" : undefined);
  return hasCitations(block) ? parts.map((part) => ({ ...part, citation: "reference" })) : parts;
}

/** Marks Claude's thinking, through either of its providers. Other models' reasoning survives a rewrite. */
function signatureOf(block: JsonRecord): unknown {
  const { anthropic, bedrock } = asRecord(block.providerOptions);
  const { signature, redactedData } = asRecord(anthropic ?? bedrock);
  return block.type === "reasoning" ? (signature ?? redactedData) : undefined;
}

function readReasoning(block: JsonRecord): RequestPart {
  const signature = signatureOf(block);
  if (signature !== undefined) return signedThinking(block.text, signature);
  const { openai, azure } = asRecord(block.providerOptions);
  const hiddenTokens = encryptedTokens(asRecord(openai ?? azure).reasoningEncryptedContent);
  return { type: "thinking", text: asString(block.text) ?? "", hiddenTokens };
}

function outputText(output: JsonRecord): string {
  const value = output.value ?? output.reason;
  return asString(value) ?? toJson(value);
}

function hasFailed({ type }: JsonRecord): boolean {
  return type === "error-text" || type === "error-json" || type === "execution-denied";
}

/** The tools that a search found: Anthropic's as references, and OpenAI's whole. */
function foundTools({ toolName, output }: JsonRecord): string[] {
  const { value } = asRecord(output);
  const whole = /tool_?search/i.test(asString(toolName) ?? "") ? asArray(asRecord(value).tools) : [];
  const references = asArray(value)
    .map((item) => asRecord(asRecord(asRecord(item).providerOptions).anthropic ?? item))
    .filter(({ type }) => type === "tool_reference" || type === "tool-reference");
  return [...whole, ...references].flatMap(
    (tool) => asString(asRecord(tool).toolName ?? asRecord(tool).tool_name ?? asRecord(tool).name) ?? [],
  );
}

function readResult(block: JsonRecord): RequestPart[] {
  const output = asRecord(block.output);
  const content = readContent(output.type === "content" ? output.value : outputText(output), readBlock);
  const { status } = asRecord(asRecord(block.providerOptions).anthropic);
  const failed = hasFailed(output) || status === "failed";
  if (status === "running" && !failed) {
    const open = { ...block, providerOptions: { anthropic: { status } } };
    return runningResult(block.toolCallId, content, (value) => ({ ...open, output: { type: "text", value } }));
  }
  const loads = foundTools(block);
  if (loads.length === 0)
    return resultParts(block.toolCallId, content, failed, isCitable(output.value) ? { citation: "source" } : undefined);
  const { tools } = asRecord(output.value);
  const key = tools ? searchChange(tools) : `tools:${loads}`;
  return resultParts(block.toolCallId, content, failed, {
    loads,
    carried: { block: withOnlyItemId(block), key },
  });
}

const BLOCKS: Readonly<Record<string, BlockReader>> = {
  // The packet records these, or names them with a pointer.
  text: readText,
  image: readPicture,
  "image-data": readPicture,
  "image-url": readPicture,
  "image-file-id": readPicture,
  file: readFile,
  "file-data": readFile,
  "file-url": readFile,
  "file-id": readFile,
  media: readFile,
  "reasoning-file": readFile,
  // A call, its approval and its result stay or go together.
  "tool-call": ({ toolCallId, toolName, input, providerOptions }) => {
    const { anthropic, openai, azure } = asRecord(providerOptions);
    const needs = asString(
      asRecord(asRecord(anthropic).caller).toolId ?? asRecord(asRecord(openai ?? azure).caller).callerId,
    );
    return needs ? { ...callPart(toolCallId, toolName, input), needs } : callPart(toolCallId, toolName, input);
  },
  "tool-result": readResult,
  "tool-approval-request": (block) => ({ ...unknownPart(block), provides: asString(block.approvalId) }),
  "tool-approval-response": (block) => ({ ...unknownPart(block), needs: asString(block.approvalId) }),
  // Claude's goes when the cut moves.
  reasoning: readReasoning,
  // A summary or a list of tools is sent again. Any other stays or goes with its message.
  custom: readCustom,
};

const readBlock: BlockReader = byType(BLOCKS, (block) =>
  isCitable(block) ? { ...unknownPart(block), citation: "source" } : unknownPart(block),
);

/** Only the user's own files are uploaded, and not those in a result. */
function readUserBlock(block: JsonRecord): RequestPart | RequestPart[] {
  const upload = block.type === "file" && uploadOf(block);
  return upload ? readFile(block).map((part) => ({ ...part, ...upload })) : readBlock(block);
}

function cacheMarkOf({ providerOptions }: JsonRecord): JsonRecord | undefined {
  for (const [provider, options] of Object.entries(asRecord(providerOptions)))
    for (const key of ["cacheControl", "cache_control", "cachePoint"])
      if (asRecord(options)[key]) return { providerOptions: { [provider]: { [key]: asRecord(options)[key] } } };
  return undefined;
}

function continuesStored({ previousResponseId, previousInteractionId, conversation, thread }: JsonRecord): boolean {
  return Boolean(previousResponseId || previousInteractionId || conversation) || asRecord(thread).type === "continue";
}

/** A list of tools loads none once it is text. */
function fixedShapeOf(block: JsonRecord): FixedShape | undefined {
  return foundTools(block).length > 0 ? {} : builtInShapeOf(block);
}

function rewriteOutput(output: JsonRecord, shape: FixedShape | undefined, rewrite: ResultRewriter): JsonRecord {
  if (shape && !shape.refill) return output;
  if (output.type === "content") return withField(output, "value", rewriteContent(output.value, readBlock, rewrite));
  const original = outputText(output);
  const value = rewrite(original);
  if (value === original) return output;
  if (shape?.refill) return { ...output, value: shape.refill(value) };
  if (output.type === "execution-denied") return { ...output, reason: value };
  return { ...output, type: hasFailed(output) ? "error-text" : "text", value };
}

function rewriteFile(file: JsonRecord, rewrite: ResultRewriter): JsonRecord {
  const data = asRecord(file.data);
  return typeof data.text === "string" ? withField(file, "data", withField(data, "text", rewrite(data.text))) : file;
}

export const aiSdk: RequestFormat = defineFormat({
  name: "ai-sdk",
  entryKeys: ["messages", "prompt"],
  blocks: BLOCKS,
  claimsEntry: (entry) =>
    entry.role !== undefined &&
    (readSettings(entry).length > 0 ||
      holdsBlock(
        entry,
        ({ type, image, mediaType, kind }) =>
          Boolean(image ?? mediaType ?? (type === "custom" && kind)) ||
          /^(?:tool-|reasoning$)/.test(asString(type) ?? ""),
      )),

  readFields(body) {
    const { anthropic, bedrock, ollama } = asRecord(body.providerOptions);
    const options = Object.values(asRecord(body.providerOptions)).map(asRecord);
    const choice = asRecord(body.toolChoice).type ?? body.toolChoice ?? "auto";
    return {
      model: asRecord(body.model).modelId ?? body.model,
      outputTokens: body.maxOutputTokens ?? asRecord(asRecord(ollama).options).num_predict,
      thinking: [body, ...options].flatMap((settings) => THINKING_KEYS.map((key) => settings[key])),
      window: asRecord(asRecord(ollama).options).num_ctx,
      tools: body.tools,
      declared: [asRecord(body.responseFormat).schema],
      constrainsAnswer: choice !== "auto",
      isStructured: (asRecord(body.responseFormat).type ?? "text") !== "text",
      thinksManually: asRecord(asRecord(anthropic).thinking ?? asRecord(bedrock).reasoningConfig).type === "enabled",
      hidesHistory: options.some(continuesStored),
    };
  },
  readSystem: (body) => readContent(body.system ?? body.instructions, (block) => textParts(block.content)),
  readEntry(entry) {
    const parts = readContent(entry.content, entry.role === "user" ? readUserBlock : readBlock);
    const { clearAt } = asRecord(asRecord(entry.providerOptions).anthropic);
    return { role: readRole(entry.role), parts: scopedBy(clearAt, parts).concat(readSettings(entry)) };
  },
  isDeferred: ({ providerOptions }) =>
    Object.values(asRecord(providerOptions)).some((each) => asRecord(each).deferLoading),
  cacheMark: (entry) => [entry, ...blocksOf(entry)].map(cacheMarkOf).find(Boolean),
  findCall(entry, id) {
    const call = blocksOf(entry).find(({ type, toolCallId }) => type === "tool-call" && toolCallId === id);
    return call && without(call, "providerOptions");
  },

  write: (role, content, mark) =>
    role === "system" ? writeSystem(content) : [{ role, content: writeBlocks(content), ...mark }],
  append(entry, text) {
    if (entry.role !== "tool") return [{ ...entry, content: writeBlocks([entry.content, text].flat()) }];
    return blocksOf(entry).some(fixedShapeOf) ? [entry, ...aiSdk.write("user", [text])] : undefined;
  },
  // A result in the assistant's message is the provider's own, and is dropped unless it goes back as it came.
  withResults: (entry, rewrite) =>
    mapBlocks(entry, "content", (block) =>
      block.type === "tool-result" && entry.role !== "assistant"
        ? withField(block, "output", rewriteOutput(asRecord(block.output), fixedShapeOf(block), rewrite))
        : block,
    ),
  withFiles: (entry, rewrite) =>
    mapBlocks(entry, "content", (block) => {
      const output = asRecord(block.output);
      if (output.type !== "content" || entry.role === "assistant") return block;
      return withField(
        block,
        "output",
        mapBlocks(output, "value", (file) => rewriteFile(file, rewrite)),
      );
    }),
  withoutThinking: (entry, previous) => withoutBlocks(entry, previous, (block) => signatureOf(block) !== undefined),
  withoutCitations,
});
