import type { Run } from "../compact/bytes/entry-list.ts";
import type { OpenRequest } from "../compact/bytes/open-bytes.ts";
import { MISSES } from "../compact/recall.ts";
import { hashOf } from "../fog/hash.ts";
import type { Bytes } from "../http/message.ts";
import type { Options } from "../options.ts";
import { asRecord, asString, type JsonRecord } from "../transcript/json.ts";
import { MARK_PREFIX } from "../transcript/mark-prefix.ts";
import { partText } from "../transcript/pointer.ts";
import { DIALECTS } from "./dialects/dialects.ts";
import { type EntryFinder, entryFinderOf } from "./find-bytes.ts";
import { withoutStaleThinking } from "./fresh-thinking.ts";
import { type Job, lessonKey } from "./job.ts";
import { recallWith, withSecondOpinions } from "./recall/answer.ts";
import type { Answers } from "./recall/answers.ts";
import { continuationOf } from "./recall/chain.ts";
import { marksKeptFor, putMarksBack } from "./recall/kept-marks.ts";
import { FRESH_THINKING } from "./recall/mark.ts";
import { restoreRecalls } from "./recall/restore.ts";
import { TOOL } from "./recall/tool.ts";
import { SparseEntries } from "./sparse-entries.ts";

const MOST_OPENING_ENTRIES = 8;
/** Of each text. The user's own words come after a harness's preamble. */
const HASHED_CHARACTERS = 2000;

/** A request without a mark need not be parsed. */
export const findMarks: EntryFinder = entryFinderOf(MARK_PREFIX);
const missFinders = MISSES.map((words) => entryFinderOf(words));
/** By a conversation's first run, which holds all of the opening entries. */
const knownIds = new WeakMap<Run, { readonly scope: string; readonly id: string }>();

/** The same for every request of a conversation: what was said before the model first spoke, and the client's id for it. */
export function conversationIdOf(caller: string, body: OpenRequest): string {
  const { prompt_cache_key: key, metadata } = body.head;
  const texts = [caller, asString(key ?? asRecord(metadata).user_id) ?? ""];
  const [opening] = body.runs;
  const scope = `${body.format.name} ${texts.join(" ")}`;
  const known = opening && knownIds.get(opening);
  if (known?.scope === scope) return known.id;
  for (let index = 0; index < Math.min(body.entries.length, MOST_OPENING_ENTRIES); index++) {
    const { role, parts } = body.format.readEntry(asRecord(body.entries.at(index)));
    if (role === "assistant") break;
    if (role !== "system") texts.push(parts.map(partText).join("").slice(-HASHED_CHARACTERS));
  }
  const id = hashOf(texts).slice(0, 16);
  if (opening) knownIds.set(opening, { scope, id });
  return id;
}

export interface Restored {
  readonly bytes: Bytes;
  readonly startsAfresh: boolean;
  readonly staleEnd?: number;
}

/** The request with the history that the model saw, or nothing where that is the client's own. */
export function restoreHistory(
  job: Job,
  { bytes, body, conversation }: { bytes: Bytes; body: OpenRequest; conversation: string },
  options: Options,
  answers: Answers,
): Restored | undefined {
  const { route, caller, said } = job;
  const lesson = job.lessons.get(lessonKey("thinking", caller, { conversation }));
  const marked = findMarks(body.runs);
  const failed =
    options.recallTool === undefined || options.recallTool === TOOL.name
      ? []
      : missFinders.flatMap((findMisses) => findMisses(body.runs));
  const { head, owed: unanswered } = continuationOf(job, body.head);
  const owed = marked.length > 0 ? [] : unanswered;
  const kept = marksKeptFor(job.lessons, caller, conversation);
  if (!lesson && !head && said.length + marked.length + failed.length + owed.length + kept.length === 0)
    return undefined;

  const sparse = new SparseEntries(bytes, body);
  const { format, bounds } = body;
  const dialect = DIALECTS[route.format];
  const isModels = (entry: JsonRecord): boolean => dialect.piecesOf(entry) !== undefined;
  const remarked = putMarksBack(dialect, sparse, kept);
  for (const index of [...marked, ...remarked, ...failed, sparse.list.length]) sparse.readAround(index, isModels);
  const hasStaleThinking =
    lesson !== undefined || marked.some((index) => JSON.stringify(sparse.list[index]).includes(FRESH_THINKING));
  const given = (hasStaleThinking ? sparse.list.map(sparse.parsed) : sparse.list).concat(said);

  const recall = recallWith({ format, sparse, options, bounds }, answers, `${caller} ${conversation}`);
  const recalled = restoreRecalls(dialect, given, recall);
  const amended = failed.length > 0 ? withSecondOpinions(format, recalled, recall) : recalled;
  const thinned = hasStaleThinking ? withoutStaleThinking(route.format, amended, lesson) : undefined;
  const entries = thinned?.entries ?? amended;
  if (entries === given && !head && owed.length === 0) return undefined;
  return {
    bytes: sparse.write(owed.concat(entries), head),
    startsAfresh: thinned?.startsAfresh ?? false,
    staleEnd: thinned?.staleEnd,
  };
}
