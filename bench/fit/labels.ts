// Labels are stored as offsets into the logs, never as their text: `kqfx271.120+34` is 34 characters from offset 120
// of the part with that pointer.
import * as z from "zod/mini";
import { readWith } from "../../src/cli/eval/files.ts";
import { ContextLedgerError } from "../../src/errors.ts";
import type { RequiredFact } from "../../src/eval/case.ts";
import { parseJson } from "../../src/transcript/json.ts";
import { partText, pointerTo } from "../../src/transcript/pointer.ts";
import type { Message } from "../../src/transcript/transcript.ts";

const labelsSchema = z.object({
  /** The log's file name, up to the first dot. */
  log: z.string(),
  /** Where it was published, as `owner/repository`. The owner counts as its author. `commit` and `path` are for people. */
  repository: z.optional(z.string()),
  /** The pointer of the first part after the cut, and how many earlier parts share it. By default, the first compaction. */
  cut: z.optional(z.tuple([z.string(), z.int()])),
  facts: z.array(
    z.object({ kind: z.string(), evidence: z.array(z.array(z.string().check(z.regex(/^\w+\.\d+\+\d+$/)))) }),
  ),
});

/** One line of a labels file. */
export type LogLabels = z.infer<typeof labelsSchema>;

function malformed(message: string): ContextLedgerError {
  return new ContextLedgerError("malformed-input", message);
}

function parseLine(line: string, at: number): LogLabels[] {
  if (line.trim() === "") return [];
  const result = labelsSchema.safeParse(parseJson(line));
  if (result.success) return [result.data];
  const key = result.error.issues[0]?.path.join(".");
  throw malformed(`Line ${at + 1}${key ? `: "${key}" is missing or wrong` : " is not a JSON object"}`);
}

export function readLabels(path: string): Promise<Map<string, LogLabels>> {
  return readWith(
    path,
    (text) =>
      new Map(
        text
          .split("\n")
          .flatMap(parseLine)
          .map((labels) => [labels.log, labels]),
      ),
  );
}

/** Finds the cut and the words of each fact in the log that the labels were made for. */
export function resolveLabels(labels: LogLabels, messages: readonly Message[]): { cut: number; facts: RequiredFact[] } {
  const parts = messages.flatMap(({ parts: own }, index) =>
    own.map(partText).map((text) => ({ index, text, pointer: pointerTo(text) })),
  );
  const texts = new Map(parts.map(({ pointer, text }) => [pointer, text]));
  const [opening, earlier = 0] = labels.cut ?? [];
  const cut = labels.cut
    ? (parts.filter(({ pointer }) => pointer === opening)[earlier]?.index ?? -1)
    : messages.findIndex(({ compaction }) => compaction);
  if (cut < 0) throw malformed(`${labels.log}: the labelled cut is not in this log`);

  function wordsAt(span: string): string {
    const [pointer = "", start, length] = span.split(/[.+]/);
    const text = texts.get(pointer);
    if (text === undefined) throw malformed(`${labels.log}: no part has the pointer ${pointer}`);
    return text.slice(Number(start), Number(start) + Number(length));
  }
  const facts = labels.facts.map(({ kind, evidence }, at) => ({
    kind,
    fact: `${labels.log} ${at + 1}`,
    evidence: evidence.map((spans) => spans.map(wordsAt)),
    mustPreserve: kind === "rule",
  }));
  return { cut, facts };
}
