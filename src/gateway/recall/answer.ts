import type { Bounds } from "../../compact/history.ts";
import { answerRecall, unknownPointerIn } from "../../compact/recall.ts";
import { keepRecent } from "../../fog/recent.ts";
import type { Options } from "../../options.ts";
import { asRecord, type JsonRecord, parseArguments } from "../../transcript/json.ts";
import { readRole } from "../../transcript/requests/content.ts";
import type { RequestFormat } from "../../transcript/requests/format.ts";
import type { SparseEntries } from "../sparse-entries.ts";
import type { Recall } from "./restore.ts";

const FAILED = "The history can't be recalled.";
/** An answer has at most some 12,000 characters. */
const MOST_ANSWERS = 256;
/** Each costs a pass over the history. */
const MOST_SECOND_OPINIONS = 64;

/** Answers that were worked out before. A marked conversation needs all of its own for every request. */
export type Answers = Map<string, string>;

export interface Recalling {
  readonly format: RequestFormat;
  readonly sparse: SparseEntries;
  readonly options: Options;
  readonly bounds: Bounds;
}

/** The system prompt is left out, since hosts vary it and an answer has to stay the same. */
export function recallWith({ format, sparse, options, bounds }: Recalling, answers: Answers, scope: string): Recall {
  return (input, before, call) => {
    try {
      const history = before.slice(before.findIndex((entry) => readRole(sparse.parsed(entry).role) !== "system"));
      // A client may clear or edit what an earlier answer quoted.
      const key = `${scope} ${history.length} ${sparse.checksumOf(history)} ${call}`;
      const known = answers.get(key);
      if (known !== undefined) return keepRecent(answers, key, known, MOST_ANSWERS);
      const request = asRecord(parseArguments(input));
      const text = answerRecall(format.read(history.map(sparse.parsed)), request, options, bounds.statements);
      // A slice would keep the whole history alive.
      return keepRecent(answers, key, structuredClone(text), MOST_ANSWERS);
    } catch {
      return FAILED;
    }
  };
}

/**
 * A client's own recall tool reads its log, where a harness's messages aren't spelled as in the request. What it
 * fails to find is looked up here.
 */
export function withSecondOpinions(
  format: RequestFormat,
  entries: readonly JsonRecord[],
  recall: Recall,
): readonly JsonRecord[] {
  let asked = 0;
  const holdsResult = (entry: JsonRecord): boolean =>
    format.readEntry(entry).parts.some(({ type }) => type === "result");
  const amended = entries.map((entry, at) =>
    format.withResults(entry, (text) => {
      const pointer = unknownPointerIn(text);
      if (pointer === undefined || !holdsResult(entry) || ++asked > MOST_SECOND_OPINIONS) return text;
      const answer = recall({ pointer }, entries.slice(0, at), pointer);
      return unknownPointerIn(answer) ? text : answer;
    }),
  );
  return amended.some((entry, at) => entry !== entries[at]) ? amended : entries;
}
