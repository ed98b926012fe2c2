import { asRecord, asString, isRecord, type JsonRecord } from "../json.ts";
import { callPart, mapBlocks, readContent, readRole, resultParts, textParts, toJson, unknownPart } from "./content.ts";
import { defineFormat, type RequestFormat, type RequestPart, type ResultRewriter } from "./format.ts";
import { filePart } from "./media.ts";

/** The API takes each key in camel case and in snake case. */

function readPlainPart(part: JsonRecord): RequestPart | RequestPart[] {
  if (typeof part.text === "string")
    return part.thought === true ? { type: "thinking", text: part.text } : textParts(part.text);
  const file = part.inlineData ?? part.inline_data ?? part.fileData ?? part.file_data;
  return isRecord(file) ? filePart(file.data, file.mimeType ?? file.mime_type) : unknownPart(part);
}

/** A response is any object, but nearly always one string under a key such as `output` or `error`. */
function responseText(response: unknown): { key: string; text: string } {
  const [first, second] = Object.entries(asRecord(response));
  if (first && !second && typeof first[1] === "string") return { key: first[0], text: first[1] };
  return { key: asRecord(response).error ? "error" : "output", text: asString(response) ?? toJson(response) };
}

export function readGeminiPart(part: JsonRecord): RequestPart | RequestPart[] {
  // Ids are optional. Without them, calls and responses pair by name.
  const call = part.functionCall ?? part.function_call;
  if (isRecord(call)) return callPart(call.id ?? call.name, call.name, call.args);
  const answer = part.functionResponse ?? part.function_response;
  if (!isRecord(answer)) return readPlainPart(part);
  const { key, text } = responseText(answer.response);
  const content = [...textParts(text), ...readContent(answer.parts, readPlainPart)];
  return resultParts(answer.id ?? answer.name, content, key === "error");
}

function rewritePart(part: JsonRecord, rewrite: ResultRewriter): JsonRecord {
  const field = part.functionResponse ? "functionResponse" : "function_response";
  const answer = part[field];
  if (!isRecord(answer)) return part;
  const { key, text: original } = responseText(answer.response);
  const text = rewrite(original);
  return text === original ? part : { ...part, [field]: { ...answer, response: { [key]: text } } };
}

export const gemini: RequestFormat = defineFormat({
  name: "gemini",
  entryKeys: ["contents"],
  target: (body) => {
    const config = asRecord(body.generationConfig ?? body.generation_config ?? body.config);
    return { model: body.model, outputTokens: config.maxOutputTokens ?? config.max_output_tokens };
  },
  readSystem(body) {
    const instruction = body.systemInstruction ?? body.system_instruction ?? asRecord(body.config).systemInstruction;
    return readContent(asRecord(instruction).parts ?? instruction, readPlainPart);
  },
  readEntry: (entry) => ({
    role: readRole(entry.role),
    parts: readContent(entry.parts ?? entry.content, readGeminiPart),
  }),
  opening: (packet) => [{ role: "user", parts: [{ text: packet }] }],
  withResults: (entry, rewrite) => mapBlocks(entry, "parts", (part) => rewritePart(part, rewrite)),
});
