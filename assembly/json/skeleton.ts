import { Byte } from "../ascii";
import { DEEPEST_ITEM, ExtentSlot, ItemSlot, LiftedSlot } from "../generated/constants";
import { allocate, releaseScratch } from "../memory/arena";
import { BLOCK, byteAt, find, inRange, openText, textEnd, textStart } from "../text";
import { beginValue, endsValue, EXTENT } from "./extent";
import { FAILED, nearStop, stringsEnd, unescape, writeStringsAt } from "./strings";

// Nearly all of a request is a few long strings, which `JSON.parse` would read a character at a time. They are lifted
// out here. Each leaves a ticket in the skeleton, which is small, and valid exactly if the whole was. A ticket is a
// string of U+0000 and the lifted string's number.
//
//   report    u32 each:  | the fields of `LiftedSlot` | where each string starts, and where the last one ends |
//   skeleton  the JSON that is left
//   strings   their UTF-8, end to end
//   items     u32 each: the fields of `ItemSlot`, item after item

/** A shorter string costs the host more to fetch than to parse. */
const SHORTEST_LIFTED: u32 = 192;
/** `"\u0000` as a little-endian number. */
const TICKET_OPENING: u64 = 0x30303030755c22;
const TICKET_OPENING_BYTES = 7;
const MOST_ITEMS = 1024;

let report: usize = 0;
let lifted: u32 = 0;
let skeletonEnd: usize = 0;
/** The text before this is in the skeleton. */
let copied: usize = 0;

function beginSkeleton(bytes: u32): void {
  releaseScratch();
  openText(bytes);
  report = allocate(4 * (LiftedSlot.count + 1 + bytes / SHORTEST_LIFTED));
  skeletonEnd = allocate(bytes);
  writeStringsAt(allocate(bytes + BLOCK));
  store<u32>(report, skeletonEnd, 4 * LiftedSlot.skeletonStart);
  store<u32>(report, stringsEnd, 4 * LiftedSlot.count);
  copied = textStart;
  lifted = 0;
}

function copyUpTo(end: usize): void {
  memory.copy(skeletonEnd, copied, end - copied);
  skeletonEnd += end - copied;
  copied = end;
}

function writeTicket(): void {
  store<u64>(skeletonEnd, TICKET_OPENING);
  skeletonEnd += TICKET_OPENING_BYTES;
  let unit: u32 = 1;
  while (unit * 10 <= lifted) unit *= 10;
  for (; unit > 0; unit /= 10) store<u8>(skeletonEnd++, Byte.ZERO + ((lifted / unit) % 10));
  store<u8>(skeletonEnd++, Byte.QUOTE);
}

function isKey(afterQuote: usize): bool {
  while (inRange(byteAt(afterQuote), Byte.TAB, Byte.SPACE)) afterQuote++;
  return byteAt(afterQuote) == Byte.COLON;
}

/** Returns the closing quote. It fails where the string is malformed, holds a lone surrogate or could pass for a ticket. */
function passString(opening: usize): usize {
  const stop = nearStop(opening + 1);
  if (byteAt(stop) == Byte.QUOTE) return stop;
  const start = stringsEnd;
  const closing = unescape(opening + 1);
  if (closing == FAILED || byteAt(start) == 0) return FAILED;
  if (<u32>(closing - opening) < SHORTEST_LIFTED || isKey(closing + 1)) writeStringsAt(start);
  else {
    copyUpTo(opening);
    writeTicket();
    store<u32>(report + 4 * ++lifted, stringsEnd, 4 * LiftedSlot.count);
    copied = closing + 1;
  }
  return closing;
}

/** Lifts the long strings out of the JSON in the text buffer. Returns the report, or zero to leave it to `JSON.parse`. */
export function liftStrings(bytes: u32): usize {
  beginSkeleton(bytes);
  for (let at = find(textStart, textEnd, Byte.QUOTE); at < textEnd; at = find(at + 1, textEnd, Byte.QUOTE)) {
    at = passString(at);
    if (at == FAILED) return FAILED;
  }
  copyUpTo(textEnd);
  store<u32>(report, skeletonEnd, 4 * LiftedSlot.skeletonEnd);
  return report;
}

/** The comma, colon or closing bracket after the value that starts here, whose extent is then known. */
function passValue(at: usize): usize {
  beginValue();
  for (; at < textEnd; at++) {
    if (byteAt(at) == Byte.QUOTE) at = passString(at);
    else if (endsValue(byteAt(at))) return at;
    if (at == FAILED) break;
  }
  return FAILED;
}

/** The same for an array's items, which it measures on the way. It stops before one that fails, or that is cut off. */
export function liftItems(bytes: u32): usize {
  beginSkeleton(bytes);
  const items = allocate(4 * ItemSlot.count * MOST_ITEMS);
  let count = 0;
  for (let start = textStart; count < MOST_ITEMS;) {
    const liftedBefore = lifted;
    const end = passValue(start);
    if (end == FAILED || load<u32>(EXTENT, 4 * ExtentSlot.depth) > DEEPEST_ITEM) break;
    const item = items + 4 * ItemSlot.count * count++;
    memory.copy(item, EXTENT, 4 * ExtentSlot.count);
    store<u32>(item, end - textStart, 4 * ItemSlot.end);
    store<u32>(item, lifted - liftedBefore, 4 * ItemSlot.tickets);
    copyUpTo(end);
    store<u32>(report, skeletonEnd, 4 * LiftedSlot.skeletonEnd);
    if (byteAt(end) != Byte.COMMA) break;
    start = end + 1;
  }
  store<u32>(report, items, 4 * LiftedSlot.items);
  store<u32>(report, count, 4 * LiftedSlot.itemCount);
  return report;
}
