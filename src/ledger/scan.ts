import { type Engine, Hint, type Passage, type Scan, Voice, type Weights } from "../bindings/engine.ts";
import { CUE_VOICES } from "../bindings/vocabulary.ts";
import type { Span } from "../span.ts";
import type { Speaker } from "./event.ts";
import type { Origin } from "./origin.ts";
import { bodyText, type Output } from "./tools/action.ts";
import type { Actions } from "./tools/actions.ts";
import { SPEAKER_OF } from "./voice/form.ts";
import type { Utterance } from "./voice/utterances.ts";

/** Only of the newest steps may a packet show what they found, so older output is never scanned. */
export const DETAILED_AGE = 12;

const VOICE_OF: Readonly<Record<Speaker, Passage["voice"]>> = {
  user: Voice.user,
  agent: Voice.agent,
  tool: Voice.injected,
  paste: Voice.result,
  injected: Voice.injected,
  system: Voice.result,
  summary: Voice.summary,
};

/** The kernel's view of the prose and the newest output, with the way back from its rows to the conversation. */
export interface HistoryScan extends Scan {
  readonly passages: readonly Passage[];
  readonly passageOf: ReadonlyMap<Utterance | Output, number>;
}

export function scanHistory(
  origins: readonly Origin[],
  utterances: readonly Utterance[],
  unread: ReadonlySet<Utterance>,
  actions: Actions,
  engine: Engine,
  weights: Weights,
): HistoryScan {
  const lastStep = origins.at(-1)?.step ?? 0;
  const passages: Passage[] = [];
  const passageOf = new Map<Utterance | Output, number>();
  function add(source: Utterance | Output, text: string, voice: Passage["voice"]): void {
    passageOf.set(source, passages.push({ text, voice, age: lastStep - source.origin.step }) - 1);
  }

  for (const utterance of utterances) {
    const { form, origin, start, end } = utterance;
    // Nothing in the harness's bookkeeping is ever shown.
    const isSkipped = form === "notice" || unread.has(utterance);
    add(utterance, isSkipped ? "" : origin.text.slice(start, end), VOICE_OF[SPEAKER_OF[form]]);
  }
  const spoken = new Set(utterances.map(({ origin }) => origin));
  for (const { outputs, reads, outcome } of actions.all) {
    // A file can be read again, and is not quoted.
    for (const output of reads.length > 0 && outcome === "ok" ? [] : outputs) {
      const isFresh = lastStep - output.origin.step <= DETAILED_AGE;
      if (isFresh && !spoken.has(output.origin)) add(output, bodyText(output), Voice.result);
    }
  }
  const scan = engine.scan(passages, weights);
  utterances.forEach(({ origin }, passage) => {
    const { text, voice } = passages[passage] as Passage;
    // Only prose gets hints, and part of a text may start or end in mid-line.
    if ((CUE_VOICES >> voice) & 1 && text.length === origin.text.length) origin.unhinted = unhintedIn(scan, passage);
  });
  return { passages, passageOf, ...scan };
}

function unhintedIn({ firstLine, lines }: Scan, passage: number): Span[] {
  const runs: Span[] = [];
  const end = cell(firstLine, passage + 1);
  for (let line = cell(firstLine, passage), first = line; line <= end; line++) {
    if (line < end && !(cell(lines.traits, line) & Hint.secret)) continue;
    if (first < line) runs.push({ start: cell(lines.start, first), end: cell(lines.end, line - 1) });
    first = line + 1;
  }
  return runs;
}

/** A row of one of the kernel's columns, which are always as long as their indexes say. More kinds would slow it. */
export function cell(column: Uint32Array | Int32Array, row: number): number {
  return column[row] as number;
}

/** The row that holds an item, in a column of ascending first items. */
export function rowHolding(firsts: Uint32Array, item: number): number {
  let low = 0;
  let high = firsts.length - 1;
  while (high - low > 1) {
    const middle = (low + high) >>> 1;
    if (cell(firsts, middle) <= item) low = middle;
    else high = middle;
  }
  return low;
}
