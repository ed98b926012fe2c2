import { Byte, isDigit, isLetter } from "../ascii";
import { AnchorKind, Character, LONGEST_ANCHOR } from "../generated/constants";
import { hashOf } from "../memory/hash";
import { ABSENT, Table, TABLE_BYTES } from "../memory/table";
import { byteAt, find, startsWith } from "../text";
import { classAt, LETTER, skip, WORD } from "./alphabet";
import { anchorFor, openAnchors } from "./anchors";
import { nextMark, wordEnd, wordStart } from "./bitmaps";
import { offsetOf } from "./offsets";
import { mentionAnchor, mentionEnd, mentionStart } from "./results";
import { findInWord, finds } from "./word";

/** From a word's hash to its entry in `finds`. */
const words = changetype<Table>(memory.data(TABLE_BYTES));

/** The sizes are guesses from the length of the input, and grow where they fall short. */
export function openMentions(units: u32): void {
  mentionStart.open(units >> 5);
  mentionEnd.open(units >> 5);
  mentionAnchor.open(units >> 5);
  words.open(min(units >> 8, 0x7fff));
  finds.open(units >> 6);
  openAnchors(min(units >> 9, 0x7fff));
}


@inline
export function addMention(start: u32, end: u32, anchor: u32): void {
  mentionStart.push(start);
  mentionEnd.push(end);
  mentionAnchor.push(anchor);
}


@inline
function isTooLong(start: usize, end: usize): bool {
  return end - start > LONGEST_ANCHOR && offsetOf(end) - offsetOf(start) > LONGEST_ANCHOR;
}

/** Skips one or two brackets, of either of two sorts. */
function skipBrackets(start: usize, square: u32, round: u32): usize {
  let end = start;
  while (end < start + 2 && (byteAt(end) == square || byteAt(end) == round)) end++;
  return end;
}


@inline
function isInRouteName(address: usize): bool {
  const byte = byteAt(address);
  return isLetter(address) || isDigit(address) || byte == Byte.UNDERSCORE || byte == Byte.DOT || byte == Byte.HYPHEN;
}

/** The end of a route's parameter or group, as in `app/[id]/page.tsx`, or `start` if there is none. */
function routePartEnd(start: usize): usize {
  const name = skipBrackets(start, Byte.OPEN_BRACKET, Byte.OPEN_PAREN);
  let nameEnd = name;
  while (nameEnd < name + 40 && isInRouteName(nameEnd)) nameEnd++;
  const end = skipBrackets(nameEnd, Byte.CLOSE_BRACKET, Byte.CLOSE_PAREN);
  const isWhole = start < name && name < nameEnd && nameEnd < end;
  return isWhole && (byteAt(end) == Byte.SLASH || byteAt(end) == Byte.DOT) ? end : start;
}

/** Takes in what belongs to a word without being made of word characters: route parts, a URL's query, a call's `(`. */
@inline
function extendWord(start: usize, end: usize): usize {
  while (byteAt(end - 1) == Byte.SLASH) {
    const partEnd = routePartEnd(end);
    if (partEnd == end) break;
    end = wordEnd(partEnd);
  }
  if (classAt(end) & Character.urlOnly && startsWith(skip(start, LETTER), "://")) {
    return skip(end, WORD | Character.urlOnly);
  }
  return end + <usize>(byteAt(end) == Byte.OPEN_PAREN);
}


@inline
function readWord(inside: usize): usize {
  const start = wordStart(inside);
  const end = extendWord(start, wordEnd(inside));
  if (isTooLong(start, end)) return end;
  let entry = words.putIfAbsent(hashOf(start, end), finds.length);
  if (entry == ABSENT) {
    entry = finds.length;
    findInWord(start, end);
  }
  const offset = offsetOf(start);
  for (let at = entry + 1, entryEnd = finds[entry]; at < entryEnd; at += 3) {
    addMention(offset + finds[at], offset + finds[at + 1], finds[at + 2]);
  }
  return end;
}

/** A command is a program's name and a space, but not `key: value`, `name = value` or a template. */
function readCommand(start: usize, end: usize): void {
  if (isTooLong(start, end) || !(classAt(start) & Character.lower || startsWith(start, "./"))) return;
  const nameEnd = wordEnd(start);
  if (nameEnd >= end || byteAt(nameEnd) != Byte.SPACE || byteAt(end - 1) == Byte.SPACE) return;
  if (byteAt(nameEnd - 1) == Byte.COLON || byteAt(nameEnd + 1) == Byte.EQUALS) return;
  for (let at = find(start, end, Byte.DOLLAR); at < end; at = find(at + 1, end, Byte.DOLLAR)) {
    if (byteAt(at + 1) == Byte.OPEN_BRACE) return;
  }
  addMention(offsetOf(start), offsetOf(end), anchorFor(start, end, AnchorKind.command));
}

export function readMentions(start: usize, end: usize): void {
  if (byteAt(start) == Byte.DOLLAR && byteAt(start + 1) == Byte.SPACE && start + 2 < end) readCommand(start + 2, end);
  let closingBacktick: usize = 0;
  for (let mark = nextMark(start, end); mark < end; mark = nextMark(mark, end)) {
    if (byteAt(mark) != Byte.BACKTICK) {
      mark = readWord(mark);
    } else if (mark++ > closingBacktick) {
      closingBacktick = find(mark, end, Byte.BACKTICK);
      if (closingBacktick < end) readCommand(mark, closingBacktick);
    }
  }
}
