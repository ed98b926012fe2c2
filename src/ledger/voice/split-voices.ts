import { expandedCommand, isNews, type Segment, segmentsOf } from "../../harnesses/injected.ts";
import { linesOf, type Span, trimmed } from "../../span.ts";
import type { TextPart } from "../../transcript/transcript.ts";
import { findPacket } from "../carried/frame.ts";
import type { Form, Stretch } from "./form.ts";
import { splitPastes } from "./paste.ts";

/** Codex puts the typed words under this heading, after the editor's context. */
const REQUEST_HEADING = /^## My request[^\n]{0,40}:[ \t]*$/m;
/** A hook's context follows a line or so of the harness's own. Any deeper, a packet is someone's data. */
const MOST_BEFORE_PACKET = 200;
/** What a harness adds after a helper's report: where the rest is, or what to do about it. */
const ABOUT_REPORT =
  /: *\S*[/\\.]\S+$|\b(?:transcript|output|logs?|results?|notifications?|(?:sub-?)?agents?|teammates?|task|background|automated|user)\b/i;

function typed(text: string, span: Span, followsReport: boolean): Stretch[] {
  const lines = followsReport ? linesOf(text, span) : [];
  const own = lines.find(({ start, end }) => !ABOUT_REPORT.test(text.slice(start, Math.min(end, start + 400))));
  if (!followsReport || own === lines[0]) return splitPastes(text, span);
  const tail: Stretch = { start: span.start, end: own?.start ?? span.end, form: "notice" };
  return [tail, ...(own ? splitPastes(text, { start: own.start, end: span.end }) : [])];
}

/** Some bare notices are only a heading, and the user's own words follow in the same text. */
function headingLength(body: string, form: Form): number {
  if (form === "interruption" || body.startsWith("[Image")) return body.indexOf("]") + 1;
  const heading = form === "notice" ? REQUEST_HEADING.exec(body) : null;
  return heading ? heading.index + heading[0].length : 0;
}

function fieldIn(text: string, { inner, marker }: Segment): Stretch | undefined {
  const body = text.slice(inner.start, inner.end);
  for (const { opening, closing = "", form } of marker?.fields ?? []) {
    const match = opening.exec(body);
    if (!match) continue;
    const [start, close] = [match.index + match[0].length, body.lastIndexOf(closing)];
    return { form, ...trimmed(text, inner.start + start, close < start ? inner.end : inner.start + close) };
  }
  return undefined;
}

function notTyped(text: string, segment: Segment, form: Form, fallback: Form): Stretch[] {
  const field = form === segment.marker?.form ? fieldIn(text, segment) : undefined;
  if (field) return [field];
  const body = text.slice(segment.inner.start, segment.inner.end);
  const { start, inner, marker } = segment;
  const first = inner.start + (marker?.preamble?.exec(body)?.[0].length ?? 0);
  const last = Math.max(first, inner.end - (marker?.postamble?.exec(body)?.[0].length ?? 0));
  const packet = form === "notice" || form === "summary" || form === "system" ? findPacket(body) : undefined;
  if (packet && (form === "summary" || packet.start <= MOST_BEFORE_PACKET)) {
    const [from, to] = [inner.start + packet.start, inner.start + packet.end];
    const around = form === "summary" ? form : "notice";
    return [
      { start: Math.min(first, from), end: from, form: around },
      { start: from, end: to, form: "packet" },
      { start: to, end: Math.max(to, last), form: around },
    ];
  }
  const length = fallback === "typed" && start === inner.start ? headingLength(body, form) : 0;
  if (length === 0) return [{ start: first, end: last, form }];
  return [{ start, end: start + length, form }, ...splitPastes(text, { start: start + length, end: inner.end })];
}

/**
 * Divides text in the user's role or the system's by who really wrote it.
 * @param fallback What unmarked text is, where the surrounding messages show that it wasn't typed.
 */
export function splitVoices({ text, origin }: TextPart, fallback: Form = "typed"): Stretch[] {
  const isSystem = fallback === "system";
  const isSkillBody = fallback === "skill";
  if (origin === "summary") fallback = "summary";
  else if (expandedCommand(text) !== undefined) fallback = "skill";
  else if (origin === "injected" && fallback === "typed") fallback = "notice";

  const segments = segmentsOf(text, isSystem);
  const firstUnmarked = segments.find(({ marker }) => !marker)?.start ?? text.length;
  return segments.flatMap((segment, at): Stretch[] => {
    const { start, end, inner, marker } = segment;
    if (marker?.form === "packet") {
      const isOurs = fallback === "summary" || start - firstUnmarked <= MOST_BEFORE_PACKET;
      return [{ start, end, form: isOurs && findPacket(text.slice(start, end)) ? "packet" : "paste" }];
    }
    // A system prompt may explain the tags that its harness uses, and a summary may quote them.
    const isOneVoice = fallback === "summary" || (isSystem && !marker?.closing && !isNews(marker));
    const isBookkeeping = isSystem && marker?.form === "notice" && (marker.opening ?? marker.standing) !== undefined;
    if (isOneVoice)
      return notTyped(text, { ...segment, inner: { start, end } }, isBookkeeping ? "notice" : fallback, fallback);
    // A skill repeats its arguments, and the agent may have written those.
    if (isSkillBody && marker?.form === "typed" && !marker.closing) return [{ ...inner, form: "skill" }];
    const leadsPacket = !marker && at === 0 && (findPacket(text)?.start ?? Infinity) <= MOST_BEFORE_PACKET;
    // A reminder holds the harness's remarks on a report itself.
    const previous = segments[at - 1]?.marker;
    const followsReport = !marker && previous?.form === "report" && !previous.opening;
    const form = marker?.form ?? (leadsPacket ? "notice" : fallback);
    return form === "typed" ? typed(text, inner, followsReport) : notTyped(text, segment, form, fallback);
  });
}

/** The user's words as a harness folds them into the end of a tool's result. The tool could have written them. */
export function relayedIn(text: string, from: number): Stretch[] {
  if (from === text.length || !text.includes("<system-reminder>", from)) return [];
  return segmentsOf(text.slice(from))
    .filter(({ marker }) => marker?.closing)
    .map(({ inner }) => ({ start: from + inner.start, end: from + inner.end, form: "relayed" }));
}
