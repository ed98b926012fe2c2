import type { Bounds } from "../../compact/history.ts";
import { answerRecall, unknownPointerIn } from "../../compact/recall.ts";
import type { Options } from "../../options.ts";
import { asRecord, type JsonRecord, parseArguments } from "../../transcript/json.ts";
import { readRole } from "../../transcript/requests/content.ts";
import type { RequestFormat } from "../../transcript/requests/format.ts";
import type { SparseEntries } from "../sparse-entries.ts";
import type { Answers } from "./answers.ts";
import type { Recall } from "./restore.ts";

const FAILED = "The history can't be recalled.";
/** Each costs a pass over the history. */
const MOST_SECOND_OPINIONS = 64;

export interface Recalling {
  readonly format: RequestFormat;
  readonly sparse: SparseEntries;
  readonly options: Options;
  readonly bounds: Bounds;
}

/** The system prompt is left out, since hosts vary it and an answer has to stay the same. */
export function recallWith({ format, sparse, options, bounds }: Recalling, answers: Answers, scope: string): Recall {
  const searching = { mostStatements: bounds.statements, secrets: new Map() };
  return (input, before, call) => {
    try {
      const history = before.slice(before.findIndex((entry) => readRole(sparse.parsed(entry).role) !== "system"));
      // A client may clear or edit what an earlier answer quoted.
      const key = `${scope} ${history.length} ${sparse.checksumOf(history)} ${call}`;
      return answers.get(key, () =>
        answerRecall(format.read(history.map(sparse.parsed)), asRecord(parseArguments(input)), options, searching),
      );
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
