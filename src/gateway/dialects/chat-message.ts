import { asArray, asRecord, asString, type JsonRecord } from "../../transcript/json.ts";
import { MARK_PREFIX } from "../../transcript/mark-prefix.ts";
import { type Mark, readMark } from "../recall/mark.ts";
import { asRecords, count, type Dialect, type Piece } from "./dialect.ts";

/**
 * A chat message has no blocks, and no opaque field that every client sends back. So a piece is some of a message's
 * fields, and a mark is a comment in its text, which Markdown doesn't show.
 */

const COMMENT = new RegExp(`(?:\\n\\n)?<!-- (${MARK_PREFIX}[\\w+/=-]+) -->(?:\\n\\n)?`);
const REASONING_TEXTS = ["reasoning_content", "reasoning", "thinking"];
const REASONING_LISTS = ["reasoning_details", "thinking_blocks"];

function isSigned({ signature, data }: JsonRecord): boolean {
  return Boolean(signature ?? data);
}

/** A router streams one block of reasoning as many, and the signature comes last. */
function joinBlocks(blocks: readonly JsonRecord[]): JsonRecord[] {
  const joined: Piece[] = [];
  for (const block of blocks) {
    const last = joined.at(-1);
    if (!last || isSigned(last) || last.type !== block.type || last.index !== block.index) joined.push({ ...block });
    else
      for (const [key, value] of Object.entries(block))
        last[key] = ["text", "thinking", "summary"].includes(key) ? `${last[key] ?? ""}${value ?? ""}` : value;
  }
  return joined;
}

/** Adds a delta, or a later piece, to a message. */
export function merge(message: Piece, more: JsonRecord): Piece {
  for (const [key, value] of Object.entries(more)) {
    const had = message[key];
    if (key === "role") continue;
    if (REASONING_LISTS.includes(key) && Array.isArray(value))
      message[key] = joinBlocks(asRecords([...asArray(had), ...value]));
    else if (Array.isArray(had) && Array.isArray(value)) message[key] = [...had, ...value];
    else message[key] = typeof had === "string" && typeof value === "string" ? had + value : (value ?? had ?? null);
  }
  return message;
}

export function splitCalls({ tool_calls: calls, ...rest }: JsonRecord): Piece[] {
  return [rest, ...asRecords(calls).map((call) => ({ tool_calls: [call] }))];
}

function sharesOf(round: readonly Piece[]): Mark["shares"] {
  const message = round.reduce(merge, {});
  const shares = [
    ...REASONING_TEXTS.map((key) => [key, asString(message[key])?.length]),
    ...REASONING_LISTS.map((key) => [key, asRecords(message[key]).filter(isSigned).length]),
  ].filter(([, share]) => share);
  return shares.length > 0 ? Object.fromEntries(shares) : undefined;
}

/** Takes a round's reasoning off the front of the message's. */
function takeShares(rest: Piece, shares: JsonRecord = {}): Piece {
  const taken: Piece = {};
  for (const key of [...REASONING_TEXTS, ...REASONING_LISTS]) {
    const whole = rest[key];
    if (!shares[key] || !(typeof whole === "string" || Array.isArray(whole))) continue;
    let left = count(shares[key]);
    const end = Array.isArray(whole) ? whole.findIndex((block) => isSigned(asRecord(block)) && --left === 0) + 1 : left;
    taken[key] = whole.slice(0, end);
    rest[key] = end < whole.length ? whole.slice(end) : undefined;
  }
  return taken;
}

function piecesOf(message: JsonRecord): Piece[] | undefined {
  if (message.role !== "assistant") return undefined;
  const [rest = {}, ...calls] = splitCalls(message);
  const text = asString(rest.content) ?? asRecords(rest.content).reduce((all, part) => all + (part.text ?? ""), "");
  const [first = "", ...later] = text.split(COMMENT);
  if (later.length === 0) return [rest, ...calls];

  const pieces: Piece[] = [];
  let content = first;
  for (let at = 0; at < later.length; at += 2) {
    const mark = readMark(later[at]);
    const carrier = writeCarrier(later[at] as string);
    if (!mark?.round)
      return [...pieces, { ...rest, content: content + later[at + 1] }, ...calls, ...(mark ? [carrier] : [])];
    pieces.push({ ...takeShares(rest, mark.shares), content }, carrier);
    content = later[at + 1] as string;
  }
  return content === "" && calls.length === 0 ? pieces : [...pieces, { ...rest, content }, ...calls];
}

function writeCarrier(mark: string): Piece {
  return { content: `\n\n<!-- ${mark} -->\n\n` };
}

/** What OpenAI's Chat and Ollama's have in common. */
export const chatMessages = {
  toolsOf: (head) => asRecords(head.tools).map((tool) => asRecord(tool.function)),
  withTool: (head, tool) => ({ ...head, tools: [...asArray(head.tools), { type: "function", function: tool }] }),
  piecesOf,
  entriesOf: (pieces) => [pieces.reduce(merge, { role: "assistant" })],
  readCall(piece) {
    const [call] = asRecords(piece.tool_calls);
    const { name, arguments: input } = asRecord(call?.function);
    return call && { id: asString(call.id) ?? "", name, input };
  },
  textOf: ({ content }) => content,
  writeText: (content) => ({ content }),
  marksAreText: true,
  carrierOf: ({ content }) => COMMENT.exec(asString(content) ?? "")?.[1],
  writeCarrier,
  sharesOf,
} satisfies Partial<Dialect>;
