import { asArray, asRecord, asString, isRecord, type JsonRecord } from "../json.ts";
import {
  callPart,
  readContent,
  readRole,
  resultParts,
  rewriteContent,
  textParts,
  unknownPart,
  withField,
} from "./content.ts";
import { defineFormat, type RequestFormat, type RequestPart } from "./format.ts";
import { filePart, picturePart } from "./media.ts";

function readBlock(block: JsonRecord): RequestPart | RequestPart[] {
  switch (block.type) {
    case "text":
      return textParts(block.text);
    case "refusal":
      return textParts(block.refusal);
    case "image_url":
      return picturePart(asRecord(block.image_url).url ?? block.image_url);
    case "input_audio":
      return filePart(asRecord(block.input_audio).data);
    case "file":
      return filePart(asRecord(block.file).file_data);
    default:
      return unknownPart(block);
  }
}

function readCall(call: JsonRecord): RequestPart {
  const { name, arguments: json, input } = asRecord(call.function ?? call.custom);
  return callPart(call.id, name, json ?? input);
}

function readParts(entry: JsonRecord): RequestPart[] {
  const content = readContent(entry.content, readBlock);
  // The older function messages have no id, and pair by name.
  if (readRole(entry.role) === "tool") return resultParts(entry.tool_call_id ?? entry.name, content, false);
  if (entry.role !== "assistant") return content;

  // Compatible servers add readable reasoning under one of two names.
  const reasoning = asString(entry.reasoning_content) ?? asString(entry.reasoning);
  const thinking: RequestPart[] = reasoning ? [{ type: "thinking", text: reasoning }] : [];
  const calls = asArray(entry.tool_calls).map((call) => readCall(asRecord(call)));
  const older = entry.function_call;
  if (isRecord(older)) calls.push(callPart(older.name, older.name, older.arguments));
  return [...thinking, ...content, ...textParts(entry.refusal), ...calls];
}

export const openaiChat: RequestFormat = defineFormat({
  name: "openai-chat",
  entryKeys: ["messages"],
  target: (body) => ({
    model: body.model,
    outputTokens: body.max_completion_tokens ?? body.max_tokens,
    window: asRecord(body.options).num_ctx,
  }),
  readSystem: (body) => readContent(body.system, readBlock),
  readEntry: (entry) => ({ role: readRole(entry.role), parts: readParts(entry) }),
  opening: (packet) => [{ role: "user", content: packet }],
  withResults: (entry, rewrite) => withField(entry, "content", rewriteContent(entry.content, readBlock, rewrite)),
});
