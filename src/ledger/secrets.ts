import { linesOf, overlapping, type Span, wholeOf } from "../span.ts";
import { findAssignedSecrets, secretArguments } from "./secrets/assignments.ts";
import { findSecretsInContext } from "./secrets/contexts.ts";
import { findUnescaped } from "./secrets/escapes.ts";
import { findPrivateKeys, PRIVATE_KEY_CHARACTERS, PRIVATE_KEY_MARK } from "./secrets/private-keys.ts";
import { findVendorKeys } from "./secrets/vendor-keys.ts";

export const MASK = "[masked]";

/** How far along a line a secret and its name can reach. */
const LINE_REACH = 8192;
const SHORT_LINE = 1024;
/** A tool's JSON may hold the JSON that its command printed. */
const MOST_ESCAPE_LAYERS = 2;
const VALUE_ALONE = /[ \t]{0,40}value: |[\w+/=-]{16,256}$/my;
/** Whatever these find in one line must hold one of the `HINT_WORDS`, or prose is not searched for it. */
const FINDERS = [findVendorKeys, findPrivateKeys, findSecretsInContext, findAssignedSecrets];

function merged(spans: Span[]): Span[] {
  const disjoint: Span[] = [];
  for (const span of spans.sort((first, second) => first.start - second.start)) {
    const last = disjoint.at(-1);
    if (!last || span.start > last.end) disjoint.push(span);
    else disjoint[disjoint.length - 1] = { start: last.start, end: Math.max(last.end, span.end) };
  }
  return disjoint;
}

/** The secret values in a text, sorted and disjoint. Their names and the text around them are not included. */
export function findSecrets(text: string, layers: number = MOST_ESCAPE_LAYERS): Span[] {
  let found = layers > 0 ? merged(findUnescaped(text, (plain) => findSecrets(plain, layers - 1))) : [];
  for (const find of FINDERS) {
    const more = find(text);
    if (more.length > 0) found = merged(found.concat(more));
  }
  return found;
}

/** The same for a call's text, which lists the arguments' values without the names that mark some as secret. */
export function findCallSecrets(text: string, input: unknown, inText: Span[] = findSecrets(text)): Span[] {
  const values = secretArguments(input);
  if (values.size === 0) return inText;
  const lines = linesOf(text, wholeOf(text)).filter(({ start, end }) => values.has(text.slice(start, end)));
  return merged(lines.concat(inText));
}

function lineStart(text: string, offset: number): number {
  const from = Math.max(0, offset - LINE_REACH);
  return from + text.slice(from, offset).lastIndexOf("\n") + 1;
}

/** Whether a line may be a value whose name stands above it: in a Kubernetes manifest, or as a word by itself. */
function isNamedAbove(text: string, line: number): boolean {
  VALUE_ALONE.lastIndex = line;
  return VALUE_ALONE.test(text);
}

/** The least text around a slice that shows whether a secret reaches into it. */
function surroundings(text: string, { start, end }: Span): Span {
  const rest = text.slice(end, end + LINE_REACH);
  const lineBreak = rest.indexOf("\n");
  const to = end + (lineBreak < 0 ? rest.length : lineBreak);

  const earliest = Math.max(0, start - PRIVATE_KEY_CHARACTERS);
  if (text.slice(earliest, to).includes(PRIVATE_KEY_MARK)) {
    return { start: lineStart(text, earliest), end: Math.min(text.length, to + PRIVATE_KEY_CHARACTERS) };
  }
  let from = lineStart(text, start);
  if (from > 0 && isNamedAbove(text, from)) {
    from = lineStart(text, from - 1);
    if (from > 0 && /[\r\n]/.test(text.charAt(from))) from = lineStart(text, from - 1);
  }
  return { start: from, end: to };
}

/** A slice of the text, with `[masked]` for each of the given secrets, or part of one, that lies inside. */
export function maskSpans(text: string, span: Span, secrets: readonly Span[]): string {
  if (secrets.length === 0) return text.slice(span.start, span.end);
  let masked = "";
  let copied = span.start;
  for (const secret of overlapping(secrets, span)) {
    const start = Math.max(span.start, secret.start);
    const end = Math.min(span.end, secret.end);
    if (start >= end) continue;
    masked += text.slice(copied, start) + MASK;
    copied = end;
  }
  return masked + text.slice(copied, span.end);
}

/** Those that the surroundings of a slice show. The cost depends on the slice, not on the text. */
function secretsAround(text: string, span: Span): Span[] {
  if (span.end - span.start === text.length) return findSecrets(text);
  const { start, end } = surroundings(text, span);
  return findSecrets(text.slice(start, end)).map((secret) => ({
    start: start + secret.start,
    end: start + secret.end,
  }));
}

/** A slice of the text, or all of it, with its secrets masked. */
export function maskSecrets(text: string, span: Span = wholeOf(text)): string {
  return maskSpans(text, span, secretsAround(text, span));
}

/** The whole lines of a slice, unless they run far past it. */
function shortLinesOf(text: string, { start, end }: Span): Span | undefined {
  const from = Math.max(0, start - SHORT_LINE);
  const before = text.slice(from, start).lastIndexOf("\n");
  const rest = text.slice(end, end + SHORT_LINE);
  const after = rest.indexOf("\n");
  if ((before < 0 && from > 0) || (after < 0 && rest.length === SHORT_LINE)) return undefined;
  return { start: from + before + 1, end: end + (after < 0 ? rest.length : after) };
}

function blocksOf(text: string, { start, end }: Span): Span {
  return { start: start - (start % LINE_REACH), end: Math.min(text.length, end - (end % LINE_REACH) + LINE_REACH) };
}

/**
 * `maskSecrets` for many slices of one text. Neighbours share one search, so that a long line isn't read for each.
 * @param unhinted Runs of whole lines that have none of the `HINT_WORDS` for a secret, in order.
 */
export function maskerOf(text: string, unhinted: readonly Span[] = []): (span: Span) => string {
  const known = new Map<string, Span[]>();
  // The body of a private key is the one secret that no word on its own line gives away.
  const holdsKey = text.includes(PRIVATE_KEY_MARK);
  return (span) => {
    const run = holdsKey ? undefined : overlapping(unhinted, span)[0];
    if (run && run.start <= span.start && span.end <= run.end && !isNamedAbove(text, run.start))
      return text.slice(span.start, span.end);
    const stretch = (holdsKey ? undefined : shortLinesOf(text, span)) ?? blocksOf(text, span);
    const key = `${stretch.start}-${stretch.end}`;
    const secrets = known.get(key) ?? secretsAround(text, stretch);
    known.set(key, secrets);
    return maskSpans(text, span, secrets);
  };
}
