import type { OutsideEffect } from "../../ledger/state/outside.ts";
import { type Block, excerpt, type Piece } from "../block.ts";
import type { Page } from "../page.ts";
import type { Section } from "../section.ts";
import { pointerPiece } from "./describe.ts";
import { listedBefore, remainder } from "./remainder.ts";

const LONGEST_SUBJECT = 100;
const LONGEST_FACTS = 300;
const MOST_DETAILS = 4;

function effectPieces(group: readonly OutsideEffect[]): Piece[] {
  const { action, label, subject, reference, details } = group.at(-1) as OutsideEffect;
  const numbers = new Set(group.flatMap(({ number }) => (number === undefined ? [] : [`#${number}`])));
  const facts = numbers.size > 1 ? [...numbers].join(", ") : details.slice(0, MOST_DETAILS).join(", ");
  return [
    excerpt(label, LONGEST_SUBJECT),
    `${group.length > 1 ? ` ${group.length}×, last` : ""}${pointerPiece(action)}`,
    ...(subject === "" ? [] : [': "', excerpt(subject, LONGEST_SUBJECT), '"']),
    ...(facts === "" ? [] : [numbers.size > 1 ? " (in all: " : " (", excerpt(facts, LONGEST_FACTS), ")"]),
    ...(reference === undefined ? [] : [" → ", excerpt(reference, LONGEST_SUBJECT)]),
  ];
}

/** Like effects share a line where they follow each other, as replies to a review do, or differ by a number alone. */
function grouped(outside: readonly OutsideEffect[]): OutsideEffect[][] {
  const groups = new Map<string, OutsideEffect[]>();
  let run = 0;
  outside.forEach((effect, at) => {
    const { label, reference, number } = effect;
    if (outside[at - 1]?.label !== label || outside[at - 1]?.reference !== reference) run++;
    const isRoutine = reference === undefined && (number !== undefined || label.startsWith("API "));
    const key = isRoutine ? label : String(run);
    const group = groups.get(key) ?? [];
    group.push(effect);
    // A group stands where its last member does.
    groups.delete(key);
    groups.set(key, group);
  });
  return [...groups.values()];
}

function draftEffects(page: Page, section: Block): void {
  for (const line of listedBefore(page, effects.name)) page.addCarried(section, line, "effect", {}, "record");
  for (const group of grouped(page.ledger.outside)) {
    const { action, subject, reference, number } = group.at(-1) as OutsideEffect;
    const marks = { minor: reference === undefined && number === undefined };
    page.add(section, {
      head: effectPieces(group),
      reports: group.map((each) => each.action.call),
      subject: page.computed("effect", action, (subject || reference || "").slice(0, LONGEST_SUBJECT), marks),
      tier: "record",
    });
  }
}

export const effects: Section = {
  name: "effects",
  heading: "## Done outside the repository",
  draft: draftEffects,
  closing: (page, leftOut) => remainder(page, effects.name, leftOut, "line"),
};
