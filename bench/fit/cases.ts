import { basename } from "node:path";
import { ContextLedgerError } from "../../src/errors.ts";
import { historyBefore, type RequiredFact } from "../../src/eval/case.ts";
import { logConversation } from "../../src/eval/logs/conversation.ts";
import { namesIn } from "../../src/eval/logs/names.ts";
import { setUpBench } from "../../src/eval/options.ts";
import { listLogs } from "../../src/node/list-logs.ts";
import { readLog } from "../../src/node/read-log.ts";
import { partText } from "../../src/transcript/pointer.ts";
import type { Transcript } from "../../src/transcript/transcript.ts";
import { type LogLabels, resolveLabels } from "./labels.ts";

/** Where the facts of a case come from. The last two need no labels. */
export type Source = "labelled" | "used-next" | "summary-kept";

/** A history, and what was needed after it. */
export interface FitCase {
  readonly log: string;
  readonly author: string;
  readonly source: Source;
  readonly history: Transcript;
  readonly facts: readonly RequiredFact[];
}

/** The names that the harness's own summary thought worth keeping. */
function summaryKept({ messages }: Transcript, at: number): RequiredFact[] {
  const summary = messages[at]?.parts.map(partText).join("\n") ?? "";
  return [...namesIn(summary)].map((name) => ({
    kind: "name",
    fact: name,
    evidence: [name.split("/")],
    mustPreserve: false,
  }));
}

function casesOf(path: string, transcript: Transcript, allLabels: ReadonlyMap<string, LogLabels>): FitCase[] {
  const log = basename(path).split(".")[0] as string;
  const labels = allLabels.get(log);
  const owner = labels?.repository?.split("/")[0];
  const { group: author, cases } = logConversation({ name: log, input: transcript, source: owner }, setUpBench({}));
  const at = (cut: number, source: Source, facts: RequiredFact[]): FitCase[] =>
    facts.length > 0 ? [{ log, author, source, history: historyBefore(transcript, cut), facts }] : [];

  const labelled = labels && resolveLabels(labels, transcript.messages);
  const compaction = transcript.messages.findIndex((message) => message.compaction);
  return [
    ...(labelled ? at(labelled.cut, "labelled", labelled.facts) : []),
    ...at(compaction, "summary-kept", summaryKept(transcript, compaction)),
    ...cases
      .filter(({ suite }) => suite === "needs")
      .map(({ history, facts }): FitCase => ({ log, author, source: "used-next", history, facts })),
  ];
}

/** A log without labels has the name of its working directory for an author. */
export async function readCases(paths: readonly string[], labels: ReadonlyMap<string, LogLabels>): Promise<FitCase[]> {
  const cases: FitCase[] = [];
  for (const { path, isNamed } of await listLogs(paths)) {
    // Agents keep indexes, settings and empty logs in the same folders.
    const transcript = await readLog(path).catch((error: unknown) => {
      if (isNamed || !(error instanceof ContextLedgerError)) throw error;
      console.error(`Skipped ${error.message}`);
    });
    if (transcript) cases.push(...casesOf(path, transcript, labels));
  }
  return cases;
}
