import { matchesOf } from "../matches.ts";
import { type Span, trimmed } from "../span.ts";
import { anyOf } from "./any-of.ts";
import type { Marker } from "./harness.ts";
import { startOfUpdates } from "./opencode-markers.ts";
import { HARNESSES } from "./registry.ts";

/** A piece of a text in the user's role or the system's: one wrapper, or bare text between wrappers. */
export interface Segment extends Span {
  /** Without the wrapper's tags, or the words with which a harness relays the user's. */
  readonly inner: Span;
  /** Absent where nothing shows that a harness wrote it. */
  readonly marker: Marker | undefined;
}

const PACKET: Marker = { tag: /^context-ledger$/, form: "packet" };
const MARKERS = [PACKET, ...HARNESSES.flatMap(({ markers = [] }) => markers)];
const WRAPPERS = MARKERS.filter(({ tag, opening }) => tag && !opening);
const isWrapper = anyOf(WRAPPERS.flatMap(({ tag }) => tag ?? []));
const OPENINGS = MARKERS.filter(({ opening }) => opening);
const hasOpening = anyOf(OPENINGS.flatMap(({ opening }) => opening ?? []));

/** The envelope of many kinds of text. What older models get in one, newer ones get bare in a system message. */
const REMINDER = "system-reminder";
const TAG = /<([A-Za-z][\w-]{2,40})(?: [^<>\n]{0,300})?>/g;
const PARAGRAPH_BREAK = /\n\r?\n(?=\S)/g;
const OPENING_LENGTH = 480;
/** An attached file, which like a helper's report may spell the closing tag around it. */
const QUOTES_FILE = /^\s*(?:Result of calling the|Note: .{1,400} was modified)/;

/** Whether the text is somebody else's, which the harness only brings. */
export function isNews(marker: Marker | undefined): boolean {
  return marker?.form === "report" || marker?.form === "event";
}

function endsAs({ ending }: Marker, text: string, { start, end }: Span): boolean {
  return ending?.test(text.slice(Math.max(start, end - OPENING_LENGTH), end)) ?? true;
}

function segment(text: string, whole: Span, span: Span, tag: string): Segment {
  const inner = trimmed(text, span.start, span.end);
  const opening = text.slice(inner.start, Math.min(inner.end, inner.start + OPENING_LENGTH));
  const marker = hasOpening(opening)
    ? OPENINGS.find((each) => (each.tag?.test(tag) ?? true) && each.opening?.test(opening) && endsAs(each, text, inner))
    : undefined;
  if (!marker?.closing) return { start: whole.start, end: whole.end, inner, marker };
  const start = inner.start + (marker.opening?.exec(opening)?.[0].length ?? 0);
  const length = text.slice(start, inner.end).search(marker.closing);
  return {
    start: whole.start,
    end: whole.end,
    inner: trimmed(text, start, length < 0 ? inner.end : start + length),
    marker,
  };
}

/** A wrapper may mention its closing tag in backticks or, where its own tags stand on lines of their own, inside a line. */
function closingTag(text: string, tag: string, from: number, isForeign: boolean): Span {
  const closer = `</${tag}`;
  const mention = text[from] === "\n" ? /^[^\n][^>\n]*>[^\r\n<]/ : /^[^\n][^>\n]*>`/;
  let start = isForeign ? text.lastIndexOf(closer) : text.indexOf(closer, from);
  while (!isForeign && start > 0 && mention.test(text.slice(start - 1, start + 60))) {
    const next = text.indexOf(closer, start + 1);
    if (next < 0) break;
    start = next;
  }
  if (start < from) return { start: text.length, end: text.length };
  return { start, end: text.indexOf(">", start) + 1 || text.length };
}

/** News may come in a run of like wrappers. Parting them gives no text another voice, so it is safe on a forged tag. */
function endBeforeNext(text: string, tag: string, from: number): Span | undefined {
  const seam = new RegExp(`</${tag}>(?=\\s{0,8}<${tag}[ >])`, "g");
  seam.lastIndex = from;
  const match = seam.exec(text);
  return match ? { start: match.index, end: seam.lastIndex } : undefined;
}

function nextWrapper(text: string, from: number): Segment | undefined {
  TAG.lastIndex = from;
  for (let match = TAG.exec(text); match; match = TAG.exec(text)) {
    const [tag = "", start] = [match[1], TAG.lastIndex];
    if (!isWrapper(tag)) continue;
    // A tag in mid-sentence is being talked about.
    const before = match.index === from ? "" : text.slice(Math.max(from, match.index - 16), match.index);
    const marker = /(?:^|[\n>])[ \t]*$/.test(before) ? WRAPPERS.find((each) => each.tag?.test(tag)) : undefined;
    if (!marker) continue;
    const isForeign = isNews(marker) || QUOTES_FILE.test(text.slice(start, start + OPENING_LENGTH));
    const close = (isNews(marker) && endBeforeNext(text, tag, start)) || closingTag(text, tag, start, isForeign);
    const [whole, inner] = [
      { start: match.index, end: close.end },
      { start, end: close.start },
    ];
    const known = tag === REMINDER ? segment(text, whole, inner, tag) : undefined;
    return known?.marker ? known : { start: whole.start, end: whole.end, inner, marker };
  }
  return undefined;
}

/** A system message runs several texts together, and each starts a paragraph. */
function bare(text: string, from: number, to: number, isSystem: boolean): Segment[] {
  const segments: Segment[] = [];
  let start = from;
  function endAt(end: number): void {
    const span = trimmed(text, start, end);
    if (span.start < span.end) segments.push(segment(text, span, span, isSystem ? REMINDER : ""));
    start = end;
  }
  for (const { index } of isSystem ? matchesOf(PARAGRAPH_BREAK, text.slice(from, to)) : []) {
    const rest = { start: from + index, end: to };
    if (segment(text, rest, rest, REMINDER).marker) endAt(rest.start);
  }
  endAt(to);
  return segments;
}

/** Our own packet quotes tools, so nothing in it may pass for a harness's words. */
function withPacketBlanked(text: string): string {
  const tag = text.indexOf("<context-ledger");
  if (tag < 0) return text;
  const start = text.indexOf("\n", tag);
  const end = text.indexOf("</context-ledger>", tag);
  return start < 0 || end < start ? text : text.slice(0, start) + "_".repeat(end - start) + text.slice(end);
}

/** Summaries, plans, skills and instruction files that come without a wrapper quote wrappers freely. */
function quotesFreely(text: string, { start, marker }: Segment): boolean {
  if (marker?.form === "instructions") return !/^.*\s+<INSTRUCTIONS>/.test(text.slice(start, start + OPENING_LENGTH));
  return marker?.form === "summary" || marker?.form === "plan" || marker?.form === "skill";
}

/** News that runs from its opening words to its closing ones is one voice, whatever wrappers it spells. */
function isWholeNews(text: string, { start, marker }: Segment, end: number): boolean {
  const closing = text.slice(Math.max(0, end - OPENING_LENGTH), end).trimEnd();
  return isNews(marker) && start < end && marker?.postamble?.test(closing) === true;
}

/** The rest of a system message, from the first of a run of sections. */
function sectionsFrom(text: string, first: number, pattern: RegExp): Segment[] {
  let end = first;
  const sections = matchesOf(pattern, text.slice(first)).flatMap(({ 0: section, index }) => {
    const [previousEnd, start] = [end, first + index];
    end = start + section.length;
    return bare(text, previousEnd, start, true).concat(segment(text, { start, end }, { start, end }, REMINDER));
  });
  return sections.concat(bare(text, end, text.length, true));
}

/** Divides a text at the wrappers and openings that harnesses use. */
export function segmentsOf(source: string, isSystem = false): Segment[] {
  const text = withPacketBlanked(source);
  const updates = startOfUpdates(text);
  const segments: Segment[] = [];
  for (let from = 0; from < text.length; ) {
    let wrapper = nextWrapper(text, from);
    let before = bare(text, from, wrapper?.start ?? text.length, isSystem);
    const section = before.find(({ marker }) => marker?.sections);
    if (section?.marker?.sections) {
      const sections = sectionsFrom(text, section.start, section.marker.sections);
      return segments.concat(before.slice(0, before.indexOf(section)), sections);
    }
    const last = before.at(-1);
    if (last && wrapper && isWholeNews(text, last, updates)) {
      wrapper = nextWrapper(text, updates);
      before = bare(text, from, updates, isSystem);
    } else if (last && wrapper && !isSystem && quotesFreely(text, last)) {
      while (wrapper && wrapper.marker !== PACKET) wrapper = nextWrapper(text, wrapper.end);
      before = bare(text, from, wrapper?.start ?? text.length, isSystem);
    } else if (last?.marker?.form === "instructions" && wrapper?.marker?.form === "instructions") {
      // Codex heads the wrapper of an instruction file with the file's folder.
      wrapper = { ...wrapper, start: last.start, marker: last.marker };
      before.pop();
    }
    for (const each of before) segments.push(each);
    if (wrapper) segments.push(wrapper);
    from = wrapper?.end ?? text.length;
  }
  return segments;
}

/** The name of the slash command that this text calls, if the harness goes on to expand it into a prompt. */
export function expandedCommand(text: string): string | undefined {
  return /^\s{0,8}<command-message>([^<\n]{0,200})/.exec(text)?.[1];
}

/** A harness's own commands, such as /model, come with their name first and never reach the agent. */
export function isLocalCommand(text: string): boolean {
  return /^\s{0,8}<command-name>/.test(text);
}
