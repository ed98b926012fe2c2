import type { OutsideEffect } from "../../ledger/state/outside.ts";
import { excerpt, type Piece } from "../block.ts";
import { pointerPiece } from "./describe.ts";
import type { Page } from "./page.ts";

const LONGEST_SUBJECT = 100;
const MOST_DETAILS = 4;

function effectPieces({ action, label, subject, reference, details }: OutsideEffect, times: number): Piece[] {
  return [
    excerpt(label, LONGEST_SUBJECT),
    `${times > 1 ? ` ${times}×, last` : ""}${pointerPiece(action)}: "`,
    excerpt(subject, LONGEST_SUBJECT),
    '"',
    ...(details.length > 0 ? [" (", excerpt(details.slice(0, MOST_DETAILS).join(", ")), ")"] : []),
    ...(reference === undefined ? [] : [" → ", excerpt(reference, LONGEST_SUBJECT)]),
  ];
}

export function draftEffects(page: Page): void {
  const section = page.section("effects");
  for (const note of page.carriedNotes("effects")) page.addNote(section, note, "effect", 2);
  const { outside } = page.ledger;
  let run: OutsideEffect[] = [];
  outside.forEach((effect, at) => {
    const { action, label, subject, reference } = effect;
    run.push(effect);
    // Like effects with nothing to tell them apart, such as replies to a review, share a line.
    if (reference === undefined && outside[at + 1]?.label === label && outside[at + 1]?.reference === undefined) return;
    const fact = page.computed("effect", action, subject.slice(0, LONGEST_SUBJECT), reference === undefined ? 0.7 : 1);
    page.draft.add(section, {
      head: effectPieces(effect, run.length),
      reports: run.map((each) => each.action.call),
      fact,
    });
    run = [];
  });
}
