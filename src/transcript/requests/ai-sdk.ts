import { asRecord, asString, type JsonRecord } from "../json.ts";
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
import { defineFormat, type RequestFormat, type RequestPart, type ResultRewriter } from "./format.ts";
import { filePart, picturePart } from "./media.ts";

/** Serves both the model messages that a caller writes and the language-model prompt that middleware sees. */

function readPlainBlock(block: JsonRecord): RequestPart | RequestPart[] {
  const type = asString(block.type) ?? "";
  if (type === "text") return textParts(block.text);
  if (type.startsWith("image")) return picturePart(block.image ?? block.data ?? block.url);
  if (type.startsWith("file") || type === "media")
    return filePart(asRecord(block.data).data ?? block.data ?? block.url, block.mediaType);
  return unknownPart(block);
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
  const hiddenTokens = encryptedTokens(asRecord(asRecord(block.providerOptions).openai).reasoningEncryptedContent);
  return { type: "thinking", text: asString(block.text) ?? "", hiddenTokens };
}

function outputText(output: JsonRecord): string {
  const value = output.value ?? output.reason;
  return asString(value) ?? toJson(value);
}

function hasFailed({ type }: JsonRecord): boolean {
  return type === "error-text" || type === "error-json" || type === "execution-denied";
}

function readResult(block: JsonRecord): RequestPart[] {
  const output = asRecord(block.output);
  const content = readContent(output.type === "content" ? output.value : outputText(output), readPlainBlock);
  return resultParts(block.toolCallId, content, hasFailed(output));
}

function readBlock(block: JsonRecord): RequestPart | RequestPart[] {
  if (block.type === "tool-call") return callPart(block.toolCallId, block.toolName, block.input);
  if (block.type === "tool-result") return readResult(block);
  return block.type === "reasoning" ? readReasoning(block) : readPlainBlock(block);
}

function rewriteOutput(output: JsonRecord, rewrite: ResultRewriter): JsonRecord {
  if (output.type === "content")
    return withField(output, "value", rewriteContent(output.value, readPlainBlock, rewrite));
  const original = outputText(output);
  const value = rewrite(original);
  if (value === original) return output;
  if (output.type === "execution-denied") return { ...output, reason: value };
  return { ...output, type: hasFailed(output) ? "error-text" : "text", value };
}

export const aiSdk: RequestFormat = defineFormat({
  name: "ai-sdk",
  entryKeys: ["messages", "prompt"],
  target: (body) => ({
    model: asRecord(body.model).modelId ?? body.model,
    outputTokens: body.maxOutputTokens,
    window: asRecord(asRecord(asRecord(body.providerOptions).ollama).options).num_ctx,
  }),
  readSystem: (body) => readContent(body.system ?? body.instructions, (block) => textParts(block.content)),
  readEntry: (entry) => ({ role: readRole(entry.role), parts: readContent(entry.content, readBlock) }),
  opening: (packet) => [{ role: "user", content: [{ type: "text", text: packet }] }],
  withResults: (entry, rewrite) =>
    mapBlocks(entry, "content", (block) =>
      block.type === "tool-result" ? withField(block, "output", rewriteOutput(asRecord(block.output), rewrite)) : block,
    ),
  withoutThinking: (entry, previous) => withoutBlocks(entry, previous, (block) => signatureOf(block) !== undefined),
  thinksManually({ providerOptions }) {
    const { anthropic, bedrock } = asRecord(providerOptions);
    return asRecord(asRecord(anthropic).thinking ?? asRecord(bedrock).reasoningConfig).type === "enabled";
  },
});
