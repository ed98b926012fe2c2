import { Byte, isDigit, isLetter, skipDigits } from "../ascii";
import { AnchorKind } from "../generated/constants";
import { Column, COLUMN_BYTES } from "../memory/column";
import { byteAt, skipByte, startsWith } from "../text";
import { ALPHANUMERIC, classAt } from "./alphabet";
import { anchorFor, NO_KIND } from "./anchors";
import { nameKind } from "./names";
import { offsetOf } from "./offsets";
import { segmentKind } from "./segments";

// Each distinct word is taken apart once. Its entry here, with offsets in UTF-16 units from the start of the word:
//
//   | where the entry ends | start, end, anchor | start, end, anchor | …
export const finds = changetype<Column<u32>>(memory.data(COLUMN_BYTES));

let wordOffset: u32 = 0;

/** The anchor's name ends at `nameEnd`, and a path's line range runs on to `end`. */
function addFind(kind: i32, start: usize, nameEnd: usize, end: usize): void {
  finds.push(offsetOf(start) - wordOffset);
  finds.push(offsetOf(end) - wordOffset);
  finds.push(anchorFor(start, nameEnd, kind));
}


@inline
function isSlash(address: usize): bool {
  return byteAt(address) == Byte.SLASH || byteAt(address) == Byte.BACKSLASH;
}


@inline
function isSeparator(byte: u32): bool {
  return byte == Byte.COLON || byte == Byte.HASH || byte == Byte.AT;
}

/** Skips the punctuation that leads up to a segment: list and diff marks, an ellipsis, a comment's slashes. */
function skipLead(wordStart: usize, at: usize): usize {
  for (let before: usize = 0; before != at;) {
    before = at;
    const byte = byteAt(at);
    const isDoubled = byteAt(at + 1) == byte;
    if (isSeparator(byte)) at += <usize>(byte != Byte.AT || at > wordStart);
    else if (byte == Byte.PLUS || (byte == Byte.HYPHEN && !(isDoubled && isLetter(at + 2)))) at++;
    else if (isDoubled && byte == Byte.SLASH) at = skipByte(at, byte);
    else if (isDoubled && byte == Byte.DOT && !isSlash(skipByte(at, byte))) at = skipByte(at, byte);
  }
  return at;
}

function segmentEnd(at: usize, end: usize): usize {
  if (isLetter(at) && byteAt(at + 1) == Byte.COLON && isSlash(at + 2) && !startsWith(at + 2, "//")) at += 2;
  if (byteAt(at) == Byte.AT) at++;
  for (; at < end && !isSeparator(byteAt(at)); at++) if (byteAt(at) == Byte.SLASH && byteAt(at + 1) == Byte.AT) at++;
  return at;
}

function trimEnd(start: usize, end: usize): usize {
  for (; end > start; end--) {
    const byte = byteAt(end - 1);
    const endsSentence = byte == Byte.DOT || byte == Byte.QUESTION_MARK;
    const dangles = byte == Byte.HYPHEN || byte == Byte.TILDE || byte == Byte.PLUS || byte == Byte.BACKSLASH;
    if (!endsSentence && !dangles && !isSeparator(byte)) break;
  }
  return end;
}

/** `:40`, `:40-88`, `:40:7`, `#L40` or `#L40-L88`. */
function lineRangeEnd(start: usize): usize {
  const isLink = startsWith(start, "#L");
  const first = start + (isLink ? 2 : 1);
  if ((!isLink && byteAt(start) != Byte.COLON) || !isDigit(first)) return start;
  const end = skipDigits(first);
  if (byteAt(end) != Byte.HYPHEN && (isLink || byteAt(end) != Byte.COLON)) return end;
  const second = end + (isLink && byteAt(end + 1) == Byte.UPPER_L ? 2 : 1);
  return isDigit(second) ? skipDigits(second) : end;
}

function isTicketNumber(start: usize, end: usize): bool {
  return end > start && end - start <= 6 && byteAt(start) != Byte.ZERO && skipDigits(start) == end;
}


@inline
function isInName(address: usize): bool {
  return (classAt(address) & ALPHANUMERIC) != 0 || byteAt(address) == Byte.UNDERSCORE;
}

function findNames(start: usize, end: usize): void {
  for (; start < end; start++) {
    if (!isInName(start)) continue;
    let nameEnd = start;
    for (let at = start; isInName(at); at = skipByte(at, Byte.HYPHEN)) {
      while (isInName(at)) at++;
      nameEnd = at;
    }
    const kind = nameKind(start, nameEnd);
    if (kind != NO_KIND) addFind(kind, start, nameEnd, nameEnd);
    start = nameEnd;
  }
}

function findInSegments(wordStart: usize, wordEnd: usize, isCalled: bool): void {
  for (let next = wordStart; next < wordEnd;) {
    const start = skipLead(wordStart, next);
    next = segmentEnd(start, wordEnd);
    if (isLetter(start) && startsWith(next, "://")) {
      const urlEnd = trimEnd(start, wordEnd);
      if (urlEnd > next + 3) addFind(AnchorKind.url, start, urlEnd, urlEnd);
      return;
    }
    const end = trimEnd(start, next);
    if (byteAt(start - 1) == Byte.HASH && isTicketNumber(start, end)) {
      addFind(AnchorKind.ticket, start - 1, end, end);
      continue;
    }
    const kind = segmentKind(start, end, isCalled && end == wordEnd);
    if (kind == NO_KIND) {
      findNames(start, end);
      continue;
    }
    const rangeEnd = kind == AnchorKind.path ? lineRangeEnd(end) : end;
    addFind(kind, start, end, rangeEnd);
    next = max(next, rangeEnd);
  }
}

/** Adds the entry of a word, which `:`, `#` and `@` cut into segments. A final `(` says that it is called. */
export function findInWord(start: usize, end: usize): void {
  const entry = finds.length;
  const isCalled = byteAt(end - 1) == Byte.OPEN_PAREN;
  wordOffset = offsetOf(start);
  finds.push(0);
  findInSegments(start, end - <usize>isCalled, isCalled);
  finds[entry] = finds.length;
}
