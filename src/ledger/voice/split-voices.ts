import { type Span, trimmed, wholeOf } from "../../span.ts";
import type { TextPart } from "../../transcript/transcript.ts";
import { findPacket } from "../carried/frame.ts";
import type { Form, Stretch } from "./form.ts";
import { splitPastes } from "./paste.ts";
import { openingForm, wrapperForm } from "./wrappers.ts";

const TAG = /<([A-Za-z][\w-]{2,40})(?: [^<>\n]{0,300})?>/g;
/** Codex puts the typed words under this heading, after the editor's context. */
const REQUEST_HEADING = /^## My request[^\n]{0,40}:[ \t]*$/m;
const PROJECT_INSTRUCTIONS = /Contents of [^\n]{0,300}(?:CLAUDE|AGENTS)[\w.]{0,10}\.md/;
/** A hook's context follows a line or so of the harness's own. Any deeper, a packet is someone's data. */
const MOST_BEFORE_PACKET = 200;

interface Wrapped extends Span {
  readonly tag: string;
  readonly form: Form;
  readonly inner: Span;
}

function findWrapper(text: string, from: number): Wrapped | undefined {
  TAG.lastIndex = from;
  for (let match = TAG.exec(text); match; match = TAG.exec(text)) {
    const tag = match[1] as string;
    // A tag in mid-sentence is being talked about.
    const before = match.index === from ? "\n" : text.slice(Math.max(from, match.index - 16), match.index);
    const form = /(?:^|[\n>])[ \t]*$/.test(before) ? wrapperForm(tag) : undefined;
    if (form === undefined) continue;
    // A report may quote its own closing tag, and what follows that must not become the user's.
    const closer = `</${tag}>`;
    const close = form === "report" ? text.lastIndexOf(closer) : text.indexOf(closer, TAG.lastIndex);
    const closed = close >= TAG.lastIndex;
    const inner = { start: TAG.lastIndex, end: closed ? close : text.length };
    return { tag, form, inner, start: match.index, end: closed ? close + closer.length : text.length };
  }
  return undefined;
}

function* splitBare(text: string, span: Span, fallback: Form): Generator<Stretch> {
  const { start, end } = trimmed(text, span.start, span.end);
  if (start === end) return;
  const form = openingForm(text, start) ?? fallback;
  if (form === "typed") return yield* splitPastes(text, { start, end });

  const body = text.slice(start, end);
  const heading = form === "notice" && fallback === "typed" ? REQUEST_HEADING.exec(body) : null;
  const isMarker = form === "interruption" || body.startsWith("[Image");
  const ownEnd = heading ? heading.index + heading[0].length : isMarker ? body.indexOf("]") + 1 : 0;
  yield { start, end: ownEnd > 0 ? start + ownEnd : end, form };
  if (ownEnd > 0 && fallback === "typed") yield* splitPastes(text, { start: start + ownEnd, end });
}

function* splitWrapped(text: string, { form, inner }: Wrapped): Generator<Stretch> {
  if (form === "typed") return yield* splitPastes(text, inner);
  const body = text.slice(inner.start, inner.end);
  const packet = form === "notice" ? findPacket(body) : undefined;
  if (packet && packet.start <= MOST_BEFORE_PACKET) {
    yield { start: inner.start + packet.start, end: inner.start + packet.end, form: "packet" };
  } else yield { ...inner, form: form === "notice" && PROJECT_INSTRUCTIONS.test(body) ? "instructions" : form };
}

/** Whether the text calls a slash command that the harness goes on to expand into a prompt. */
export function expandsCommand(text: string): boolean {
  return /^\s{0,8}<command-message>/.test(text);
}

function* splitAroundWrappers(text: string, from: number, fallback: Form): Generator<Stretch> {
  // Summaries and plans quote wrappers freely.
  const opening = openingForm(text, trimmed(text, from, text.length).start) ?? fallback;
  if (opening === "summary" || opening === "plan") return yield { start: from, end: text.length, form: opening };

  for (let wrapper = findWrapper(text, from); wrapper; wrapper = findWrapper(text, from)) {
    yield* splitBare(text, { start: from, end: wrapper.start }, fallback);
    yield* splitWrapped(text, wrapper);
    from = wrapper.end;
  }
  yield* splitBare(text, { start: from, end: text.length }, fallback);
}

/**
 * Divides text in the user's role by who really wrote it.
 * @param fallback What unmarked text is, where the surrounding messages show that it wasn't typed.
 */
export function splitVoices({ text, origin }: TextPart, fallback: Form = "typed"): Stretch[] {
  if (origin === "summary") fallback = "summary";
  else if (expandsCommand(text)) fallback = "template";
  else if (origin === "injected" && fallback === "typed") fallback = "notice";

  const packet = findPacket(text);
  const lead = packet && text.slice(0, packet.start);
  if (packet && (fallback === "summary" || (packet.start <= MOST_BEFORE_PACKET && !/^\s*</.test(lead ?? "")))) {
    return [
      ...splitBare(text, { start: 0, end: packet.start }, fallback === "summary" ? "summary" : "notice"),
      { ...packet, form: "packet" },
      ...splitAroundWrappers(text, packet.end, fallback),
    ];
  }
  return fallback === "system" ? [{ ...wholeOf(text), form: fallback }] : [...splitAroundWrappers(text, 0, fallback)];
}
