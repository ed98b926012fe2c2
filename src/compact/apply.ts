import type { JsonRecord } from "../transcript/json.ts";
import type { ResultRewriter } from "../transcript/requests/entry.ts";
import { withOwnTexts } from "../transcript/requests/own-texts.ts";
import type { Part } from "../transcript/transcript.ts";
import type { CutPoint } from "./cut.ts";
import type { History } from "./history.ts";
import { NOTE_REQUEST } from "./note.ts";
import { plannedLength } from "./plan.ts";
import type { Place } from "./rereads.ts";
import { messagesBetween } from "./steps.ts";

/** A new entry, or the index of one that goes on as it came. */
export type Piece = JsonRecord | number;

export interface Edits {
  readonly cut?: CutPoint;
  readonly opening: readonly JsonRecord[];
  /** New texts for results. Of two for one place, the later holds. */
  readonly results: readonly (Place & { readonly text: string })[];
  readonly noteRequests: readonly number[];
}

export function applyEdits(history: History, { cut, opening, results, noteRequests }: Edits): Piece[] {
  const { format, firstEntry, leading } = history;
  const { cut: start = leading, thinkingFrom = 0, opener = [] } = cut ?? {};
  const asked = new Set(noteRequests.map((end) => newestTurn(history, end)));
  const replaced = new Map<number, Map<number, string>>();
  for (const { message, part, text } of results)
    replaced.set(message, (replaced.get(message) ?? new Map()).set(part, text));
  const sourcesAreCut = history.survey.firstCitable < start;
  const planned = plannedLength(history);

  const pieces: Piece[] = Array.from({ length: leading - firstEntry }, (_, index) => index);
  for (const entry of opening) pieces.push(entry);
  for (const message of opener.concat(messagesBetween(start, history.length))) {
    const { bound, cites } = history.outline(message);
    const texts = replaced.get(message);
    const losesThinking = bound !== undefined && message < thinkingFrom;
    const losesCitations = cites && sourcesAreCut && message < planned;
    if (!(texts || losesThinking || losesCitations || asked.has(message))) {
      pieces.push(message - firstEntry);
      continue;
    }
    let entry: JsonRecord | undefined = texts ? withTexts(history, message, texts) : history.entry(message);
    if (losesCitations) entry = format.withoutCitations?.(entry) ?? entry;
    if (losesThinking && format.withoutThinking) entry = format.withoutThinking(entry, roleOf(history, pieces.at(-1)));
    if (entry) pieces.push(...(asked.has(message) ? withNoteRequest(history, entry) : [entry]));
  }
  return pieces;
}

function roleOf(history: History, piece: Piece | undefined): JsonRecord | undefined {
  return typeof piece === "number" ? { role: history.outline(piece + history.firstEntry).role } : piece;
}

/** Some harnesses end each request in a system message, whose text the provider may show only once. */
function newestTurn(history: History, end: number): number {
  let message = end - 1;
  while (message > history.leading && history.outline(message).role === "system") message--;
  return history.outline(message).role === "assistant" ? -1 : message;
}

function withTexts(history: History, message: number, texts: ReadonlyMap<number, string>): JsonRecord {
  const { parts } = history.message(message);
  let entry = history.format.withResults(history.entry(message), rewriterOf(parts, "result", texts));
  entry = history.format.withFiles?.(entry, rewriterOf(parts, "opaque", texts)) ?? entry;
  const changesText = [...texts.keys()].some((part) => parts[part]?.type === "text");
  return changesText ? withOwnTexts(entry, rewriterOf(parts, "text", texts)) : entry;
}

/** A rewriter knows parts only by their text, so equal ones are told apart by their order. */
function rewriterOf(
  parts: readonly Part[],
  type: "result" | "text" | "opaque",
  texts: ReadonlyMap<number, string>,
): ResultRewriter {
  const queues = new Map<string | undefined, (string | undefined)[]>();
  for (const [at, part] of parts.entries())
    if (part.type === type) queues.get(part.text)?.push(texts.get(at)) ?? queues.set(part.text, [texts.get(at)]);
  return (text) => queues.get(text)?.shift() ?? text;
}

function withNoteRequest({ format }: History, entry: JsonRecord): JsonRecord[] {
  let left = 0;
  format.withResults(entry, (text) => (++left ? text : ""));
  const intoLast = (text: string): string => (--left === 0 ? `${text}\n\n${NOTE_REQUEST}` : text);
  return format.append(entry, NOTE_REQUEST) ?? [format.withResults(entry, intoLast)];
}
