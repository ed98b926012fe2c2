import type { CarriedEntry } from "../ledger/carried/entries.ts";
import type { Form } from "../ledger/voice/form.ts";
import type { Span } from "../span.ts";
import { LABELS } from "./labels.ts";
import { Era, type Section } from "./section.ts";
import { SECTIONS } from "./sections/index.ts";

const BY_HEADING = new Map(
  SECTIONS.flatMap((section) => [section.heading, ...(section.formerHeadings ?? [])].map((text) => [text, section])),
);
const BY_LABEL = new Map(
  Object.entries(LABELS)
    .map(([form, label]) => [label, form as Form] as const)
    .reverse(),
);

/** A line at the margin, and the indented lines after it. */
const ENTRY = /^\S.*(?:\r?\n[ \t].*)*/gm;
const QUOTE_OPENING = /^([a-z][a-z,' ]{2,44}) \[([g-z][a-z]{3}\d{3})\]: "/;
/** A remark of ours may follow the closing mark. */
const QUOTE_CLOSING = /"(?: \([a-z ]{1,30} \[\w{7}\]\))?$/;
const POINTER = /\[([g-z][a-z]{3}\d{3})\]/;
const FOOTER = /^(?:Left out|Full log|<\/context-ledger)/;

function readEntry(entry: string, start: number, section: Section): CarriedEntry {
  const end = start + entry.length;
  const [opening = "", label = "", pointer] = QUOTE_OPENING.exec(entry) ?? [];
  const closing = QUOTE_CLOSING.exec(entry.slice(-50))?.[0];
  const form = BY_LABEL.get(label);
  if (form && closing)
    return { form, section: section.name, pointer, start: start + opening.length, end: end - closing.length };
  return { form: "record", section: section.name, pointer: POINTER.exec(entry)?.[1], start, end };
}

/** Takes a packet apart again, in the order in which things happened. */
export function readPacket(text: string, packet: Span): CarriedEntry[] {
  const found = new Map<Section, CarriedEntry[]>();
  let section: Section | undefined;
  for (const { 0: entry, index } of text.slice(packet.start, packet.end).matchAll(ENTRY)) {
    const opened = BY_HEADING.get(entry);
    // Nothing is carried from under a heading that isn't known here.
    if (entry.startsWith("## ")) section = opened;
    if (opened && !found.has(opened)) found.set(opened, []);
    if (section && !opened && !FOOTER.test(entry))
      found.get(section)?.push(readEntry(entry, packet.start + index, section));
  }
  const byName = new Map(Array.from(found, ([{ name }, entries]) => [name, entries]));
  return [...found]
    .sort(([a], [b]) => (a.era ?? Era.earlier) - (b.era ?? Era.earlier))
    .flatMap(([{ readBack }, entries]) => readBack?.(entries, text, byName) ?? entries);
}
