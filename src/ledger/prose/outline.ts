import { Trait } from "../../bindings/engine.ts";
import { GIVES_REASON, REFERS_BACK } from "../../cues.ts";
import { has, type LedgerEvent, textOf } from "../event.ts";
import type { Utterance } from "../voice/utterances.ts";

const NESTED = Trait.listItem | Trait.tableRow | Trait.code | Trait.indented;
const BOLD_LINE = /^\*\*[^*]{2,100}\*\*:?$/;
/** A lead-in shorter than this says nothing by itself. */
const BARE_LEAD_IN = 60;
const MOST_REASONS = 4;
const SHORT_CODE_BLOCK = 16;
const TITLE_WITHIN = 8;

interface Parent {
  readonly event: LedgerEvent;
  readonly depth: number;
}

function indentOf({ origin: { text }, start }: LedgerEvent): number {
  let indent = 0;
  while (indent < 16 && text.charCodeAt(start - indent - 1) === 0x20) indent++;
  return indent;
}

/** Headings hold bold lines, which hold paragraphs, which hold lists by their indentation, and those hold code. */
function depthOf(event: LedgerEvent): number {
  if (has(event, Trait.code | Trait.tableRow)) return 100;
  if (has(event, Trait.heading)) return 0;
  if (has(event, NESTED)) return 3 + indentOf(event);
  return BOLD_LINE.test(textOf(event)) ? 1 : 2;
}

/** Makes each item depend on its lead-in or heading, and each row on its table's header. */
function linkToParents(statements: readonly LedgerEvent[]): void {
  const parents: Parent[] = [];
  let previous: LedgerEvent | undefined;
  let lineOpening: LedgerEvent | undefined;
  for (const event of statements) {
    if (previous && lineOpening && previous.line === event.line) {
      if (REFERS_BACK.test(textOf(event)) && previous.dependsOn.length < 2) event.dependsOn.push(previous);
      else if (has(lineOpening, Trait.listItem)) event.dependsOn.push(lineOpening);
      if (has(event, Trait.leadIn) && !has(lineOpening, NESTED)) parents.push({ event, depth: 2 });
      previous = event;
      continue;
    }
    const depth = depthOf(event);
    const continuesTable = has(event, Trait.tableRow) && previous !== undefined && has(previous, Trait.tableRow);
    while (!continuesTable && parents.length > 0 && (parents.at(-1) as Parent).depth >= depth) parents.pop();
    const parent = parents.at(-1)?.event;
    if (parent) {
      event.dependsOn.push(parent);
      // A summary numbers its headings.
      const isHeading = !has(parent, Trait.listItem) || (parent.speaker === "summary" && has(parent, Trait.leadIn));
      const isBare = isHeading && parent.end - parent.start < BARE_LEAD_IN;
      if (isBare && parent.speaker !== "user" && parent.kind !== "decision") parent.standsAlone = false;
    }
    const opensTable = has(event, Trait.tableRow) && !continuesTable;
    if (opensTable || depth < 2 || has(event, Trait.listItem) || (depth === 2 && has(event, Trait.leadIn))) {
      parents.push({ event, depth });
    }
    previous = event;
    lineOpening = event;
  }
}

/** Stray lines of code mislead. A short block stays or goes whole, and a longer one is shown from its start. */
function linkCodeBlocks(statements: readonly LedgerEvent[]): void {
  let block: LedgerEvent[] = [];
  statements.forEach((event, at) => {
    if (!has(event, Trait.code)) return;
    const previous = block.at(-1);
    if (previous) event.dependsOn.push(previous);
    block.push(event);
    const next = statements[at + 1];
    if (next && has(next, Trait.code)) return;
    if (previous && block.length <= SHORT_CODE_BLOCK) block[0]?.dependsOn.push(event);
    block = [];
  });
}

export function titleOf({ form, statements }: Utterance): LedgerEvent | undefined {
  if (form !== "plan") return undefined;
  return statements.slice(0, TITLE_WITHIN).find((event) => has(event, Trait.heading) && textOf(event).startsWith("# "));
}

/** What explains a decision that doesn't explain itself: the list that it opens, or the statement next to it. */
function reasonsFor(statements: readonly LedgerEvent[], at: number): LedgerEvent[] {
  const decision = statements[at] as LedgerEvent;
  const following = statements.slice(at + 1, at + 2 + MOST_REASONS);
  const [next] = following;
  const children = (parent: LedgerEvent): LedgerEvent[] => following.filter((event) => event.dependsOn[0] === parent);
  if (has(decision, Trait.leadIn | Trait.heading)) return children(decision).slice(0, MOST_REASONS);
  if (GIVES_REASON.test(textOf(decision))) return [];
  if (next && next.kind !== "narration" && next.kind !== "question") {
    const text = textOf(next);
    // A choice that is a short paragraph to itself is explained in the next.
    const isCurt = decision.end - decision.start < BARE_LEAD_IN && has(decision, Trait.opensParagraph);
    const continues =
      !has(next, isCurt ? Trait.heading : Trait.opensParagraph | Trait.heading) && !has(decision, Trait.listItem);
    if (continues || REFERS_BACK.test(text) || GIVES_REASON.test(text)) return [next, ...children(next)];
  }
  const before = statements[at - 1];
  return before?.line === decision.line ? [before] : [];
}

/** Ties together the statements of an utterance that would mislead if parted. */
export function linkOutline(utterance: Utterance): void {
  const { statements } = utterance;
  if (statements.length < 2) return;
  linkToParents(statements);
  const title = titleOf(utterance);
  if (title) {
    // The harness's words lead up to a plan's title, and only the first say something: where the plan is saved.
    for (const event of statements.slice(1, statements.indexOf(title))) event.standsAlone = false;
    title.standsAlone = true;
  }
  if (statements[0]?.speaker === "agent") linkCodeBlocks(statements);
  statements.forEach((event, at) => {
    if (event.kind !== "decision") return;
    for (const reason of reasonsFor(statements, at)) {
      if (!event.dependsOn.includes(reason)) event.dependsOn.push(reason);
      if (!reason.dependsOn.includes(event)) reason.dependsOn.push(event);
    }
  });
}
