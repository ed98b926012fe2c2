import { type Span, trimmed } from "../span.ts";
import type { Marker } from "./harness.ts";
import { HARNESSES } from "./registry.ts";

/** A piece of a text in the user's role or the system's: one wrapper, or the bare text between wrappers. */
export interface Segment extends Span {
  readonly tag: string | undefined;
  /** Without the wrapper's tags. */
  readonly inner: Span;
  /** Absent where nothing shows that a harness wrote it. */
  readonly marker: Marker | undefined;
}

const MARKERS = HARNESSES.flatMap(({ markers = [] }) => markers);
const WRAPPERS = MARKERS.filter(({ tag, opening }) => tag && !opening);
const OPENINGS = MARKERS.filter(({ opening }) => opening);

const TAG = /<([A-Za-z][\w-]{2,40})(?: [^<>\n]{0,300})?>/g;
const OPENING_LENGTH = 480;
/** An attached file, which like a report may spell the closing tag around it. */
const QUOTES_TOOL = /^\s*(?:Result of calling the|Note: .{1,400} was modified)/;

function markerByOpening(text: string, { start, end }: Span, tag = ""): Marker | undefined {
  const opening = text.slice(start, Math.min(end, start + OPENING_LENGTH)).trimStart();
  return OPENINGS.find((marker) => (marker.tag?.test(tag) ?? true) && marker.opening?.test(opening));
}

/** Where a wrapper's closing tag lies. A wrapper whose tags stand on lines of their own may mention them in a line. */
function closingTag(text: string, tag: string, from: number, isForeign: boolean): Span {
  const closer = `</${tag}`;
  let start = isForeign ? text.lastIndexOf(closer) : text.indexOf(closer, from);
  const isMention = (at: number): boolean => /^[^\n][^>\n]*>[^\r\n<]/.test(text.slice(at - 1, at + 60));
  while (!isForeign && start > 0 && text[from] === "\n" && isMention(start) && text.includes(closer, start + 1)) {
    start = text.indexOf(closer, start + 1);
  }
  return start < from
    ? { start: text.length, end: text.length }
    : { start, end: text.indexOf(">", start) + 1 || text.length };
}

function nextWrapper(text: string, from: number): Segment | undefined {
  TAG.lastIndex = from;
  for (let match = TAG.exec(text); match; match = TAG.exec(text)) {
    const tag = match[1] as string;
    const start = TAG.lastIndex;
    // A tag in mid-sentence is being talked about.
    if (!/(?:^|[\n>])[ \t]*$/.test(text.slice(Math.max(from, match.index - 16), match.index))) continue;
    const wrapper = WRAPPERS.find((marker) => marker.tag?.test(tag));
    if (!wrapper) continue;
    const isForeign = wrapper.form === "report" || QUOTES_TOOL.test(text.slice(start, start + OPENING_LENGTH));
    const close = closingTag(text, tag, start, isForeign);
    const inner = { start, end: close.start };
    // A reminder is the envelope of many kinds of text.
    const marker = (/reminder$/.test(tag) && markerByOpening(text, inner, tag)) || wrapper;
    return { start: match.index, end: close.end, tag, inner, marker };
  }
  return undefined;
}

function bare(text: string, from: number, to: number): Segment[] {
  const inner = trimmed(text, from, to);
  return inner.start < inner.end ? [{ ...inner, inner, tag: undefined, marker: markerByOpening(text, inner) }] : [];
}

/** Divides a text, from an offset on, at the wrappers that harnesses use. */
export function segmentsOf(text: string, from = 0): Segment[] {
  const [whole] = bare(text, from, text.length);
  // Summaries, plans, skills and instruction files quote wrappers freely.
  const form = whole?.marker?.form;
  if (whole && (form === "summary" || form === "plan" || form === "skill")) return [whole];

  const segments: Segment[] = [];
  for (let wrapper = nextWrapper(text, from); wrapper; wrapper = nextWrapper(text, from)) {
    const [before] = bare(text, from, wrapper.start);
    // Codex heads the wrapper of an instruction file with the file's folder.
    const isHeading = before?.marker?.form === "instructions" && wrapper.marker?.form === "instructions";
    if (before && isHeading) segments.push({ ...wrapper, start: before.start, marker: before.marker });
    else segments.push(...(before ? [before] : []), wrapper);
    from = wrapper.end;
  }
  return [...segments, ...bare(text, from, text.length)];
}

/** The name of the slash command that this text calls, if the harness goes on to expand it into a prompt. */
export function expandedCommand(text: string): string | undefined {
  return /^\s{0,8}<command-message>([^<\n]{0,200})/.exec(text)?.[1];
}
