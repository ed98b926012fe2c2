import type { Span } from "../../span.ts";
import type { Form, Stretch } from "../voice/form.ts";
import { HEADINGS, LABELS, type Section } from "./frame.ts";

/** A quote or a computed line of an earlier packet. A quote's span is the quoted words alone. */
export interface CarriedEntry extends Stretch {
  readonly section: Section;
  readonly pointer: string | undefined;
  /** A pin stands nowhere else in the history. */
  readonly isPinned?: boolean;
}

export type PacketReader = (text: string, packet: Span) => CarriedEntry[];

const SECTIONS = new Map(Object.entries(HEADINGS).map(([section, heading]) => [heading as string, section as Section]));
const FORMS = new Map(
  Object.entries(LABELS)
    .reverse()
    .map(([form, label]) => [label as string, form as Form]),
);

/** A line at the margin, and the indented lines after it. */
const ENTRY = /^\S.*(?:\r?\n[ \t].*)*/gm;
const QUOTE_OPENING = /^([a-z][a-z, ]{2,30}) \[([g-z][a-z]{3}\d{3})\]: "/;
const POINTER = /\[([g-z][a-z]{3}\d{3})\]/;
const VERDICT_LABEL = /^(?:Last verified|Open): /;
const FOOTER = /^(?:Left out|Full log|<\/context-ledger)/;

/** The plot is worked out afresh, but a verdict that it held stands nowhere else, and goes on as a check. */
function addVerdict(entries: CarriedEntry[], entry: string, { start, end }: Span): void {
  const label = VERDICT_LABEL.exec(entry)?.[0];
  if (label === undefined) return;
  const verified =
    entry.startsWith("Open: that failure") && entries.at(-1)?.section === "checks" ? entries.pop() : undefined;
  const pointer = verified?.pointer ?? POINTER.exec(entry)?.[1];
  entries.push({ form: "note", section: "checks", pointer, start: verified?.start ?? start + label.length, end });
}

/** Takes a packet apart again, in the order in which things happened. */
export function readEntries(text: string, packet: Span): CarriedEntry[] {
  const entries: CarriedEntry[] = [];
  let section: Section | undefined;
  for (const { 0: entry, index } of text.slice(packet.start, packet.end).matchAll(ENTRY)) {
    const heading = SECTIONS.get(entry);
    section = heading ?? section;
    if (heading !== undefined || section === undefined || FOOTER.test(entry)) continue;

    const start = packet.start + index;
    const end = start + entry.length;
    const [opening = "", label = "", pointer] = QUOTE_OPENING.exec(entry) ?? [];
    const form = section !== "pins" && entry.endsWith('"') ? FORMS.get(label) : undefined;
    if (form) entries.push({ form, section, pointer, start: start + opening.length, end: end - 1 });
    else if (section !== "goal") entries.push({ form: "note", section, pointer: POINTER.exec(entry)?.[1], start, end });
    else addVerdict(entries, entry, { start, end });
  }
  const rank = (entry: CarriedEntry): number => (entry.section === "latest" ? 2 : entry.section === "goal" ? 1 : 0);
  return entries.sort((a, b) => rank(a) - rank(b)).map((entry) => ({ ...entry, isPinned: entry.section === "pins" }));
}
