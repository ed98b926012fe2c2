import { asArray, type JsonRecord } from "../../transcript/json.ts";
import type { Dialect, Piece, ToolCall } from "../dialects/dialect.ts";
import { type Mark, MOST_CALLS_IN_A_ROUND, readMark } from "./mark.ts";
import { MOST_ROUNDS, TOOL } from "./tool.ts";

/**
 * Each recall costs a pass over the history, so only the newest marks are written out, and older ones are dropped.
 * They go in batches, since each time the history changes and the provider's cache is lost.
 */
export const MARKS_IN_A_BATCH = 32;

const LAST_ROUND = "\n\nThat was the last recall for this step. Go on with what you have.";
const TOO_MANY = "No more can be recalled in this step. Go on with what you have.";

/** Answers a call from the entries before it. `key` is particular to the call. */
export type Recall = (input: unknown, before: readonly JsonRecord[], key: string) => string;

interface Result {
  readonly value: JsonRecord;
  readonly callsBefore: number;
}

/** The history as the model saw it: each mark gives way to its calls and their results. */
export function restoreRecalls(
  dialect: Dialect,
  entries: readonly JsonRecord[],
  recall: Recall,
): readonly JsonRecord[] {
  const markOf = (piece: Piece): Mark | undefined => readMark(dialect.carrierOf(piece));
  const piecesByEntry = entries.map((entry) => dialect.piecesOf(entry));
  const marks = piecesByEntry.flatMap((pieces) => pieces?.filter(markOf) ?? []).length;
  if (marks === 0) return entries;
  let toDrop = Math.max(0, Math.floor(marks / MARKS_IN_A_BATCH) - 1) * MARKS_IN_A_BATCH;
  const restored: JsonRecord[] = [];
  const waiting = [...entries];

  function writeOut({ nonce, round, calls, drafts = [] }: Mark, pieces: Piece[]): Result[] {
    const insert = (piece: Piece, earliest: number, piecesAfter: number): unknown =>
      pieces.splice(Math.max(earliest, pieces.length - piecesAfter), 0, piece);
    for (const [at, [piecesAfter, draft]] of drafts.entries()) insert(draft, at, piecesAfter);
    // A client may drop its own calls, once the user has rejected them.
    const kept = pieces.filter((piece) => dialect.readCall(piece)).length;
    const isLeftAlone = round === 0 && kept === 0;
    // It may also drop the texts that followed a recall, but Gemini's signed call has to stay the first.
    const earliest =
      dialect.resultsKey && calls[0]?.callsBefore ? pieces.findIndex((piece) => dialect.readCall(piece)) + 1 : 0;
    const results = calls.map(({ id, input, piecesAfter, callsBefore, fields }, at) => {
      const call: ToolCall = { id, name: TOOL.name, input };
      if (isLeftAlone) pieces.push(dialect.writeCall(call, fields ?? dialect.unsignedFields));
      else insert(dialect.writeCall(call, fields), earliest + at, piecesAfter);
      const isRefused = round > MOST_ROUNDS || at >= MOST_CALLS_IN_A_ROUND;
      const text = isRefused ? TOO_MANY : recall(input, restored, `${nonce}.${at}`);
      const value = dialect.writeResult(call, round === MOST_ROUNDS ? text + LAST_ROUND : text);
      return { value, callsBefore: Math.min(callsBefore, kept + at) };
    });
    restored.push(...dialect.entriesOf(pieces.splice(0)));
    return results;
  }

  function blocksOf(content: unknown): unknown[] {
    return typeof content === "string" && content !== "" ? [dialect.writeText(content)] : [...asArray(content)];
  }

  /** Puts results among those of the client's own calls, which begin at `waiting[at]`, in the order of the calls. */
  function joinClients(results: readonly Result[], at: number): void {
    const key = dialect.resultsKey;
    const [list, start] = key ? [blocksOf(waiting[at]?.[key]), 0] : [waiting, at];
    for (const { value, callsBefore } of results) {
      list.splice(start + callsBefore, 0, value);
      if (!key) piecesByEntry.splice(start + callsBefore, 0, undefined);
    }
    if (key) waiting[at] = { role: "user", ...waiting[at], [key]: list };
  }

  for (let at = 0; at < waiting.length; ) {
    // Some clients keep each chunk of a stream as an entry of its own.
    let end = at + 1;
    while (piecesByEntry[at] && piecesByEntry[end]) end++;
    const run = piecesByEntry.slice(at, end).flatMap((pieces) => pieces ?? []);
    const pieces: Piece[] = [];
    if (!run.some(markOf)) for (const entry of waiting.slice(at, end)) restored.push(entry);
    else
      for (const [place, piece] of run.entries()) {
        const mark = markOf(piece);
        if (!mark && !dialect.isVoid?.(piece)) pieces.push(piece);
        if (!mark || toDrop-- > 0) continue;
        const results = writeOut(mark, pieces);
        const values = results.map(({ value }) => value);
        const isLastWord = (): boolean => end < waiting.length && dialect.entriesOf(run.slice(place + 1)).length === 0;
        if (mark.round > 0 && !(dialect.alternatesRoles && isLastWord()))
          restored.push(...(dialect.resultsKey ? [{ role: "user", [dialect.resultsKey]: values }] : values));
        // A paused turn comes back before any of its calls is answered.
        else if (end < waiting.length) joinClients(results, end);
      }
    if (pieces.length > 0) restored.push(...dialect.entriesOf(pieces));
    at = end;
  }
  return restored;
}
