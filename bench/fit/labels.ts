// Labels are stored as offsets into the logs, never as their text: `kqfx271.120+34` is 34 characters from offset 120
// of the part with that pointer.
import { readFileSync } from "node:fs";
import type { RequiredFact } from "../../src/eval/case.ts";
import { partText, pointerTo } from "../../src/transcript/pointer.ts";
import type { Message } from "../../src/transcript/transcript.ts";

/** One line of a labels file. */
export interface LogLabels {
  /** The log's file name, up to the first dot. */
  readonly log: string;
  /** Where it was published: `owner/repository`, with the commit and the path. The owner counts as its author. */
  readonly repository: string;
  readonly commit: string;
  readonly path: string;
  /** The pointer of the first part after the cut, and how many earlier parts share it. By default, the first compaction. */
  readonly cut?: readonly [pointer: string, earlier: number];
  readonly facts: readonly { readonly kind: string; readonly evidence: readonly (readonly string[])[] }[];
}

export function readLabels(path: string): Map<string, LogLabels> {
  const lines = readFileSync(path, "utf8").trim().split("\n");
  return new Map(lines.map((line) => JSON.parse(line) as LogLabels).map((labels) => [labels.log, labels]));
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
  if (cut < 0) throw new Error(`${labels.log}: the labelled cut is not in this log`);

  function wordsAt(span: string): string {
    const [pointer = "", start, length] = span.split(/[.+]/);
    const text = texts.get(pointer);
    if (text === undefined) throw new Error(`${labels.log}: no part has the pointer ${pointer}`);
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
