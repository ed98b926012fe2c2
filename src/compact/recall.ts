import * as z from "zod/mini";
import { ContextLedgerError } from "../errors.ts";
import { readTranscript } from "../input/read.ts";
import { originsOf } from "../ledger/origin.ts";
import { option, optionsSchema, parseWith } from "../options.ts";
import { parsePointer, pointerAt } from "../transcript/pointer.ts";
import { detectRequest } from "../transcript/requests/detect.ts";
import type { Transcript } from "../transcript/transcript.ts";
import type { RecallHit } from "./recall/hit.ts";
import { originalsOf, resolve } from "./recall/resolve.ts";
import { pageOfResults, search } from "./recall/search.ts";
import { SearchableHistory, type SearchScope } from "./recall/searchable.ts";
import { showHit } from "./recall/show.ts";
import type { RecallRequest } from "./recall/tool.ts";

export type { RecallHit } from "./recall/hit.ts";

const DEFAULT_LIMIT = 8;
const UNKNOWN_POINTER = "Nothing in this history has the pointer ";
const NO_HISTORY = "No history is at hand for the pointer ";
/** How a recall tool opens an answer that misses a pointer. A gateway then looks in the request. */
export const MISSES = [UNKNOWN_POINTER, NO_HISTORY];

export const recallOptionsSchema = z.extend(optionsSchema, {
  page: option(z.int().check(z.positive()), "Which page, counted from 1"),
  limit: option(z.int().check(z.positive(), z.lte(100)), "Most search results on a page"),
});

export type RecallOptions = z.infer<typeof recallOptionsSchema>;

/** A trajectory's replies are split at their commands. As a request they stay whole, and so have other pointers. */
function readingWith(input: unknown, pointer: string | undefined): Transcript {
  const transcript = readTranscript(input);
  const { format, messages, request } = transcript;
  if (format !== "trajectory" || pointer === undefined) return transcript;
  const isKnown = originsOf(messages).some((origin) => origin.pointer === pointer);
  return (isKnown ? undefined : detectRequest(request)?.read(request)) ?? transcript;
}

/**
 * Gives the original behind a pointer, or searches the history by words. Best first, and empty for an unknown
 * pointer or a query without a match.
 * @param input The full history: a request body, a bare message array, or the text of a log.
 */
export function recall(input: unknown, pointerOrQuery: string, options?: RecallOptions): RecallHit[] {
  const { page = 1, limit = DEFAULT_LIMIT, ...shared } = parseWith(recallOptionsSchema, options);
  if (typeof pointerOrQuery !== "string") {
    throw new ContextLedgerError("invalid-option", "Invalid pointer or query: expected string");
  }
  const place = parsePointer(pointerOrQuery);
  const history = new SearchableHistory(readingWith(input, place?.pointer), shared);
  if (place) return resolve(history, place.pointer, place.offset, page);
  return pageOfResults(search(history, pointerOrQuery, shared.recallTool), page, limit).hits;
}

function answerPointer(
  history: SearchableHistory,
  { pointer, offset }: { pointer: string; offset: number },
  page: number,
): string | undefined {
  const hits = resolve(history, pointer, offset, page);
  if (hits.length === 0)
    return originalsOf(history, pointer).length > 0 ? `The text behind ${pointer} ends before that point.` : undefined;
  const shown = hits.map((hit) => showHit(history, hit) + (hit.next ? `\nIt continues at pointer ${hit.next}.` : ""));
  const runs = history.origins.filter((origin) => origin.pointer === pointer && origin.part.type === "call").length;
  const repeated = `This call was made ${runs} times, and that is the newest. A search by words finds what the others gave.`;
  return [...shown, ...(runs > 1 && hits.length > 1 ? [repeated] : [])].join("\n\n");
}

function answerQuery(
  history: SearchableHistory,
  query: string,
  page: number,
  { limit = DEFAULT_LIMIT, recallTool }: RecallOptions,
): string | undefined {
  const { hits, more } = pageOfResults(search(history, query, recallTool), page, limit);
  if (hits.length === 0) return page > 1 ? `The results end before page ${page}.` : undefined;
  const closing = `These are excerpts. Recall a pointer to read on from there${more ? `, or ask for page ${page + 1}` : ""}.`;
  return [...hits.map((hit) => showHit(history, hit)), closing].join("\n\n");
}

/**
 * The bounded text that a recall tool or the command answers with. Models mix the two arguments up, so either
 * may hold a pointer or words, and whatever they send gets an answer instead of an error.
 */
export function answerRecall(
  input: unknown,
  request: RecallRequest,
  options?: RecallOptions,
  scope?: SearchScope,
): string {
  const settings = parseWith(recallOptionsSchema, options);
  const [pointer, query] = [request.pointer, request.query].map(
    (value) => (typeof value === "string" && value.trim()) || undefined,
  );
  const words = query ?? pointer;
  if (words === undefined) return "Give either a pointer, such as kqfx271, or a query of words to search for.";
  const page = Math.max(1, Math.floor(Number(request.page ?? settings.page)) || 1);

  const place = parsePointer(pointer ?? "") ?? parsePointer(words);
  const history = new SearchableHistory(readingWith(input, place?.pointer), settings, scope);
  const original = place && answerPointer(history, place, page);
  if (original) return original;
  if (!place)
    return answerQuery(history, words, page, settings) ?? "Nothing in this history matches. Try fewer or other words.";

  const unknown = `${UNKNOWN_POINTER}${pointerAt(place.pointer, place.offset)}.`;
  const found = query === undefined ? undefined : answerQuery(history, query, page, settings);
  return found
    ? `${unknown} A search by words finds this.\n\n${found}`
    : `${unknown} Check its spelling, or search by words.`;
}

/** Opens the answer of a tool that has no history to look in. */
export function withoutHistory({ pointer, query }: RecallRequest): string {
  const place = parsePointer(`${pointer || query}`);
  return place ? `${NO_HISTORY}${pointerAt(place.pointer, place.offset)}. ` : "";
}

/** The pointer that a recall tool's answer failed to find. A host may put a line or a bracket before the answer. */
export function unknownPointerIn(answer: string): string | undefined {
  const miss = MISSES.find((words) => answer.slice(0, 200).includes(words));
  const named = miss && answer.split(miss, 2)[1]?.split(/\.(?!\d)/, 1)[0];
  return named && parsePointer(named) ? named : undefined;
}
