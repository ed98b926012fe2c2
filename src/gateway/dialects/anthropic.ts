import { asArray, asRecord, isRecord, type JsonRecord, parseJson } from "../../transcript/json.ts";
import { NO_USAGE, type Usage } from "../savings/usage.ts";
import {
  append,
  asRecords,
  count,
  type Dialect,
  entryOfBlocks,
  type Piece,
  type Splice,
  type Turn,
  withNulls,
} from "./dialect.ts";

/** A stream gives the input's counts as it opens, and may give any of them again as it closes. */
function usageOf(event: JsonRecord, earlier = NO_USAGE): Usage | undefined {
  const usage = asRecord(event.message).usage ?? event.usage;
  if (!isRecord(usage)) return undefined;
  const cacheReadTokens = count(usage.cache_read_input_tokens) || earlier.cacheReadTokens;
  const cacheWriteTokens = count(usage.cache_creation_input_tokens) || earlier.cacheWriteTokens;
  const uncached =
    count(usage.input_tokens) || earlier.inputTokens - earlier.cacheReadTokens - earlier.cacheWriteTokens;
  return {
    inputTokens: uncached + cacheReadTokens + cacheWriteTokens,
    outputTokens: count(usage.output_tokens),
    cacheReadTokens,
    cacheWriteTokens,
    cacheWriteHourTokens:
      count(asRecord(usage.cache_creation).ephemeral_1h_input_tokens) || earlier.cacheWriteHourTokens,
  };
}

function blockEvents(block: Piece, index: number): JsonRecord[] {
  const { text } = block;
  return [
    { type: "content_block_start", index, content_block: text ? { ...block, text: "" } : block },
    ...(text ? [{ type: "content_block_delta", index, delta: { type: "text_delta", text } }] : []),
    { type: "content_block_stop", index },
  ];
}

function endingOf({ gaveUp, container }: Turn): JsonRecord {
  return { ...(gaveUp && { stop_reason: "end_turn" }), ...(container && { container }) };
}

function splicer(turn: Turn): Splice {
  const blocks = new Map<unknown, { piece: Piece; index: number | undefined; json: string }>();
  let openingUsage: JsonRecord = {};

  function close(event: JsonRecord): JsonRecord[] {
    const added = turn.end();
    const events = added ? blockEvents(added, turn.pieces.length - 1) : [];
    if (turn.continues) return events;
    if (!turn.isResumed) return [...events, event];
    // The client judges its context by the input of the last round, and was told that of the first.
    const given = Object.entries(asRecord(event.usage)).filter(([, value]) => value !== null);
    const delta = { ...asRecord(event.delta), ...endingOf(turn) };
    return [...events, { ...event, delta, usage: { ...openingUsage, ...Object.fromEntries(given) } }];
  }

  return (event) => {
    if (event.type === "message_delta") return close(event);
    if (event.type === "message_start") {
      openingUsage = asRecord(asRecord(event.message).usage);
      return turn.isResumed ? [] : [event];
    }
    if (event.type === "content_block_start") {
      const piece = { ...asRecord(event.content_block) };
      blocks.set(event.index, { piece, index: turn.add(piece), json: "" });
    }
    const block = blocks.get(event.index);
    if (!block) return [event];
    const { piece, index } = block;
    const delta = asRecord(event.delta);
    for (const key of ["text", "thinking", "signature", "content"]) append(piece, key, delta[key]);
    if (delta.citation) piece.citations = [...asArray(piece.citations), delta.citation];
    block.json += delta.partial_json ?? "";
    if (event.type === "content_block_stop" && block.json) piece.input = parseJson(block.json) ?? {};
    if (index === undefined) return [];
    return [index === event.index || !turn.hasRecalled ? event : { ...event, index }];
  };
}

export const anthropic: Dialect = {
  toolsOf: (head) => asRecords(head.tools),
  withTool: (head, { name, description, parameters }) => ({
    ...head,
    tools: [...asArray(head.tools), { name, description, input_schema: parameters }],
  }),
  forcesCall: (head) => ["any", "tool"].includes(asRecord(head.tool_choice).type as string),
  withoutCalls: (head) => ({ ...head, tool_choice: { type: "none" } }),
  withoutTokens: (head) => ({
    ...withNulls(head, "fallback_credit_token"),
    ...(isRecord(head.resumption) && { resumption: withNulls(head.resumption, "token") }),
  }),
  // A thread keeps the tools that it was opened with, and its later requests hold no history to answer from.
  rulesOutRecall: (head) => isRecord(head.thread),
  containerIn(event) {
    const { container } = asRecord(event.message ?? event.delta ?? event);
    return isRecord(container) ? container : undefined;
  },
  withContainer: (head, id) => ({ ...head, container: isRecord(head.container) ? { ...head.container, id } : id }),

  piecesOf({ role, content }) {
    if (role !== "assistant") return undefined;
    return typeof content === "string" ? [{ type: "text", text: content }] : asRecords(content);
  },
  entriesOf: entryOfBlocks,
  readCall: ({ type, id, name, input }) => (type === "tool_use" ? { id: String(id), name, input } : undefined),
  fieldsOf: ({ caller }) => ({ caller }),
  writeCall: (call, fields) => ({ type: "tool_use", ...call, ...fields }),
  writeResult: ({ id }, text) => ({ type: "tool_result", tool_use_id: id, content: text }),
  resultsKey: "content",
  textOf: ({ text }) => text,
  writeText: (text) => ({ type: "text", text }),
  carrierOf: ({ type, data }) => type === "redacted_thinking" && data,
  writeCarrier: (data) => ({ type: "redacted_thinking", data }),

  usageOf,
  piecesIn: (answer) => asRecords(answer.content),
  withPieces: (answer, turn) => ({ ...answer, content: turn.pieces, ...endingOf(turn) }),
  splicer,
  errorEvent: (message, type) => ({ type: "error", error: { type, message } }),
};
