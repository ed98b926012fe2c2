import { Category, CODE_POINTS, fillCategories } from "../categories.ts";
import { CATEGORY_RUNS } from "../generated/categories.ts";

const CASED = Category.upper | Category.lower;
const NOT_PUNCTUATION = Category.letter | Category.number | Category.space;
const CONTRACTION = /'(?:[stmd]|re|ve|ll)/iy;

let categories: Uint8Array | undefined;

/** Once optimised, the built-in of Node 24 and 26 pairs a slice's last unit with what followed it. */
function codePointAt(text: string, offset: number): number {
  return offset + 1 < text.length ? (text.codePointAt(offset) as number) : text.charCodeAt(offset);
}

function categoryAt(text: string, offset: number): number {
  categories ??= fillCategories(new Uint8Array(CODE_POINTS), CATEGORY_RUNS);
  return offset < text.length ? (categories[codePointAt(text, offset)] as number) : 0;
}

function after(text: string, offset: number): number {
  return offset + (codePointAt(text, offset) > 0xffff ? 2 : 1);
}

/** Capitals, then small letters. Without small letters it ends at the last uncased one, if there is any. */
function wordEnd(text: string, start: number): number {
  let end = start;
  let uncasedEnd = 0;
  for (let category = categoryAt(text, end); category & Category.upper; category = categoryAt(text, end)) {
    end = after(text, end);
    if (category & Category.lower) uncasedEnd = end;
  }
  const capitalsEnd = end;
  while (categoryAt(text, end) & Category.lower) end = after(text, end);
  if (end === capitalsEnd && uncasedEnd > 0) end = uncasedEnd;
  if (!text.startsWith("'", end)) return end;
  CONTRACTION.lastIndex = end;
  return CONTRACTION.test(text) ? CONTRACTION.lastIndex : end;
}

function numberEnd(text: string, start: number): number {
  let end = start;
  for (let digits = 0; digits < 3 && categoryAt(text, end) & Category.number; digits++) end = after(text, end);
  return end;
}

function isPunctuation(text: string, offset: number): boolean {
  return offset < text.length && !(categoryAt(text, offset) & NOT_PUNCTUATION);
}

function punctuationEnd(text: string, start: number): number {
  let end = start;
  while (isPunctuation(text, end)) end = after(text, end);
  while (categoryAt(text, end) & Category.newline || text.startsWith("/", end)) end++;
  return end;
}

/** Up to the last line break. Without one, the last space is left to lead the next piece. */
function spaceEnd(text: string, start: number): number {
  let end = start;
  let breakEnd = 0;
  for (let category = categoryAt(text, end); category & Category.space; category = categoryAt(text, end)) {
    end++;
    if (category & Category.newline) breakEnd = end;
  }
  if (breakEnd > 0) return breakEnd;
  return end === text.length || end === start + 1 ? end : end - 1;
}

/** Where o200k's splitting pattern ends the piece that begins at `start`. No token spans two pieces. */
export function pieceEnd(text: string, start: number): number {
  const category = categoryAt(text, start);
  if (category & CASED) return wordEnd(text, start);
  if (category & Category.number) return numberEnd(text, start);
  const second = after(text, start);
  if (!(category & Category.newline) && categoryAt(text, second) & CASED) return wordEnd(text, second);
  if (!(category & Category.space)) return punctuationEnd(text, start);
  return text.startsWith(" ", start) && isPunctuation(text, second)
    ? punctuationEnd(text, second)
    : spaceEnd(text, start);
}
