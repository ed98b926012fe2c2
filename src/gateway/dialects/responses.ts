import { asArray, asNumber, asRecord, asString, isRecord, type JsonRecord } from "../../transcript/json.ts";
import { readMark } from "../recall/mark.ts";
import { asRecords, count, type Dialect, type Piece, type Splice, type Turn } from "./dialect.ts";

const OPENINGS = new Set<unknown>(["response.created", "response.queued", "response.in_progress"]);
const CLOSINGS = new Set<unknown>(["response.completed", "response.incomplete"]);
const REASONING_ID = "rs_";

/** A client that takes items to be stored sends back only the id, so that holds the mark too. */
function carrierOf({ id, encrypted_content }: Piece): unknown {
  return encrypted_content ?? asString(id)?.slice(REASONING_ID.length);
}

function answerTo({ type, call_id: id }: Piece): string | undefined {
  return asString(type)?.endsWith("_output") ? asString(id) : undefined;
}

function itemEvents(item: Piece, output_index: number): JsonRecord[] {
  const [part] = asRecords(item.content);
  const place = { item_id: item.id, output_index, content_index: 0 };
  const textEvents = [
    { type: "response.content_part.added", ...place, part: { ...part, text: "" } },
    { type: "response.output_text.delta", ...place, delta: part?.text },
  ];
  return [
    { type: "response.output_item.added", output_index, item: part ? { ...item, content: [] } : item },
    ...(part ? textEvents : []),
    { type: "response.output_item.done", output_index, item },
  ];
}

function splicer(turn: Turn): Splice {
  const items = new Map<unknown, { piece: Piece; index: number | undefined; isOpen: boolean }>();
  let [isChanged, sequenceNumber] = [false, -1];

  function splice(event: JsonRecord): JsonRecord[] {
    if (OPENINGS.has(event.type)) return turn.isResumed ? [] : [event];
    if (CLOSINGS.has(event.type)) {
      // Some give their items only here.
      if (turn.isBlank) for (const item of asRecords(asRecord(event.response).output)) turn.add(item);
      const added = turn.end();
      const events = added ? itemEvents(added, turn.pieces.length - 1) : [];
      if (turn.continues) return events;
      const response = { ...asRecord(event.response), output: turn.pieces };
      return [...events, added || turn.isResumed ? { ...event, response } : event];
    }
    // Some servers number no items, or announce one only when it is done.
    if (isRecord(event.item) && !items.get(event.output_index)?.isOpen) {
      const piece = { ...event.item };
      items.set(event.output_index, { piece, index: turn.add(piece), isOpen: true });
    }
    const item = items.get(event.output_index);
    if (!item?.isOpen) return [event];
    Object.assign(item.piece, event.item);
    item.isOpen = event.type !== "response.output_item.done";
    if (item.index === undefined) return [];
    return [
      item.index === (event.output_index ?? item.index) || !turn.hasRecalled
        ? event
        : { ...event, output_index: item.index },
    ];
  }

  return (event) => {
    const events = splice(event);
    isChanged ||= events.length !== 1 || events[0] !== event;
    if (isChanged) return events.map((each) => ({ ...each, sequence_number: ++sequenceNumber }));
    sequenceNumber = asNumber(event.sequence_number) ?? sequenceNumber + 1;
    return events;
  };
}

/** OpenAI's Responses. Each piece is an entry of its own. */
export const responses: Dialect = {
  toolsOf: (head) =>
    asRecords(head.tools).flatMap((tool) => (tool.type === "namespace" ? asRecords(tool.tools) : [tool])),
  withTool: (head, tool) => ({
    ...head,
    tools: [...asArray(head.tools), { type: "function", ...tool, strict: false }],
  }),
  forcesCall: ({ tool_choice: choice }) => choice === "required" || isRecord(choice),
  withoutCalls: (head) => ({ ...head, tool_choice: "none" }),
  rulesOutRecall: (head) => head.background === true,

  piecesOf(item) {
    const isModels = item.role ? item.role === "assistant" : /^reasoning$|_call$/.test(asString(item.type) ?? "");
    return isModels || readMark(carrierOf(item)) ? [item] : undefined;
  },
  entriesOf: (pieces) => [...pieces],
  readCall(item) {
    const id = item.type === "mcp_approval_request" ? item.id : item.call_id;
    return typeof id === "string" && !answerTo(item) ? { id, name: item.name, input: item.arguments } : undefined;
  },
  answerTo,
  fieldsOf: ({ id }) => ({ id }),
  writeCall: ({ id, name, input }, fields) => ({
    type: "function_call",
    ...fields,
    call_id: id,
    name,
    arguments: input,
  }),
  writeResult: ({ id }, output) => ({ type: "function_call_output", call_id: id, output }),
  textOf: ({ type, content }) => type === "message" && asRecords(content)[0]?.text,
  writeText: (text) => ({
    type: "message",
    id: `msg_${crypto.randomUUID().replaceAll("-", "")}`,
    role: "assistant",
    status: "completed",
    content: [{ type: "output_text", text, annotations: [] }],
  }),
  carrierOf,
  writeCarrier: (mark) => ({ type: "reasoning", id: REASONING_ID + mark, summary: [], encrypted_content: mark }),

  usageOf(event) {
    const { usage } = asRecord(event.response ?? event);
    if (!isRecord(usage)) return undefined;
    const details = asRecord(usage.input_tokens_details);
    return {
      inputTokens: count(usage.input_tokens),
      outputTokens: count(usage.output_tokens),
      cacheReadTokens: count(details.cached_tokens),
      cacheWriteTokens: count(details.cache_write_tokens),
    };
  },
  piecesIn: (answer) => asRecords(answer.output),
  withPieces: (answer, { pieces }) => ({ ...answer, output: pieces }),
  splicer,
  // Codex reads the error under `response`, and OpenAI's own client the one beside it.
  errorEvent: (message, code) => ({
    type: "response.failed",
    sequence_number: 0,
    response: { object: "response", status: "failed", output: [], error: { code, message } },
    error: { code, message },
  }),
};

/** It takes only the last message for the answer. */
export const codex: Dialect = { ...responses, textOf: () => undefined };
