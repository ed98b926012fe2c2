import { asArray, asRecord, isRecord, type JsonRecord, parseJson } from "../../transcript/json.ts";
import {
  append,
  asRecords,
  count,
  type Dialect,
  entryOfBlocks,
  type Piece,
  type Splice,
  type Turn,
} from "./dialect.ts";

/** An event is `{ [its type]: its payload }`. Only a tool's block has a start. */
function splicer(turn: Turn): Splice {
  let blocks = new Map<unknown, { piece: Piece; index: number | undefined; json: string }>();

  function close(event: JsonRecord): JsonRecord[] {
    const delta = turn.end();
    const place = { contentBlockIndex: turn.pieces.length - 1 };
    const events = delta ? [{ contentBlockDelta: { ...place, delta } }, { contentBlockStop: place }] : [];
    if (turn.continues) return events;
    return [...events, turn.gaveUp ? { messageStop: { stopReason: "end_turn" } } : event];
  }

  function accumulate(piece: Piece, { text, reasoningContent: reasoning }: JsonRecord): void {
    append(piece, "text", text);
    if (!isRecord(reasoning)) return;
    piece.reasoningContent ??= reasoning.redactedContent ? reasoning : { reasoningText: { text: "" } };
    const { reasoningText } = piece.reasoningContent as { reasoningText?: Piece };
    if (reasoningText) for (const key of ["text", "signature"]) append(reasoningText, key, reasoning[key]);
  }

  return (event) => {
    const [[type, payload] = []] = Object.entries(event);
    const { contentBlockIndex: given, start, delta } = asRecord(payload);
    if (type === "messageStop") return close(event);
    if (type === "messageStart") {
      blocks = new Map();
      return turn.isResumed ? [] : [event];
    }
    if (given === undefined) return [event];
    const piece = blocks.get(given)?.piece ?? structuredClone(asRecord(start));
    const block = blocks.get(given) ?? { piece, index: turn.add(piece), json: "" };
    blocks.set(given, block);
    accumulate(piece, asRecord(delta));
    block.json += asRecord(asRecord(delta).toolUse).input ?? "";
    if (type === "contentBlockStop" && piece.toolUse) (piece.toolUse as Piece).input = parseJson(block.json) ?? {};
    if (block.index === undefined) return [];
    return [
      block.index === given || !turn.hasRecalled
        ? event
        : { [`${type}`]: { ...asRecord(payload), contentBlockIndex: block.index } },
    ];
  };
}

/** Amazon Bedrock's Converse. */
export const converse: Dialect = {
  toolsOf: (head) => asRecords(asRecord(head.toolConfig).tools).map((tool) => asRecord(tool.toolSpec)),
  withTool(head, { name, description, parameters }) {
    const config = asRecord(head.toolConfig);
    const tool = { toolSpec: { name, description, inputSchema: { json: parameters } } };
    return { ...head, toolConfig: { ...config, tools: [...asArray(config.tools), tool] } };
  },
  forcesCall: (head) => Object.keys(asRecord(asRecord(head.toolConfig).toolChoice)).some((key) => key !== "auto"),
  // A stored prompt brings its own tools, and a request with `toolConfig` is refused.
  rulesOutRecall: (_head, model) => model?.includes(":prompt/") ?? false,

  piecesOf: ({ role, content }) => (role === "assistant" ? asRecords(content) : undefined),
  entriesOf: entryOfBlocks,
  readCall({ toolUse }) {
    const { toolUseId, name, input, type } = asRecord(toolUse);
    return toolUse && type !== "server_tool_use" ? { id: String(toolUseId), name, input } : undefined;
  },
  writeCall: ({ id, name, input }) => ({ toolUse: { toolUseId: id, name, input } }),
  writeResult: ({ id }, text) => ({ toolResult: { toolUseId: id, content: [{ text }] } }),
  resultsKey: "content",
  alternatesRoles: true,
  textOf: ({ text }) => text,
  writeText: (text) => ({ text }),
  carrierOf: (piece) => asRecord(piece.reasoningContent).redactedContent,
  writeCarrier: (redactedContent) => ({ reasoningContent: { redactedContent } }),

  usageOf(event) {
    const usage = asRecord(event.metadata).usage ?? event.usage;
    if (!isRecord(usage)) return undefined;
    const [cacheReadTokens, cacheWriteTokens] = [count(usage.cacheReadInputTokens), count(usage.cacheWriteInputTokens)];
    const hour = asRecords(usage.cacheDetails).find(({ ttl }) => ttl === "1h");
    return {
      inputTokens: count(usage.inputTokens) + cacheReadTokens + cacheWriteTokens,
      outputTokens: count(usage.outputTokens),
      cacheReadTokens,
      cacheWriteTokens,
      cacheWriteHourTokens: hour && count(hour.inputTokens),
    };
  },
  piecesIn: (answer) => asRecords(asRecord(asRecord(answer.output).message).content),
  withPieces: (answer, { pieces, gaveUp }) => ({
    ...answer,
    output: { message: { role: "assistant", content: pieces } },
    ...(gaveUp && { stopReason: "end_turn" }),
  }),
  splicer,
  errorEvent: (message) => ({ error: { message } }),
};
