import { AnchorKind } from "../engine.ts";
import { nameKind, segmentKind } from "./kinds.ts";

/** An anchor inside a word. Its name ends at `nameEnd`, and a path's line range runs on to `end`. */
export interface Find {
  readonly kind: number;
  readonly start: number;
  readonly nameEnd: number;
  readonly end: number;
}

/** Punctuation that leads up to a segment: list and diff marks, an ellipsis, a comment's slashes. */
const LEAD = /(?:[:#+]|(?<=.)@|-(?!-[a-zA-Z])|\.{2,}(?![./\\])|\/{2,})*/y;
const SEGMENT = /(?:[a-zA-Z]:(?=\\|\/(?!\/)))?@?(?:\/@|[^:#@])*/y;
const LINE_RANGE = /:\d+(?:[-:]\d+)?|#L\d+(?:-L?\d+)?/y;
const TICKET_NUMBER = /^[1-9]\d{0,5}$/;
const NAME = /[\w\u00c0-\u07ff]+(?:-+[\w\u00c0-\u07ff]+)*/g;

function endOf(pattern: RegExp, word: string, start: number): number {
  pattern.lastIndex = start;
  return pattern.test(word) ? pattern.lastIndex : start;
}

function trimEnd(word: string, start: number, end: number): number {
  let trimmed = end;
  while (trimmed > start && ".:-#@~+\\?".includes(word.charAt(trimmed - 1))) trimmed--;
  return trimmed;
}

function findNames(segment: string, offset: number, finds: Find[]): void {
  NAME.lastIndex = 0;
  for (let match = NAME.exec(segment); match; match = NAME.exec(segment)) {
    const kind = nameKind(match[0]);
    const end = offset + NAME.lastIndex;
    if (kind !== undefined) finds.push({ kind, start: offset + match.index, nameEnd: end, end });
  }
}

/** The anchors of a word, which `:`, `#` and `@` cut into segments. A final `(` says that it is called. */
export function findInWord(written: string): Find[] {
  const isCalled = written.endsWith("(");
  const word = isCalled ? written.slice(0, -1) : written;
  const finds: Find[] = [];
  for (let next = 0; next < word.length; ) {
    const start = endOf(LEAD, word, next);
    next = endOf(SEGMENT, word, start);
    if (word.startsWith("://", next) && /[a-z]/i.test(word.charAt(start))) {
      const end = trimEnd(word, start, word.length);
      if (end > next + 3) finds.push({ kind: AnchorKind.url, start, nameEnd: end, end });
      break;
    }
    const end = trimEnd(word, start, next);
    const segment = word.slice(start, end);
    if (word.charAt(start - 1) === "#" && TICKET_NUMBER.test(segment)) {
      finds.push({ kind: AnchorKind.ticket, start: start - 1, nameEnd: end, end });
      continue;
    }
    const kind = segmentKind(segment, isCalled && end === word.length);
    if (kind === undefined) {
      findNames(segment, start, finds);
      continue;
    }
    const rangeEnd = kind === AnchorKind.path ? endOf(LINE_RANGE, word, end) : end;
    finds.push({ kind, start, nameEnd: end, end: rangeEnd });
    next = Math.max(next, rangeEnd);
  }
  return finds;
}
