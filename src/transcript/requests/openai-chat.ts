import { asArray, asRecord, asString, isRecord, type JsonRecord } from "../json.ts";
import {
  blocksOf,
  byType,
  callPart,
  holdsBlock,
  readContent,
  readRole,
  resultParts,
  rewriteContent,
  signedThinking,
  textParts,
  unknownPart,
  withField,
  without,
  writeBlocks,
} from "./content.ts";
import type { BlockReader, RequestPart } from "./entry.ts";
import { defineFormat, type Earlier, type RequestFormat } from "./format.ts";
import { filePart, fileParts, picturePart } from "./media.ts";
import { pairByOrder } from "./pairing.ts";

/** How vLLM, SGLang and llama.cpp hold an answer to a form. */
const GRAMMARS =
  "structured_outputs guided_json guided_regex guided_choice guided_grammar json_schema grammar regex ebnf".split(" ");

/** The packet records each, or names it with a pointer. */
const BLOCKS: Readonly<Record<string, BlockReader>> = {
  text: ({ text }) => textParts(text),
  refusal: ({ refusal }) => textParts(refusal),
  image_url: ({ image_url: image }) => picturePart(asRecord(image).url ?? image),
  input_audio: ({ input_audio: audio }) => filePart(asRecord(audio).data, "audio"),
  file: ({ file }) => fileParts(asRecord(file).file_data, undefined, asRecord(file).filename ?? asRecord(file).file_id),
};

const readBlock = byType(BLOCKS, (block) => (isSigned(block) ? [] : unknownPart(block)));

/** Where routers put Claude's thinking: OpenRouter, LiteLLM, and those that pass Anthropic's blocks through. */
const THINKING_LISTS = ["reasoning_details", "thinking_blocks", "content"];
const CLAIMED_FIELDS = ["tool_calls", "tool_call_id", "function_call", "reasoning_content", "reasoning_details"];

/** Gemini's and OpenAI's encrypted details have to go back, and survive a rewrite. */
function isSigned(block: unknown): boolean {
  const { type, format, signature } = asRecord(block);
  if (typeof format === "string" && format !== "unknown") return format.startsWith("anthropic");
  return type === "redacted_thinking" || ((type === "thinking" || type === "reasoning.text") && Boolean(signature));
}

function readThinking(entry: JsonRecord): RequestPart[] {
  const lists = [...THINKING_LISTS.map((key) => entry[key]), asRecord(entry.provider_specific_fields).thinking_blocks];
  const signed = asArray(lists.find((list) => asArray(list).some(isSigned))).filter(isSigned);
  if (signed.length > 0)
    return signed.map(asRecord).map((each) => signedThinking(each.thinking ?? each.text, each.signature ?? each.data));
  const text = asString(entry.reasoning_content) ?? asString(entry.reasoning);
  return text ? [{ type: "thinking", text }] : [];
}

function withoutThinking(entry: JsonRecord): JsonRecord {
  if (entry.role !== "assistant" || !readThinking(entry)[0]?.bound) return entry;
  // The readable copy goes too, since a router would send it on as thinking without a signature.
  const left: Record<string, unknown> = { ...without(entry, "reasoning", "reasoning_content") };
  for (const key of THINKING_LISTS.filter((key) => Array.isArray(entry[key]))) {
    left[key] = asArray(entry[key]).filter((block) => !isSigned(block));
    if (asArray(left[key]).length === 0) delete left[key];
  }
  const extra = entry.provider_specific_fields;
  if (isRecord(extra)) left.provider_specific_fields = without(extra, "thinking_blocks");
  return left.content || asArray(left.tool_calls).length > 0 ? left : { ...left, content: "…" };
}

/** Some compatible servers leave every id empty. */
const pairing = pairByOrder({
  isReply: ({ role }) => role === "assistant",
  callsIn: ({ tool_calls }) => asArray(tool_calls).map((call) => ({ id: asRecord(call).id })),
  resultsIn: ({ role, tool_call_id: id }) => (role === "tool" ? [{ id }] : []),
});

function readCall(call: JsonRecord, id: unknown): RequestPart {
  const { name, arguments: json, input } = asRecord(call.function ?? call.custom);
  return callPart(id, name, json ?? input);
}

function readParts(entry: JsonRecord, earlier?: Earlier): RequestPart[] {
  const content = readContent(entry.content, readBlock);
  // The older function messages have no id, and pair by name.
  if (readRole(entry.role) === "tool")
    return resultParts(entry.tool_call_id || (pairing.resultIds(entry, earlier)[0] ?? entry.name), content, false);
  if (entry.role !== "assistant") return content;

  let ids: unknown[] | undefined;
  const calls = asArray(entry.tool_calls).map((each, at) => {
    const call = asRecord(each);
    if (!call.id) ids ??= pairing.callIds(entry, earlier);
    return readCall(call, call.id || ids?.[at]);
  });
  const older = entry.function_call;
  if (isRecord(older)) calls.push(callPart(older.name, older.name, older.arguments));
  return [...readThinking(entry), ...content, ...textParts(entry.refusal), ...calls];
}

export const openaiChat: RequestFormat = defineFormat({
  name: "openai-chat",
  entryKeys: ["messages"],
  blocks: BLOCKS,
  claimsEntry: (entry) =>
    entry.role !== undefined &&
    (CLAIMED_FIELDS.some((key) => entry[key]) ||
      Boolean(entry.thinking_blocks) ||
      holdsBlock(entry, (block) => Boolean(block.image_url ?? block.input_audio ?? block.file))),

  readFields: (body) => ({
    model: body.model,
    outputTokens: body.max_completion_tokens ?? body.max_tokens ?? body.n_predict ?? asRecord(body.options).num_predict,
    thinking: [body.thinking, body.reasoning, body.reasoning_effort, body.think],
    window: asRecord(body.options).num_ctx,
    tools: body.tools,
    declared: [body.functions, body.response_format],
    isStructured: GRAMMARS.some((key) => body[key]) || (asRecord(body.response_format).type ?? "text") !== "text",
    constrainsAnswer: (body.tool_choice ?? body.function_call ?? "auto") !== "auto",
    thinksManually: asRecord(body.thinking).budget_tokens !== undefined || Boolean(asRecord(body.reasoning).max_tokens),
  }),
  readSystem: (body) => readContent(body.system, readBlock),
  readEntry: (entry, earlier) => ({ role: readRole(entry.role), parts: readParts(entry, earlier) }),
  cacheMark(entry) {
    const marked = [entry, ...blocksOf(entry)].findLast((each) => each.cache_control ?? each.prompt_cache_breakpoint);
    if (marked?.cache_control) return { cache_control: marked.cache_control };
    return marked && { prompt_cache_breakpoint: marked.prompt_cache_breakpoint };
  },

  write: (role, content, mark) => [
    { role, content: content.length === 1 && !mark ? content[0] : writeBlocks(content, mark) },
  ],
  // With tools, DeepSeek refuses an assistant message without reasoning.
  replyFields: (reply) =>
    typeof reply.reasoning_content === "string" && !readThinking(reply)[0]?.bound
      ? { reasoning_content: " " }
      : undefined,
  // Not as a message of its own: Mistral refuses the user's turn straight after a tool's.
  append(entry, text) {
    const { content } = entry;
    return [
      {
        ...entry,
        content: typeof content === "string" ? `${content}\n\n${text}` : writeBlocks([content, text].flat()),
      },
    ];
  },
  withResults: (entry, rewrite) =>
    readRole(entry.role) === "tool"
      ? withField(entry, "content", rewriteContent(entry.content, readBlock, rewrite))
      : entry,
  withoutThinking,
});
