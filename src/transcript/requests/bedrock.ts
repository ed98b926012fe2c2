import { asArray, asRecord, asString, type JsonRecord } from "../json.ts";
import {
  aboutDocument,
  attachment,
  blocksOf,
  byKey,
  callPart,
  carried,
  holdsBlock,
  isText,
  joinedText,
  mapBlocks,
  readContent,
  readRole,
  resultParts,
  signedThinking,
  textParts,
  toJson,
  unknownPart,
  withoutBlocks,
} from "./content.ts";
import type { BlockReader, RequestPart, ResultRewriter } from "./entry.ts";
import { defineFormat, type RequestFormat } from "./format.ts";
import { fileParts, picturePart } from "./media.ts";

// Bedrock's Converse API. A block is an object with one key, which names its type.

function readDocument({ name, title, format, source, content, context }: JsonRecord): RequestPart[] {
  const { text, content: blocks = content } = asRecord(source);
  const said = joinedText(readContent(text ?? blocks, readBlock));
  const type = /^(?:txt|md|csv|html)$/.test(asString(format) ?? "") ? "text/plain" : undefined;
  const [file, ...address] = said ? [attachment(name ?? title, said)] : fileParts(dataIn({ source }), type, name);
  return [...aboutDocument(title, source, context), { ...file, citation: "source" }, ...address];
}

/** Models other than Claude sign nothing, and their reasoning survives a rewrite. */
function signatureOf({ reasoningContent }: JsonRecord): unknown {
  const { reasoningText, redactedContent } = asRecord(reasoningContent);
  return asRecord(reasoningText).signature ?? redactedContent;
}

function readReasoning(block: JsonRecord): RequestPart {
  const text = asString(asRecord(asRecord(block.reasoningContent).reasoningText).text) ?? "";
  return signatureOf(block) ? signedThinking(text, signatureOf(block)) : { type: "thinking", text };
}

function citedText({ citationsContent }: JsonRecord): string {
  return joinedText(readContent(asRecord(citationsContent).content, readBlock));
}

function dataIn(media: unknown): unknown {
  const { bytes, s3Location } = asRecord(asRecord(media).source);
  return bytes ?? asRecord(s3Location).uri;
}

const BLOCKS: Readonly<Record<string, BlockReader>> = {
  // The packet records these, or names them with a pointer.
  text: ({ text }) => textParts(text),
  json: ({ json }) => textParts(toJson(json)),
  citationsContent: (block) => ({ type: "text", text: citedText(block), citation: "reference" }),
  guardContent: ({ guardContent: guarded }) =>
    asRecord(guarded).image ? readBlock(asRecord(guarded)) : textParts(asRecord(asRecord(guarded).text).text),
  image: ({ image }) => picturePart(dataIn(image)),
  audio: ({ audio }) => fileParts(dataIn(audio), "audio"),
  video: ({ video }) => fileParts(dataIn(video), "video"),
  document: ({ document }) => readDocument(asRecord(document)),
  searchResult: ({ searchResult }) => readDocument(asRecord(searchResult)),
  // These stay or go together.
  toolUse: ({ toolUse }) => callPart(asRecord(toolUse).toolUseId, asRecord(toolUse).name, asRecord(toolUse).input),
  toolResult({ toolResult }) {
    const { toolUseId, content, status } = asRecord(toolResult);
    return resultParts(toolUseId, readContent(content, readBlock), status === "error");
  },
  // This goes when the cut moves.
  reasoningContent: readReasoning,
  // These are sent again, the last after the packet.
  toolAddition: (block) => carried(block, { place: "system" }),
  toolRemoval: (block) => carried(block, { place: "system" }),
  cachePoint: () => [],
};

const readBlock: BlockReader = byKey(BLOCKS, unknownPart);

function rewriteResult(block: JsonRecord, rewrite: ResultRewriter): JsonRecord {
  const [result] = block.toolResult ? readContent(block, readBlock) : [];
  const text = result?.type === "result" ? rewrite(result.text) : undefined;
  if (result?.type !== "result" || text === result.text) return block;
  const media = blocksOf(asRecord(block.toolResult)).filter((inner) => !isText(inner, readBlock));
  return { toolResult: { ...asRecord(block.toolResult), content: [{ text }, ...media] } };
}

function isPlainResult({ toolResult }: JsonRecord): boolean {
  return Boolean(toolResult) && blocksOf(asRecord(toolResult)).every(({ text, json }) => (text ?? json) !== undefined);
}

export const bedrock: RequestFormat = defineFormat({
  name: "bedrock",
  entryKeys: ["messages"],
  blocks: BLOCKS,
  claimsBody: (body) => Boolean(body.modelId ?? body.toolConfig ?? body.inferenceConfig),
  claimsEntry: (entry) =>
    entry.role !== undefined &&
    holdsBlock(entry, (block) => !("type" in block) && Object.keys(block).some((key) => Object.hasOwn(BLOCKS, key))),

  readFields(body) {
    const { tools, toolChoice } = asRecord(body.toolConfig);
    const { thinking, reasoning_config, reasoningConfig, output_config } = asRecord(body.additionalModelRequestFields);
    const schema = asRecord(body.outputConfig).textFormat ?? asRecord(output_config).format;
    return {
      model: body.modelId,
      outputTokens: asRecord(body.inferenceConfig).maxTokens,
      thinking: [thinking, reasoning_config, reasoningConfig],
      tools,
      declared: [schema],
      isStructured: Boolean(schema),
      constrainsAnswer: Boolean(asRecord(toolChoice).any ?? asRecord(toolChoice).tool),
      thinksManually: asRecord(thinking ?? reasoning_config).type === "enabled",
    };
  },
  readSystem: (body) => readContent(body.system, readBlock),
  readEntry: (entry) => ({ role: readRole(entry.role), parts: readContent(entry.content, readBlock) }),
  cacheMark: (entry) => blocksOf(entry).findLast(({ cachePoint }) => cachePoint),

  write(role, content, mark) {
    const blocks = content.map((block) => (typeof block === "string" ? { text: block } : block));
    return [{ role, content: mark ? [...blocks, mark] : blocks }];
  },
  // Models such as Llama refuse text beside results. Those that take pictures or documents in a result don't.
  append: (entry, text) =>
    holdsBlock(entry, isPlainResult) && blocksOf(entry).every((block) => block.cachePoint || isPlainResult(block))
      ? undefined
      : [{ ...entry, content: [...asArray(entry.content), { text }] }],
  withResults: (entry, rewrite) => mapBlocks(entry, "content", (block) => rewriteResult(block, rewrite)),
  // Roles have to alternate here, so an entry stays even where nothing of it does.
  withoutThinking: (entry) =>
    withoutBlocks(entry, undefined, (block) => Boolean(signatureOf(block))) ?? { ...entry, content: [{ text: "…" }] },
  withoutCitations: (entry) =>
    mapBlocks(entry, "content", (block) => (block.citationsContent ? { text: citedText(block) || "…" } : block)),
});
