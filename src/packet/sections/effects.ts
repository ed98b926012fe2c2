import type { OutsideEffect } from "../../ledger/state/outside.ts";
import { type Block, excerpt, type Piece } from "../block.ts";
import type { Page } from "../page.ts";
import type { Section } from "../section.ts";
import { pointerPiece } from "./describe.ts";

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

function draftEffects(page: Page, section: Block): void {
  for (const line of page.carried("effects")) page.addCarried(section, line, "effect", {}, "record");
  const { outside } = page.ledger;
  let run: OutsideEffect[] = [];
  outside.forEach((effect, at) => {
    const { action, label, subject, reference } = effect;
    run.push(effect);
    // Like effects with nothing to tell them apart, such as replies to a review, share a line.
    if (outside[at + 1]?.label === label && outside[at + 1]?.reference === reference) return;
    const marks = { minor: reference === undefined };
    page.add(section, {
      head: effectPieces(effect, run.length),
      reports: run.map((each) => each.action.call),
      subject: page.computed("effect", action, subject.slice(0, LONGEST_SUBJECT), marks),
      tier: "record",
    });
    run = [];
  });
}

export const effects: Section = { name: "effects", heading: "## Done outside the repository", draft: draftEffects };
