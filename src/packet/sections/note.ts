import type { Ledger } from "../../ledger/ledger.ts";
import type { Utterance } from "../../ledger/voice/utterances.ts";
import { excerptOf } from "../block.ts";
import { attribution } from "../labels.ts";
import { type Page, plural } from "../page.ts";
import { Era, type Section } from "../section.ts";
import { noteParts } from "./note-parts.ts";

/** The newest note, and the ledger that knows what came after it. */
export function newestNote({ ledger, setting }: Page): { said: Utterance; record: Ledger } | undefined {
  const record = setting.withLaterNote ?? ledger;
  const said = record.utterances.findLast(({ form }) => form === "note");
  return said && { said, record };
}

function whenWritten({ origin, carried }: Utterance, { ledger }: Page, record: Ledger): string {
  if (record !== ledger) return "Written during the messages that follow this record.";
  const steps = record.lastStep - origin.step;
  const messages = record.turns.filter(
    ({ request: [first] }) => first && first.origin.sequence > origin.sequence,
  ).length;
  const since = [steps > 0 && plural(steps, "step"), messages > 0 && `${plural(messages, "message")} from the user`];
  const lapse = since.filter(Boolean).join(" and ");
  if (carried) return `Written for an earlier record${lapse && `, at least ${lapse} ago`}.`;
  return lapse ? `Written ${lapse} ago.` : "Written in the last step.";
}

/** What the work means, in the agent's own words. Quotes can't say that. */
export const note: Section = {
  name: "note",
  heading: "## The agent's note",
  era: Era.now,
  draft(page, heading): void {
    const newest = newestNote(page);
    const [event] = newest?.said.statements ?? [];
    if (!newest || !event) return;
    for (const { form, statements } of page.ledger.utterances) {
      if (form === "note" && statements[0] && statements[0] !== event) statements[0].supersededBy = event;
    }
    event.mustPreserve = true;
    heading.needs.push(page.add(heading, { head: [whenWritten(newest.said, page, newest.record)] }));
    const head = [`${attribution(newest.said)}: "`, ...noteParts({ ...excerptOf(event), abridges: false }), '"'];
    page.add(heading, { head, quotes: newest.record === page.ledger ? [event] : [], tier: "note" });
  },
  readBack: (entries) => entries.flatMap((entry) => (entry.form === "reply" ? { ...entry, form: "note" } : [])),
};
