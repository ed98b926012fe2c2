import { type Echoes, type Engine, Use, type Wording } from "../bindings/engine.ts";
import { lastWordsOf } from "../ledger/goal.ts";
import type { Ledger } from "../ledger/ledger.ts";
import type { Turn } from "../ledger/turns.ts";
import { SPEAKER_OF } from "../ledger/voice/form.ts";
import type { Utterance } from "../ledger/voice/utterances.ts";
import type { Candidate } from "./candidate.ts";

const STEPS_AT_HAND = 8;
/** Of a command or a long request, the opening says what it is about. */
const LONGEST_TARGET = 200;
const LONGEST_REQUEST = 1500;

/** Who comes back to which words. That tells what a conversation is about in any language, and with no list of words. */
export interface Topics extends Echoes {
  /** By candidate, the row of its subject. */
  readonly rows: Uint32Array;
}

/** Words that nobody said are taken to come before all that was. */
function apart(text: string, start: number, end: number, use: Wording["use"]): Wording {
  return { text, spans: [{ start, end }], place: 0, use };
}

/** The task, the newest message, the agent's last words and its last steps. */
function workAtHand({ turns, goal, actions }: Ledger): Wording[] {
  const newest = turns.at(-1) as Turn;
  const said = [...(turns[goal] as Turn).request, ...newest.request, lastWordsOf(newest) ?? []].flat();
  return [
    ...said.map(({ origin, start, end }) =>
      apart(origin.text, start, Math.min(end, start + LONGEST_REQUEST), Use.atHand),
    ),
    ...actions.all
      .slice(-STEPS_AT_HAND)
      .map(({ target }) => apart(target, 0, Math.min(target.length, LONGEST_TARGET), Use.atHand)),
  ];
}

export function findTopics(ledger: Ledger, candidates: readonly Candidate[], engine: Engine): Topics {
  const wordings: Wording[] = [];
  const firstRows = new Map<Utterance, number>();
  let nextRow = 0;
  for (const utterance of ledger.utterances) {
    const { form, origin, statements } = utterance;
    const speaker = SPEAKER_OF[form];
    const use = speaker === "injected" || speaker === "system" ? Use.aside : Use.said;
    wordings.push({ text: origin.text, spans: statements, place: wordings.length + 1, use });
    firstRows.set(utterance, nextRow);
    nextRow += statements.length;
  }
  const rows = new Uint32Array(candidates.length);
  candidates.forEach(({ subject }, at) => {
    if (!subject) return;
    if ("event" in subject) rows[at] = (firstRows.get(subject.utterance) as number) + subject.place;
    else {
      wordings.push(apart(subject.text, 0, subject.text.length, Use.aside));
      rows[at] = nextRow++;
    }
  });
  return { rows, ...engine.findEchoes(wordings.concat(workAtHand(ledger))) };
}
