import { hashOf } from "../../fog/hash.ts";
import { keepRecent } from "../../fog/recent.ts";
import { type JsonRecord, parseArguments } from "../../transcript/json.ts";
import type { Dialect, Piece } from "../dialects/dialect.ts";
import type { Facts, KeptMarks, Lessons } from "../job.ts";
import type { SparseEntries } from "../sparse-entries.ts";
import { MARKS_IN_A_BATCH } from "./restore.ts";
import type { SplicedTurn } from "./turn.ts";

// A structured answer has no room for a mark: clients parse its text even beside calls. Where it calls the client's
// tools, the model has yet to use what it recalled, so the instance keeps the marks and puts them into later requests.

function keyOf(caller: string, conversation: string): string {
  return `marks ${caller} ${conversation}`;
}

/** Nothing where there is no call. Ollama's have no ids, and a client may write the arguments out anew. */
function hashOfCalls(dialect: Dialect, pieces: readonly Piece[]): string | undefined {
  const calls = pieces.flatMap((piece) => dialect.readCall(piece) ?? []);
  if (calls.length === 0) return undefined;
  return hashOf(calls.map(({ name, input }) => JSON.stringify([name, parseArguments(input)])));
}

export function keepMarks(lessons: Lessons, caller: string, facts: Facts, dialect: Dialect, turn: SplicedTurn): void {
  const marks = turn.withheld;
  const calls = marks.length > 0 && hashOfCalls(dialect, turn.pieces);
  if (!calls) return;
  const key = keyOf(caller, facts.conversation);
  const kept = [...(lessons.get(key)?.kept ?? []), { index: facts.clientEntries, calls, marks }];
  keepRecent(lessons, key, { kept: kept.length < 2 * MARKS_IN_A_BATCH ? kept : kept.slice(MARKS_IN_A_BATCH) });
}

export function marksKeptFor(lessons: Lessons, caller: string, conversation: string): readonly KeptMarks[] {
  return lessons.get(keyOf(caller, conversation))?.kept ?? [];
}

/** Writes the marks into the answers that they were left out of, and gives those entries' indexes. */
export function putMarksBack(dialect: Dialect, { list, parsed }: SparseEntries, kept: readonly KeptMarks[]): number[] {
  const marked: number[] = [];
  // Newest first, since a request that was sent twice goes on from its last answer.
  for (const { index, calls, marks } of kept.toReversed()) {
    const entry = marked.includes(index) ? undefined : list[index];
    const pieces = entry && dialect.piecesOf(parsed(entry));
    if (!pieces || hashOfCalls(dialect, pieces) !== calls) continue;
    list[index] = dialect.entriesOf([...marks.map(dialect.writeCarrier), ...pieces])[0] as JsonRecord;
    marked.push(index);
  }
  return marked;
}
