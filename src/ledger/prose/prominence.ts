import { Trait } from "../../bindings/engine.ts";
import { has, type LedgerEvent } from "../event.ts";
import type { Turn } from "../turns.ts";
import type { Utterance } from "../voice/utterances.ts";

/** The user's words beyond this much of one message are a document, of which only the stressed parts need stay. */
const TYPED_BY_HAND = 700;

/** People lead with the point and close with what is next, in a message and in each list within it. */
function byPosition(at: number, count: number, siblingsBefore: number): number {
  const fromEnds = at < 2 ? 1.5 : at === count - 1 ? 1.2 : 1;
  return fromEnds / (1 + siblingsBefore * 0.08);
}

function byShape(event: LedgerEvent): number {
  if (has(event, Trait.code)) return 0.4;
  if (has(event, Trait.tableRow)) return 0.7;
  return has(event, Trait.listItem) && has(event, Trait.indented) ? 0.9 : 1;
}

function byPlaceInTurn(utterance: Utterance, turn: Turn): number {
  if (utterance.carried) return 1.3;
  // A reply that reports work outweighs one that explains or proposes.
  if (utterance === turn.reply) return turn.changedFiles ? 1.4 : 1;
  return utterance === turn.restatement ? 1.3 : 1;
}

function stress(utterance: Utterance, turn: Turn): void {
  const { statements } = utterance;
  const inTurn = byPlaceInTurn(utterance, turn);
  // A long message repeats itself, and must not crowd out the rest of the conversation.
  const byLength = Math.min(1, (12 / statements.length) ** 0.25);
  let siblingsBefore = 0;
  statements.forEach((event, at) => {
    const parent = event.dependsOn[0];
    siblingsBefore = parent && parent === statements[at - 1]?.dependsOn[0] ? siblingsBefore + 1 : 0;
    if (event.speaker === "user") {
      const inMiddle = event.start - utterance.start > TYPED_BY_HAND && at < statements.length - 1;
      if (inMiddle) event.prominence *= event.kind === "constraint" ? 0.5 : 0.25;
    } else {
      event.prominence *= inTurn * byLength * byShape(event) * byPosition(at, statements.length, siblingsBefore);
    }
  });
}

/** Weighs each statement of a turn by where it stands, never by what it says. */
export function weighProminence(turn: Turn): void {
  for (const utterance of turn.utterances) stress(utterance, turn);
}
