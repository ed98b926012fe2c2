import { asArray, asRecord, asString, isRecord, type JsonRecord } from "../../transcript/json.ts";
import { marksIn } from "../recall/mark.ts";
import { asRecords, count, type Dialect, type Piece, type Splice, type Turn, withNulls } from "./dialect.ts";

// A request may have each key in camel case or in snake case. Code Assist wraps its answers in `response`.

function candidateIn(answer: JsonRecord): JsonRecord {
  return asRecord(asArray(asRecord(answer.response ?? answer).candidates)[0]);
}

function withParts(answer: JsonRecord, parts: readonly Piece[], fields?: JsonRecord): JsonRecord {
  const candidates = [{ ...candidateIn(answer), content: { role: "model", parts }, ...fields }];
  return isRecord(answer.response)
    ? { ...answer, response: { ...answer.response, candidates } }
    : { ...answer, candidates };
}

function partsIn(answer: JsonRecord): readonly Piece[] {
  return asRecords(asRecord(candidateIn(answer).content).parts);
}

function callingConfigOf(head: JsonRecord): JsonRecord {
  const config = asRecord(head.toolConfig ?? head.tool_config);
  return asRecord(config.functionCallingConfig ?? config.function_calling_config);
}

function isVoid(part: Piece): boolean {
  return part.text === "" && Object.keys(part).length === 1;
}

function carrierOf(part: Piece): unknown {
  return part.thoughtSignature ?? part.thought_signature;
}

/** The AI SDK drops a part with no text, and LangChain throws on it. */
function writeCarrier(thoughtSignature: string): Piece {
  return { text: " ", thought: true, thoughtSignature };
}

/** A part for each mark, where signatures repeat the marks before their own. */
function withMarksApart(parts: readonly Piece[]): Piece[] {
  const seen = new Set<string>();
  return parts.flatMap((part) => {
    const marks = marksIn(carrierOf(part));
    const unseen = marks.filter((mark) => !seen.has(mark));
    for (const mark of marks) seen.add(mark);
    return marks.length > 1 ? unseen.map(writeCarrier) : [part];
  });
}

/** @param show Gives what the client gets for the piece that ends a round. */
export function splicer(turn: Turn, show = (added: Piece): Piece => added): Splice {
  return (event) => {
    const given = partsIn(event);
    const parts = given.filter((part) => turn.add(part) !== undefined);
    const added = candidateIn(event).finishReason ? turn.end() : undefined;
    if (added) return [withParts(event, [...parts, show(added)], turn.continues ? { finishReason: undefined } : {})];
    if (parts.length === given.length) return [event];
    return parts.length > 0 ? [withParts(event, parts)] : [];
  };
}

export const gemini: Dialect = {
  toolsOf: (head) =>
    asRecords(head.tools).flatMap((tool) => asRecords(tool.functionDeclarations ?? tool.function_declarations)),
  // Vertex takes only one list of functions.
  withTool(head, tool) {
    const tools = asRecords(head.tools);
    const list = tools.find((one) => one.functionDeclarations ?? one.function_declarations);
    if (!list) return { ...head, tools: [...tools, { functionDeclarations: [tool] }] };
    const key = list.functionDeclarations ? "functionDeclarations" : "function_declarations";
    return { ...head, tools: tools.with(tools.indexOf(list), { ...list, [key]: [...asArray(list[key]), tool] }) };
  },
  forcesCall: (head) => asString(callingConfigOf(head).mode)?.toUpperCase() === "ANY",
  withoutCalls: ({ tool_config: _other, ...head }) => ({
    ...head,
    toolConfig: { functionCallingConfig: { mode: "NONE" } },
  }),
  withoutTokens: (head) => withNulls(head, "continuationToken", "continuation_token"),
  rulesOutRecall(head) {
    const config = asRecord(head.generationConfig ?? head.generation_config);
    const isCached = Boolean(head.cachedContent ?? head.cached_content);
    const streamsArguments = Boolean(callingConfigOf(head).streamFunctionCallArguments);
    return isCached || streamsArguments || count(config.candidateCount ?? config.candidate_count) > 1;
  },

  piecesOf: ({ role, parts }) => (role === "model" ? withMarksApart(asRecords(parts)) : undefined),
  entriesOf(pieces) {
    const parts = pieces.filter((part) => !isVoid(part));
    return parts.length > 0 ? [{ role: "model", parts }] : [];
  },
  isVoid,
  readCall(part) {
    const call = part.functionCall ?? part.function_call;
    return isRecord(call) ? { id: asString(call.id) ?? "", name: call.name, input: call.args } : undefined;
  },
  fieldsOf: ({ thoughtSignature }) => ({ thoughtSignature }),
  unsignedFields: { thoughtSignature: "skip_thought_signature_validator" },
  writeCall: ({ id, name, input }, fields) => ({ functionCall: { ...(id && { id }), name, args: input }, ...fields }),
  writeResult: ({ id, name }, output) => ({ functionResponse: { ...(id && { id }), name, response: { output } } }),
  resultsKey: "parts",
  textOf: ({ text, thought }) => !thought && text,
  writeText: (text) => ({ text }),
  carrierOf,
  writeCarrier,

  usageOf(event) {
    const usage = asRecord(event.response ?? event).usageMetadata;
    if (!isRecord(usage) || usage.promptTokenCount === undefined) return undefined;
    return {
      inputTokens: count(usage.promptTokenCount) + count(usage.toolUsePromptTokenCount),
      outputTokens: count(usage.candidatesTokenCount) + count(usage.thoughtsTokenCount),
      cacheReadTokens: count(usage.cachedContentTokenCount),
      cacheWriteTokens: 0,
    };
  },
  piecesIn: partsIn,
  withPieces: (answer, { pieces }) => withParts(answer, pieces),
  splicer,
  errorEvent: (message) => ({ error: { code: 502, message, status: "UNAVAILABLE" } }),
  hasDeafClients: true,
};
