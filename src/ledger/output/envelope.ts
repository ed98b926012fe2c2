import { unionOf } from "../../harnesses/any-of.ts";
import { startOfDiscovery } from "../../harnesses/gemini-cli.ts";
import { HARNESSES } from "../../harnesses/registry.ts";
import type { Span } from "../../span.ts";
import type { Unwrapped } from "./report.ts";

type Captures = RegExpExecArray["groups"];

const HEAD_CHARACTERS = 8192;
const TAIL_CHARACTERS = 400;
const REMINDER_CHARACTERS = 65_536;

/** A head is surer than a tail, which any output might end with. */
const ENVELOPES = HARNESSES.flatMap(({ envelopes = [] }) => envelopes).sort(
  (a, b) => Number(!a.head) - Number(!b.head),
);

export const RESET_WORDS = "Shell cwd was reset to ";
const DIRECTORY_RESET = new RegExp(`(?:^|\n)${RESET_WORDS}.*$`);

// Most results have no envelope, which one look at either end shows. A lookbehind reads a tail from its end.
const ANY_HEAD = new RegExp(unionOf(ENVELOPES.flatMap(({ head }) => head ?? [])));
const ANY_TAIL = new RegExp(`$(?<=${unionOf(ENVELOPES.flatMap(({ head, tail }) => (head ? [] : (tail ?? []))))})`);

const NO_OUTPUT =
  /^(?:\(no (?:output|content)\)|\(Bash completed with no output\)|Your command ran successfully and did not produce any output\.)$/i;

/** Leading spaces stay: they carry meaning in the first line of `git status --short`. */
export function withoutBlankEdges(text: string, start: number, end: number): Span {
  let from = start;
  let to = end;
  while (to > from && text.charCodeAt(to - 1) <= 32) to--;
  while (from < to && (text[from] === "\n" || text[from] === "\r")) from++;
  return { start: from, end: to };
}

function lastOf(text: string, { start, end }: Span, characters: number): string {
  return text.slice(Math.max(start, end - characters), end);
}

/** Claude Code appends notes of its own to any tool's result, and Gemini CLI instruction files to some. */
function withoutNotes(text: string, tool: string | undefined): Span {
  let body = withoutBlankEdges(text, 0, startOfDiscovery(tool, text) ?? text.length);
  while (text.endsWith("</system-reminder>", body.end)) {
    const tail = lastOf(text, body, REMINDER_CHARACTERS);
    const opening = tail.lastIndexOf("<system-reminder>");
    if (opening < 0) break;
    body = withoutBlankEdges(text, body.start, body.end - tail.length + opening);
  }
  const closing = lastOf(text, body, TAIL_CHARACTERS);
  const reset = closing.includes(RESET_WORDS) && DIRECTORY_RESET.exec(closing);
  return reset ? withoutBlankEdges(text, body.start, body.end - reset[0].length) : body;
}

function unwrapped(text: string, body: Span, head?: Captures, tail?: Captures): Unwrapped {
  const code = tail?.code ?? head?.code ?? tail?.lastCode;
  return {
    body: NO_OUTPUT.test(text.slice(body.start, body.end)) ? { start: body.end, end: body.end } : body,
    exitCode: code === undefined ? undefined : Number(code),
    runningAs: tail?.running ?? head?.running,
    wasCancelled: (tail?.cancelled ?? head?.cancelled) ? true : undefined,
  };
}

/** Finds the tool's own output inside a result. Only the two ends are read, so size costs nothing. */
export function unwrapResult(text: string, tool?: string): Unwrapped {
  const whole = withoutNotes(text, tool);
  const opening = text.slice(whole.start, Math.min(whole.end, whole.start + HEAD_CHARACTERS));
  if (!ANY_HEAD.test(opening) && !ANY_TAIL.test(lastOf(text, whole, TAIL_CHARACTERS))) return unwrapped(text, whole);
  for (const envelope of ENVELOPES) {
    if (envelope.tool !== undefined && envelope.tool !== tool) continue;
    const head = envelope.head?.exec(opening);
    if (head === null) continue;
    const start = whole.start + (head?.[0].length ?? 0);
    const tail = envelope.tail?.exec(lastOf(text, { start, end: whole.end }, TAIL_CHARACTERS));
    if (!head && !tail) continue;
    const body = withoutBlankEdges(text, start, whole.end - (tail?.[0].length ?? 0));
    return unwrapped(text, body, head?.groups, tail?.groups);
  }
  return unwrapped(text, whole);
}
