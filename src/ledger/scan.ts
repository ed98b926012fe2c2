import { type Engine, type Passage, type Scan, Voice, type Weights } from "../bindings/engine.ts";
import type { Speaker } from "./event.ts";
import type { Origin } from "./origin.ts";
import { type Action, bodyText, type Output } from "./tools/action.ts";
import type { Actions } from "./tools/actions.ts";
import { SPEAKER_OF } from "./voice/form.ts";
import type { Utterance } from "./voice/utterances.ts";

/** Older tool traffic has faded too far to win a place in a packet, so a huge log needn't pay to scan it. */
const OLDEST_SCANNED_TOOL_AGE = 400;

const VOICE_OF: Readonly<Record<Speaker, Passage["voice"]>> = {
  user: Voice.user,
  agent: Voice.agent,
  tool: Voice.injected,
  paste: Voice.result,
  injected: Voice.injected,
  system: Voice.result,
  summary: Voice.summary,
};

export interface PlacedPassage extends Passage {
  readonly origin: Origin;
  readonly action: Action | undefined;
  /** The file that this text was read from or written to. */
  readonly file: string | undefined;
}

/** The kernel's view of the whole history, with the way back from its rows to the conversation. */
export interface HistoryScan extends Scan {
  readonly passages: readonly PlacedPassage[];
  readonly passageOf: ReadonlyMap<Utterance | Output, number>;
}

export function scanHistory(
  origins: readonly Origin[],
  utterances: readonly Utterance[],
  actions: Actions,
  engine: Engine,
  weights: Weights,
): HistoryScan {
  const lastStep = origins.at(-1)?.step ?? 0;
  const passages: PlacedPassage[] = [];
  const passageOf = new Map<Utterance | Output, number>();

  function add(origin: Origin, text: string, voice: Passage["voice"], action?: Action, file?: string): number {
    return passages.push({ text, voice, age: lastStep - origin.step, origin, action, file }) - 1;
  }

  function addCall(origin: Origin, action: Action): void {
    const { role, target, input, writes } = action;
    const scope = role === "search" && typeof input.path === "string" ? `\n${input.path}` : "";
    const isPatch = target.includes("*** Begin Patch");
    if (!isPatch) add(origin, target + scope, Voice.call, action);
    for (const { path, added, removed, context = "" } of writes) {
      if (isPatch || target === "") add(origin, path, Voice.call, action);
      add(origin, `${context}\n${removed}\n${added}`, Voice.edit, action, path);
    }
  }

  let next = 0;
  for (const origin of origins) {
    const first = next;
    for (
      let utterance = utterances[next];
      utterance && utterance.origin.sequence <= origin.sequence;
      utterance = utterances[++next]
    ) {
      // Nothing in the harness's bookkeeping is ever shown.
      const text = utterance.form === "notice" ? "" : utterance.origin.text.slice(utterance.start, utterance.end);
      passageOf.set(utterance, add(utterance.origin, text, VOICE_OF[SPEAKER_OF[utterance.form]]));
    }
    const action = actions.byOrigin.get(origin);
    if (!action || lastStep - origin.step > OLDEST_SCANNED_TOOL_AGE) continue;
    const output = action.outputs.find((candidate) => candidate.origin === origin);
    if (!output) addCall(origin, action);
    else if (next === first || utterances[next - 1]?.origin !== origin) {
      const [onlyFile, ...others] = action.role === "run" ? action.reads : [...action.reads, ...action.writes];
      const file = others.length === 0 && action.outcome === "ok" ? onlyFile?.path : undefined;
      passageOf.set(output, add(origin, bodyText(output), Voice.result, action, file));
    }
  }
  return { ...engine.scan(passages, weights), passages, passageOf };
}

/** A row of one of the kernel's columns, which are always as long as their indexes say. */
export function cell(column: ArrayLike<number>, row: number): number {
  return column[row] as number;
}

/** The row that holds an item, in a column of ascending first items. */
export function rowHolding(firsts: ArrayLike<number>, item: number): number {
  let low = 0;
  let high = firsts.length - 1;
  while (high - low > 1) {
    const middle = (low + high) >>> 1;
    if (cell(firsts, middle) <= item) low = middle;
    else high = middle;
  }
  return low;
}
