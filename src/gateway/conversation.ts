import type { OpenRequest } from "../compact/bytes/open-bytes.ts";
import { UNKNOWN_POINTER } from "../compact/recall.ts";
import { hashOf } from "../fog/hash.ts";
import type { Options } from "../options.ts";
import { asRecord, asString } from "../transcript/json.ts";
import { partText } from "../transcript/pointer.ts";
import type { Bytes } from "./body.ts";
import { DIALECTS } from "./dialects/dialects.ts";
import { finderOf } from "./find-bytes.ts";
import { withoutStaleThinking } from "./fresh-thinking.ts";
import { type Job, lessonKey } from "./job.ts";
import { writeBytes } from "./payload.ts";
import { type Answers, recallWith, withSecondOpinions } from "./recall/answer.ts";
import { MARK_PREFIX } from "./recall/mark.ts";
import { restoreRecalls } from "./recall/restore.ts";

const MOST_OPENING_ENTRIES = 8;
/** Of each text. The user's own words come after a harness's preamble. */
const HASHED_CHARACTERS = 2000;

const holdsMark = finderOf(MARK_PREFIX);
const holdsFailedRecall = finderOf(UNKNOWN_POINTER);

/** The same for every request of a conversation: what was said before the model first spoke, and the client's id for it. */
export function conversationIdOf(caller: string, body: OpenRequest): string {
  const { prompt_cache_key: key, metadata } = body.head;
  const texts = [caller, asString(key ?? asRecord(metadata).user_id) ?? ""];
  for (let index = 0; index < Math.min(body.entries.length, MOST_OPENING_ENTRIES); index++) {
    const { role, parts } = body.format.readEntry(asRecord(body.entries.at(index)));
    if (role === "assistant") break;
    if (role !== "system") texts.push(parts.map(partText).join("").slice(-HASHED_CHARACTERS));
  }
  return hashOf(texts).slice(0, 16);
}

export interface Restored {
  readonly bytes: Bytes;
  readonly startsAfresh: boolean;
}

/** The request with the history that the model saw, or nothing where that is the client's own. */
export function restoreHistory(
  job: Job,
  { bytes, body, conversation }: { bytes: Bytes; body: OpenRequest; conversation: string },
  options: Options,
  answers: Answers,
): Restored | undefined {
  const { route, caller, said } = job;
  const staleEntries = job.lessons.get(lessonKey("thinking", caller, { conversation })) ?? 0;
  const mayHoldFailure = options.recallTool !== undefined && holdsFailedRecall(bytes);
  if (said.length === 0 && staleEntries === 0 && !mayHoldFailure && !holdsMark(bytes)) return undefined;

  const { format } = body;
  const given = Array.from({ length: body.entries.length }, (_none, index) => asRecord(body.entries.at(index))).concat(
    said,
  );
  const recall = recallWith(format, options, answers, `${caller} ${conversation}`);
  const recalled = restoreRecalls(DIALECTS[route.format], given, recall);
  const amended = mayHoldFailure ? withSecondOpinions(format, recalled, recall) : recalled;
  const { entries, startsAfresh } = withoutStaleThinking(route.format, amended, staleEntries);
  if (entries === given) return undefined;
  return { bytes: writeBytes(format.withEntries(body.head, entries)), startsAfresh };
}
