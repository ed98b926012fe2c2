import { asArray, asRecord, asString, isRecord, type JsonRecord } from "../json.ts";
import {
  byKey,
  callPart,
  mapBlocks,
  readContent,
  readRole,
  resultParts,
  textParts,
  toJson,
  unknownPart,
} from "./content.ts";
import type { BlockReader, RequestPart, ResultRewriter } from "./entry.ts";
import { defineFormat, type Earlier, type RequestFormat } from "./format.ts";
import { asAddress, fileParts } from "./media.ts";
import { pairByOrder } from "./pairing.ts";

const snakeCase = (key: string): string => key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

/** The API takes each key in camel case and in snake case. */
function field(record: unknown, key: string): unknown {
  return asRecord(record)[key] ?? asRecord(record)[snakeCase(key)];
}

function readFile(file: JsonRecord): RequestPart[] {
  const uri = field(file, "fileUri");
  return fileParts(file.data ?? asAddress(uri), field(file, "mimeType"), field(file, "displayName") ?? uri);
}

/** A response is any object, but nearly always one string under a key such as `output` or `error`. */
function responseText(response: unknown): { key: string; text: string } {
  const [first, second] = Object.entries(asRecord(response));
  if (first && !second && typeof first[1] === "string") return { key: first[0], text: first[1] };
  return { key: asRecord(response).error ? "error" : "output", text: asString(response) ?? toJson(response) };
}

function readResponse({ id, name, toolType, response, parts }: JsonRecord, callId?: unknown): RequestPart[] {
  const { key, text } = responseText(response);
  const content = [...textParts(text), ...readContent(parts, readGeminiPart)];
  return resultParts(callId ?? id ?? name ?? toolType, content, key === "error");
}

/** Each takes the value under its key. */
const PARTS: Readonly<Record<string, BlockReader>> = {
  // The packet records these, or names them with a pointer.
  inlineData: readFile,
  fileData: readFile,
  audioTranscription: ({ text }) => textParts(text),
  // These stay or go together.
  functionCall: ({ id, name, args }) => callPart(id ?? name, name, args),
  functionResponse: readResponse,
  toolCall: ({ id, toolType, args }) => callPart(id ?? toolType, toolType, args),
  toolResponse: readResponse,
  executableCode: ({ id = "code", code }) => callPart(id, "code_execution", { code }),
  codeExecutionResult: ({ id = "code", output, outcome = "OUTCOME_OK" }) =>
    resultParts(id, textParts(output), outcome !== "OUTCOME_OK"),
};

const readKeyed = byKey(
  Object.fromEntries(
    Object.entries(PARTS).flatMap(([key, read]) =>
      [key, snakeCase(key)].map((spelled) => [spelled, (part: JsonRecord) => read(asRecord(part[spelled]))]),
    ),
  ),
  unknownPart,
);

export function readGeminiPart(part: JsonRecord): RequestPart | RequestPart[] {
  if (typeof part.text !== "string") return readKeyed(part);
  return part.thought === true ? { type: "thinking", text: part.text } : textParts(part.text);
}

const callIn = (part: JsonRecord): unknown => part.functionCall ?? part.function_call;
const responseIn = (part: JsonRecord): unknown => part.functionResponse ?? part.function_response;

function heldIn({ parts }: JsonRecord, pick: (part: JsonRecord) => unknown): JsonRecord[] {
  const held: JsonRecord[] = [];
  for (const part of Array.isArray(parts) ? parts : [parts]) {
    const value = pick(asRecord(part));
    if (isRecord(value)) held.push(value);
  }
  return held;
}

const pairing = pairByOrder({
  isReply: ({ role }) => role === "model",
  callsIn: (entry) => heldIn(entry, callIn),
  resultsIn: (entry) => heldIn(entry, responseIn),
});

function readParts(entry: JsonRecord, earlier?: Earlier): RequestPart[] {
  let callIds: unknown[] | undefined;
  let resultIds: unknown[] | undefined;
  return readContent(entry.parts ?? entry.content, (part) => {
    const call = callIn(part);
    if (isRecord(call)) {
      callIds ??= pairing.callIds(entry, earlier).reverse();
      return callPart(callIds.pop() ?? call.id ?? call.name, call.name, call.args);
    }
    const response = responseIn(part);
    if (!isRecord(response)) return readGeminiPart(part);
    resultIds ??= pairing.resultIds(entry, earlier).reverse();
    return readResponse(response, resultIds.pop());
  });
}

function rewritePart(part: JsonRecord, rewrite: ResultRewriter): JsonRecord {
  const spelled = part.functionResponse ? "functionResponse" : "function_response";
  const answer = part[spelled];
  if (!isRecord(answer)) return part;
  const { key, text: original } = responseText(answer.response);
  const text = rewrite(original);
  return text === original ? part : { ...part, [spelled]: { ...answer, response: { [key]: text } } };
}

export const gemini: RequestFormat = defineFormat({
  name: "gemini",
  entryKeys: ["contents"],
  blocks: { ...PARTS, text: readGeminiPart },
  claimsBody: (body) => Array.isArray(body.contents),
  claimsEntry: (entry) => Array.isArray(entry.parts) && entry.info === undefined && entry.id === undefined,

  readFields(body) {
    // The SDK keeps under `config` what the wire has at the top and under `generationConfig`.
    const config = field(body, "generationConfig") ?? body.config;
    const toolConfig = field(body, "toolConfig") ?? field(config, "toolConfig");
    const mode = asString(field(field(toolConfig, "functionCallingConfig"), "mode"));
    const text = [field(config, "responseFormat")]
      .flat()
      .map((format) => field(format, "text"))
      .find(isRecord);
    const schema = field(config, "responseSchema") ?? field(config, "responseJsonSchema") ?? text?.schema;
    const mimeType = field(config, "responseMimeType") ?? field(text, "mimeType");
    const modalities = asArray(field(config, "responseModalities")).filter(asString).join();
    return {
      model: body.model,
      outputTokens: field(config, "maxOutputTokens"),
      thinking: [field(config, "thinkingConfig")],
      tools: body.tools ?? field(config, "tools"),
      declared: [schema],
      isStructured: Boolean(schema) || !/^text.plain$/i.test(asString(mimeType) ?? "text/plain"),
      constrainsAnswer: !/^$|text|unspecified/i.test(modalities) || /^(?:any|none)$/i.test(mode ?? ""),
    };
  },
  readSystem(body) {
    const instruction = field(body, "systemInstruction") ?? asRecord(body.config).systemInstruction;
    return readContent(asRecord(instruction).parts ?? instruction, readGeminiPart);
  },
  readEntry: (entry, earlier) => ({ role: readRole(entry.role), parts: readParts(entry, earlier) }),

  write: (role, texts) => [{ role: role === "assistant" ? "model" : "user", parts: texts.map((text) => ({ text })) }],
  // Text beside responses would open a new turn, and the signatures of this one would lapse.
  append: (entry, text) =>
    asArray(entry.parts).some((part) => field(part, "functionResponse"))
      ? undefined
      : [{ ...entry, parts: [entry.parts ?? [], { text }].flat() }],
  withResults: (entry, rewrite) => mapBlocks(entry, "parts", (part) => rewritePart(part, rewrite)),
});
