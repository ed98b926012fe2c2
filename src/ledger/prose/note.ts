import { type Span, trimmed } from "../../span.ts";
import type { Origin } from "../origin.ts";
import type { Utterance } from "../voice/utterances.ts";

const OPENING = "<ledger-note>";
const CLOSING = "</ledger-note>";

/** Some models put their own note in a fence, but then it opens the reply. */
function isQuoted(before: string): boolean {
  const fences = [...before.matchAll(/^ {0,3}```/gm)];
  const isFenced = fences.length % 2 === 1 && before.slice(0, fences.at(-1)?.index).trim() !== "";
  return isFenced || before.startsWith(">", before.lastIndexOf("\n") + 1);
}

/** The last whole note in the agent's text, with its tags. A tag in backticks or in a quotation is being talked about. */
export function findNote(text: string): Span | undefined {
  // Few texts hold one, and a search forwards is the faster.
  if (!text.includes(CLOSING)) return undefined;
  const close = text.lastIndexOf(CLOSING);
  let start = text.lastIndexOf(OPENING, close);
  while (start > 0 && text[start - 1] === "`") start = text.lastIndexOf(OPENING, start - 1);
  return start < 0 || isQuoted(text.slice(0, start)) ? undefined : { start, end: close + CLOSING.length };
}

function partedAt(note: Span, utterance: Utterance): Utterance[] {
  const part = (start: number, end: number, form: Utterance["form"]): Utterance => ({
    ...utterance,
    ...trimmed(utterance.origin.text, start, end),
    form,
    statements: [],
  });
  return [
    part(utterance.start, note.start, utterance.form),
    part(note.start + OPENING.length, note.end - CLOSING.length, "note"),
    part(note.end, utterance.end, utterance.form),
  ].filter(({ start, end }) => start < end);
}

/** Parts the agent's notes from the words around them. No other voice can write one. */
export function splitNotes(utterances: readonly Utterance[]): Utterance[] {
  const parted: Utterance[] = [];
  // A reply with calls written into it is several utterances, and is searched once.
  let searched: { origin: Origin; note: Span | undefined } | undefined;
  for (const utterance of utterances) {
    const { origin, form, carried } = utterance;
    const isAgents = !carried && (form === "reply" || form === "narration");
    if (isAgents && searched?.origin !== origin) searched = { origin, note: findNote(origin.text) };
    const note = isAgents ? searched?.note : undefined;
    if (note && utterance.start <= note.start && note.end <= utterance.end) parted.push(...partedAt(note, utterance));
    else parted.push(utterance);
  }
  return parted;
}
