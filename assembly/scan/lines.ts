import { Byte } from "../ascii";
import { Trait } from "../generated/constants";
import { hashOf } from "../memory/hash";
import { ABSENT, Table, TABLE_BYTES } from "../memory/table";
import { byteAt, lanesEqual, textEnd, textStart } from "../text";
import { isSpace } from "./alphabet";
import { nextLineFeed } from "./bitmaps";
import { cuesOf, hintsOf } from "./cues";
import { addMention, readMentions } from "./mentions";
import { offsetOf } from "./offsets";
import { firstMention, lineEnd, lineStart, lineTraits, mentionAnchor, mentionEnd, mentionStart } from "./results";
import { leaveFence, shapeOf } from "./shape";

/** From a line's hash to the first line with that text. */
const seen = changetype<Table>(memory.data(TABLE_BYTES));

export function openLines(units: u32): void {
  const expected = units >> 5;
  lineStart.open(expected);
  lineEnd.open(expected);
  lineTraits.open(expected);
  firstMention.open(expected);
  seen.open(units >> 7);
}

/** Skips the spaces and tabs of an indent in one step, and any other white space one by one. */
@inline
function trimStart(start: usize, end: usize): usize {
  const bytes = v128.load(start);
  start += ctz(~i8x16.bitmask(v128.or(lanesEqual(bytes, Byte.SPACE), lanesEqual(bytes, Byte.TAB))));
  while (start < end && isSpace(start)) start++;
  return start;
}

/** Agents read the same files again and again, and a repeated line has the mentions of the original. */
@inline
function copyMentions(original: u32, offset: u32): void {
  const shift = offset - lineStart[original];
  for (let mention = firstMention[original], end = firstMention[original + 1]; mention < end; mention++) {
    addMention(mentionStart[mention] + shift, mentionEnd[mention] + shift, mentionAnchor[mention]);
  }
}


@inline
function addLine(start: usize, end: usize, traits: u32): void {
  const original = seen.putIfAbsent(hashOf(start, end), lineStart.length);
  const offset = offsetOf(start);
  lineStart.push(offset);
  lineEnd.push(offsetOf(end));
  lineTraits.push(original == ABSENT ? traits : traits | Trait.repeat);
  firstMention.push(mentionStart.length);
  if (original == ABSENT) readMentions(start, end);
  else copyMentions(original, offset);
}

export function readLines(hasCues: bool): void {
  let afterBlank = true;
  leaveFence();
  for (let margin = textStart; margin < textEnd;) {
    const lineFeed = nextLineFeed(margin);
    const start = trimStart(margin, lineFeed);
    if (start < lineFeed) {
      let end = lineFeed;
      while (isSpace(end - 1)) end--;
      let traits = shapeOf(start, end);
      if (afterBlank) traits |= Trait.opensParagraph;
      if (start - margin > 1 || byteAt(margin) == Byte.TAB) traits |= Trait.indented;
      if (hasCues) traits |= cuesOf(start, end) | hintsOf(start, lineFeed);
      addLine(start, end, traits);
    }
    afterBlank = start == lineFeed;
    margin = lineFeed + 1;
  }
}
