import { asArray, asNumber, isRecord, type JsonRecord } from "../../transcript/json.ts";
import type { Mark } from "../recall/mark.ts";
import type { Usage } from "../savings/usage.ts";

/** A block, part or item of a model's turn. A stream's deltas are added to it as they come. */
export type Piece = Record<string, unknown>;

export interface ToolCall {
  readonly id: string;
  readonly name: unknown;
  readonly input: unknown;
}

export interface Tool {
  readonly name: string;
  readonly description: string;
  readonly parameters: JsonRecord;
}

/** What a dialect tells, and is told, about the answer that it is splicing from several rounds. */
export interface Turn {
  /** All that the client has been given. */
  readonly pieces: readonly Piece[];
  /** Whether the client has had the opening events already, from an earlier call. */
  readonly isResumed: boolean;
  /** Until then every event goes on as it came. */
  readonly hasRecalled: boolean;
  /** Whether the model has said nothing in this round. */
  readonly isBlank: boolean;
  /** Whether another round follows this one, so that its closing events are left out. */
  readonly continues: boolean;
  /** Whether the model did nothing but recall, so that the answer ends without the call that it stopped for. */
  readonly gaveUp: boolean;
  /** The newest that any round has named. */
  readonly container: JsonRecord | undefined;
  /** Whether a call whose name starts so could be a recall. */
  mayBeRecall(nameSoFar: string): boolean;
  /** Gives its index among the client's pieces, or nothing for a recall, which the client never sees. */
  add(piece: Piece): number | undefined;
  /** Ends the round, and gives the piece that the client gets in place of its recalls. It is the last of `pieces`. */
  end(): Piece | undefined;
}

/** Gives the events for the client in place of one from upstream. The same object goes on as the same bytes. */
export interface Splice {
  (event: JsonRecord): JsonRecord[];
  /** Sees each event first, and says whether those so far have to wait for a later one before they are spliced. */
  readonly waits?: (event: JsonRecord) => boolean;
  /** Gives the event that ends a round, for a server that goes from a call straight to `[DONE]`. */
  readonly finish?: () => JsonRecord;
}

/** How one provider spells tools and answers. A head is a request without its messages. */
export interface Dialect {
  toolsOf(head: JsonRecord): readonly JsonRecord[];
  withTool(head: JsonRecord, tool: Tool): JsonRecord;
  /** Whether the model has to call some tool. */
  forcesCall(head: JsonRecord): boolean;
  withoutCalls?(head: JsonRecord): JsonRecord;
  /** Nulls the tokens that resume an answer, which hold for one history alone. */
  withoutTokens?(head: JsonRecord): JsonRecord;
  /** Whether the tool can't be added or answered, as where there are several answers, or one that is fetched later. */
  rulesOutRecall?(head: JsonRecord, model?: string): boolean;
  /** The sandbox that an event or a whole answer names, which later rounds have to go on in. */
  containerIn?(event: JsonRecord): JsonRecord | undefined;
  withContainer?(head: JsonRecord, id: string): JsonRecord;

  /** Nothing where the entry isn't the model's. */
  piecesOf(entry: JsonRecord): readonly Piece[] | undefined;
  /** None where the provider would refuse them as empty. */
  entriesOf(pieces: readonly Piece[]): JsonRecord[];
  /** One that clients may keep or drop, and so doesn't count toward a recall's place. */
  isVoid?(piece: Piece): boolean;
  readCall(piece: Piece): ToolCall | undefined;
  /** The id of the call whose result this is, where a tool that the provider runs is written like the client's. */
  answerTo?(piece: Piece): string | undefined;
  /** What else a call holds that has to go back with it. */
  fieldsOf?(piece: Piece): JsonRecord;
  /** In place of those, for a call that must be signed now that the one before it is gone. */
  readonly unsignedFields?: JsonRecord;
  writeCall(call: ToolCall, fields?: JsonRecord): Piece;
  writeResult(call: ToolCall, text: string): JsonRecord;
  /** The key under which a user's entry holds results. Without it, each result is an entry. */
  readonly resultsKey?: string;
  /** Whether such an entry is refused right before another of the user's. */
  readonly alternatesRoles?: boolean;
  /** What a client takes for the answer's text, which thinking is not. */
  textOf(piece: Piece): unknown;
  writeText(text: string): Piece;
  /** Such a mark would spoil a structured answer. */
  readonly marksAreText?: boolean;
  /** The field that carries a mark, where the piece has one. */
  carrierOf(piece: Piece): unknown;
  writeCarrier(mark: string): Piece;
  sharesOf?(round: readonly Piece[]): Mark["shares"];

  /** Reads an event or a whole answer, on top of what the round's earlier events said. */
  usageOf(event: JsonRecord, earlier: Usage | undefined): Usage | undefined;
  /** The pieces of a whole answer, and that answer with those of all rounds. */
  piecesIn(answer: JsonRecord): readonly Piece[];
  withPieces(answer: JsonRecord, turn: Turn): JsonRecord;
  splicer(turn: Turn): Splice;
  errorEvent(message: string, code: string): JsonRecord;
  /** Whether clients pass over that event, so that only a broken connection tells them. */
  readonly hasDeafClients?: boolean;
  /** Whether a stream begins only with the model's first words, for a client that a broken one can crash. */
  readonly startsLate?: boolean;
}

export function count(value: unknown): number {
  return Math.max(0, asNumber(value) ?? 0);
}

export function append(piece: Piece, key: string, text: unknown): void {
  if (typeof text === "string") piece[key] = `${piece[key] ?? ""}${text}`;
}

export function asRecords(value: unknown): JsonRecord[] {
  return asArray(value).filter(isRecord);
}

/** Blocks as one entry. A model can write an empty text, which is refused when it comes back, as is an empty entry. */
export function entryOfBlocks(pieces: readonly Piece[]): JsonRecord[] {
  const content = pieces.filter(({ text }) => text !== "");
  return content.length > 0 ? [{ role: "assistant", content }] : [];
}

/** Unsets fields. An amendment to a body can change them, but not take them out. */
export function withNulls(fields: JsonRecord, ...keys: string[]): JsonRecord {
  return { ...fields, ...Object.fromEntries(keys.filter((key) => fields[key]).map((key) => [key, null])) };
}
