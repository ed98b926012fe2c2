import type { Span } from "../../span.ts";
import { followsBlankLine, LIST_ITEM, lineReader } from "./message-lines.ts";

/** A formatted document of this size, behind a one-line lead-in, came from the clipboard. */
const DOCUMENT_LENGTH = 1200;
const DOCUMENT_MARKUP = /^#{1,4} |\*\*[^*\n]{2,80}\*\*/m;
/** How documents open that nobody types into a chat: licences, terms, and forwarded mail. */
const BOILERPLATE =
  /^\W{0,12}(?:Copyright (?:\([cC]\)|©|\d{4})|©|SPDX-License|(?!Add |Use )(?:[A-Z\d][\w.-]* ){1,6}(?:Licen[sc]e|LICEN[SC]E)(?: \(\w+\)|,? Version [\d.]+.{0,30})?$|Permission (?:is hereby granted|to use, copy)|Redistribution and use|Licensed (?:under|to) the|This (?:program|software|library) is (?:free|provided)|This is free and unencumbered|This Source Code Form|Terms (?:of (?:Service|Use)|and Conditions)$|(?:Forwarded|Original) [mM]essage|From: .*@|On .{6,80} wrote:$)/;
const LEGAL_WORDS =
  /\b(?:hereby|shall|warrant|liab|licen[sc]|copyright|provided|conditions?\b|redistribut|permission)/i;
const OWN_WORDS = /\b(?:I|me|my|we|our|[pP]lease|repo)\b|[?？]$|^\p{Ll}|^(?:Add|Use|Put|Keep|Don't|Never) /u;
const LONGEST_REMARK = 300;
const LINKED_ITEM = /^[-*•] .{0,200}\]\(https?:/;
const MENU_ITEM = /^[-*•] \[[^\]]{1,40}\]\(https?:\S+\)$/;
const PAGE_FOOTER = /^(?:©|Copyright ©?) ?\d{4}\b/;
const SHORTEST_MENU = 3;
const FOOTER_LINES = 12;

function opensDocument(text: string, lines: readonly Span[]): boolean {
  const [leadIn, next] = lines;
  const last = lines.at(-1);
  if (!leadIn || !next || !last || last.end - next.start < DOCUMENT_LENGTH) return false;
  return /[:：]/.test(text.charAt(leadIn.end - 1)) && DOCUMENT_MARKUP.test(text.slice(next.start, last.end));
}

/** The lines of a document that is known by its opening. The user's own remarks may follow, each a line apart. */
function boilerplateIn(text: string, lines: readonly Span[]): [first: number, end: number] | undefined {
  const words = lines.map(({ start, end }) => text.slice(start, Math.min(end, start + LONGEST_REMARK + 1)));
  const first = words.findIndex((line) => BOILERPLATE.test(line));
  if (first < 0) return undefined;
  const paragraphs = lines.flatMap((_line, at) => (at > first && followsBlankLine(text, lines, at) ? [at] : []));
  let end = lines.length;
  for (const start of paragraphs.reverse()) {
    const paragraph = words.slice(start, end).join(" ");
    const isShort = paragraph.length <= LONGEST_REMARK;
    if (LEGAL_WORDS.test(paragraph) ? !(isShort && OWN_WORDS.test(paragraph)) : !isShort && !LIST_ITEM.test(paragraph))
      break;
    end = start;
    // The paragraphs of a mail look like remarks, so only the last is taken for one.
    if (!LEGAL_WORDS.test(words.slice(first, first + 8).join(" "))) break;
  }
  return (lines[end - 1]?.end ?? 0) - (lines[first]?.start ?? 0) > LONGEST_REMARK / 2 ? [first, end] : undefined;
}

/** A copied web page is known by its footer. It begins with its menu, or else with a link that is deep in the message. */
function markWebPage(text: string, lines: readonly Span[], pasted: boolean[]): void {
  if (lines.length < FOOTER_LINES) return;
  const textAt = lineReader(text, lines);
  const footer = lines.findLastIndex((_line, at) => PAGE_FOOTER.test(textAt(at)));
  if (footer < 0) return;
  const isMenuItem = (at: number): boolean => MENU_ITEM.test(textAt(at));
  const links = [...lines.keys()].filter((at) => Math.abs(at - footer) <= FOOTER_LINES && isMenuItem(at));
  if (links.length < SHORTEST_MENU) return;
  const deep = (lines[0] as Span).start + DOCUMENT_LENGTH;
  const first = lines.findIndex(({ start }, at) =>
    start > deep
      ? LINKED_ITEM.test(textAt(at))
      : Array.from({ length: SHORTEST_MENU }, (_, step) => at + step).every(isMenuItem),
  );
  if (first >= 0) pasted.fill(true, first, Math.max(footer, ...links) + 1);
}

/** Marks prose that came from the clipboard, which has the shape of what people type. */
export function markDocuments(text: string, lines: readonly Span[], pasted: boolean[]): void {
  if (opensDocument(text, lines)) {
    const closing = lines.at(-1) as Span;
    const closesWithOwnWords = /^\p{L}[^*`]*$/u.test(text.slice(closing.start, closing.end));
    pasted.fill(true, 1, closesWithOwnWords ? -1 : undefined);
  }

  const boilerplate = boilerplateIn(text, lines);
  if (boilerplate) pasted.fill(true, ...boilerplate);
  markWebPage(text, lines, pasted);
}
