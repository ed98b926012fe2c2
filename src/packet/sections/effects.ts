import { excerpt } from "../block.ts";
import { pointerPiece } from "./describe.ts";
import type { Page } from "./page.ts";

const LONGEST_SUBJECT = 100;
const MOST_DETAILS = 4;

export function draftEffects(page: Page): void {
  const section = page.section("effects");
  for (const note of page.carriedNotes("effects")) page.addNote(section, note, "effect");
  const { outside } = page.ledger;
  outside.forEach(({ action, label, subject, reference, details }, at) => {
    const head = [
      excerpt(label, LONGEST_SUBJECT),
      `${pointerPiece(action)}: "`,
      excerpt(subject.split("\n", 1)[0] ?? "", LONGEST_SUBJECT),
      '"',
      ...(details.length > 0 ? [" (", excerpt(details.slice(0, MOST_DETAILS).join(", ")), ")"] : []),
      ...(reference === undefined ? [] : [" → ", excerpt(reference, LONGEST_SUBJECT)]),
    ];
    // Of a run of like effects, such as replies to a review, the last tells most.
    const prominence = (outside[at + 1]?.label === label ? 0.4 : 1) * (reference === undefined ? 0.6 : 1);
    page.draft.add(section, {
      head,
      reports: [action.call],
      fact: page.computed("effect", action, subject, prominence),
    });
  });
}
