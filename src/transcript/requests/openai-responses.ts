import { asArray, asNumber, asRecord, asString, isRecord, type JsonRecord } from "../json.ts";
import {
  callPart,
  encryptedTokens,
  readContent,
  readRole,
  resultParts,
  rewriteContent,
  textParts,
  toJson,
  unknownPart,
  withField,
} from "./content.ts";
import { defineFormat, type RequestFormat, type RequestMessage, type RequestPart } from "./format.ts";
import { filePart, picturePart } from "./media.ts";

function readBlock(block: JsonRecord): RequestPart | RequestPart[] {
  if (typeof block.text === "string") return textParts(block.text);
  if (block.type === "refusal") return textParts(block.refusal);
  if (block.type === "input_image" || block.type === "computer_screenshot") return picturePart(block.image_url);
  if (block.type === "input_file") return filePart(block.file_data);
  if (typeof block.stdout === "string") return [...textParts(block.stdout), ...textParts(block.stderr)];
  return unknownPart(block);
}

function readReasoning(item: JsonRecord): RequestPart {
  const blocks = [...asArray(item.summary), ...asArray(item.content)];
  const text = blocks.map((block) => asString(asRecord(block).text) ?? "").join("\n");
  return { type: "thinking", text, hiddenTokens: encryptedTokens(item.encrypted_content) };
}

function readOutput(item: JsonRecord): RequestPart[] {
  const outcomes = asArray(item.output).map((block) => asRecord(asRecord(block).outcome));
  const failed = item.status === "failed" || outcomes.some((outcome) => Boolean(asNumber(outcome.exit_code)));
  const content = readContent(item.output ?? item.result ?? toJson(item.tools), readBlock);
  return resultParts(item.call_id ?? item.id, content, failed);
}

/** There are dozens of item types and more keep coming, so calls and outputs are known by how they are named. */
export function readResponsesItem(item: JsonRecord): Omit<RequestMessage, "position"> {
  const type = asString(item.type) ?? "message";
  switch (type) {
    case "message":
      return { role: readRole(item.role), parts: readContent(item.content, readBlock) };
    case "reasoning":
      return { role: "assistant", parts: [readReasoning(item)] };
    case "compaction": {
      const tokens = encryptedTokens(item.encrypted_content);
      return { role: "user", parts: [{ type: "opaque", label: "encrypted summary", tokens }], compaction: {} };
    }
    case "additional_tools":
    case "compaction_trigger":
      return { role: "system", parts: [unknownPart(item)] };
    case "image_generation_call":
      return { role: "assistant", parts: [picturePart(item.result)] };
    case "mcp_call": {
      const result = resultParts(item.id, textParts(item.output ?? item.error), Boolean(item.error));
      return { role: "assistant", parts: [callPart(item.id, item.name, item.arguments), ...result] };
    }
    case "mcp_approval_response":
      return { role: "tool", parts: [unknownPart(item)] };
  }
  if (type.endsWith("_output")) return { role: "tool", parts: readOutput(item) };
  if (typeof item.call_id !== "string") return { role: "assistant", parts: [unknownPart(item)] };
  const input = item.arguments ?? item.input ?? item.action ?? item.actions ?? item.operation ?? item.code;
  return { role: "assistant", parts: [callPart(item.call_id, item.name ?? type.replace(/_call$/, ""), input)] };
}

function isReference(item: JsonRecord): boolean {
  return item.type === "item_reference" || (!item.type && item.role === undefined && typeof item.id === "string");
}

export const openaiResponses: RequestFormat = defineFormat({
  name: "openai-responses",
  entryKeys: ["input"],
  target: (body) => ({ model: body.model, outputTokens: body.max_output_tokens }),
  readSystem: (body) => textParts(body.instructions),
  readEntry: readResponsesItem,
  // The provider may ignore what precedes a compaction item, so the packet comes after it.
  opening: (packet, carried) => [
    ...carried,
    { type: "message", role: "user", content: [{ type: "input_text", text: packet }] },
  ],
  withResults(item, rewrite) {
    const output = rewriteContent(item.output, readBlock, rewrite, "input_text");
    if (item.type !== "shell_call_output" || output === item.output) return withField(item, "output", output);
    const last = asRecord(asArray(item.output).at(-1));
    return { ...item, output: [{ ...last, stdout: asRecord(asArray(output)[0]).text ?? output, stderr: "" }] };
  },
  outlivesCut: ({ type }) => type === "compaction" || type === "additional_tools",
  hidesHistory: ({ previous_response_id: previous, conversation }, items) =>
    Boolean(previous) || typeof conversation === "string" || isRecord(conversation) || items.some(isReference),
});
