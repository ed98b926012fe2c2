import { type Form, SPEAKER_OF } from "./voice/form.ts";
import type { Utterance } from "./voice/utterances.ts";
import { tooHeavy } from "./weight.ts";

/** Text without sentences is cut up by length, and the kernel holds its names. */
const CHARACTERS_PER_STATEMENT = 200;
const STATEMENT_END = /(?:\n|[.!?;]\s|[\u3002\uff01\uff1f\uff1b])\s*/g;
/** What may bind the agent however old it is. */
const BRIEFS: readonly Form[] = ["note", "record", "summary", "plan", "instructions"];

/** Past `most`, it stops counting. */
function statementsIn({ origin, start, end }: Utterance, most: number): number {
  const text = origin.text.slice(start, end);
  let statements = text.length / CHARACTERS_PER_STATEMENT;
  STATEMENT_END.lastIndex = 0;
  while (statements <= most && STATEMENT_END.test(text)) statements++;
  return statements;
}

function precedenceOf({ form }: Utterance): number {
  return SPEAKER_OF[form] === "user" ? 0 : BRIEFS.includes(form) ? 1 : 2;
}

/**
 * The ledger makes objects for each line and sentence of prose, and a request can hold millions. Within `most` it reads
 * all of the user's words, then briefs, then the rest, each from the newest back. This gives what is left unread.
 * @param taken The weight of all else.
 */
export function beyondShortlist(utterances: readonly Utterance[], taken: number, most: number): Set<Utterance> {
  const unread = new Set<Utterance>();
  let left = most - taken - utterances.length;
  if (utterances.reduce((characters, { start, end }) => characters + end - start, 0) <= left) return unread;
  for (const utterance of utterances.toReversed().sort((a, b) => precedenceOf(a) - precedenceOf(b))) {
    const statements = statementsIn(utterance, left);
    if (statements <= left) left -= statements;
    else if (precedenceOf(utterance) > 0 && left >= 0) unread.add(utterance);
    else throw tooHeavy("messages, calls and the user's sentences", most);
  }
  return unread;
}
