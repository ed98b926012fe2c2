import type { Span } from "../span.ts";
import { findAssignedSecrets } from "./secrets-assignments.ts";
import { findShapedSecrets, PRIVATE_KEY_CHARACTERS } from "./secrets-shapes.ts";

export const MASK = "[masked]";

/** How far along a line a secret and its name can reach. */
const LINE_REACH = 8192;

/** Every secret holds or follows one of these, so most text is cleared by a single search. */
const HINT =
  /pass|pwd|secret|token|key|credential|auth|_pat|bearer|cookie|:\/\/|sig|curl |mysql|docker login|[sr]k[-_]|gh[pousr]_|gl[prd]\w+-|A[KS]IA|AIza|ya29|GOCSPX|xox|xapp-|pypi-|(?:npm|hf|r8|whsec|sbp|shpat|shpss|v1|api|ntn)_|xai-|pplx-|SG\.|hvs\.|eyJ|hooks/i;

/** The secret values in a text, sorted and disjoint. Their names and the text around them are not included. */
export function findSecrets(text: string): Span[] {
  if (!HINT.test(text)) return [];
  const found = findShapedSecrets(text).concat(findAssignedSecrets(text));
  const merged: Span[] = [];
  for (const span of found.sort((first, second) => first.start - second.start)) {
    const last = merged.at(-1);
    if (last && span.start <= last.end)
      merged[merged.length - 1] = { start: last.start, end: Math.max(last.end, span.end) };
    else merged.push(span);
  }
  return merged;
}

function lineStart(text: string, offset: number): number {
  const from = Math.max(0, offset - LINE_REACH);
  return from + text.slice(from, offset).lastIndexOf("\n") + 1;
}

/** The least text around a slice that shows whether a secret reaches into it. */
function surroundings(text: string, { start, end }: Span): Span {
  const rest = text.slice(end, end + LINE_REACH);
  const to = end + (rest.includes("\n") ? rest.indexOf("\n") : rest.length);
  // A name can stand on the line above its value.
  const from = lineStart(text, Math.max(0, lineStart(text, start) - 1));
  if (!/[A-Za-z\d+/]{16}/.test(text.slice(from, to))) return { start: from, end: to };

  const earliest = Math.max(0, start - PRIVATE_KEY_CHARACTERS);
  const before = text.slice(earliest, to);
  if (!before.includes("PRIVATE KEY")) return { start: from, end: to };
  return { start: lineStart(text, earliest), end: Math.min(text.length, to + PRIVATE_KEY_CHARACTERS) };
}

/** A slice of the text, or all of it, with `[masked]` for each secret or part of one that lies inside. */
export function maskSecrets(text: string, span: Span = { start: 0, end: text.length }): string {
  const around = surroundings(text, span);
  let masked = "";
  let copied = span.start;
  for (const secret of findSecrets(text.slice(around.start, around.end))) {
    const start = Math.max(span.start, around.start + secret.start);
    const end = Math.min(span.end, around.start + secret.end);
    if (start >= end) continue;
    masked += text.slice(copied, start) + MASK;
    copied = end;
  }
  return masked + text.slice(copied, span.end);
}
