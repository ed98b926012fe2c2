import { Byte, CASE_BIT, isDigit, isLetter, isLower, isUpper, skipDigits } from "../ascii";
import { AnchorKind, Role } from "../generated/constants";
import { byteAt, contains, find, inRange, lanesInRange, startsWith } from "../text";
import { NO_KIND } from "./anchors";
import { hasRole } from "./vocabulary";

/** Whether any byte of a stretch lies in a range. */
@inline
export function hasAny(start: usize, end: usize, first: u32, last: u32): bool {
  for (; start < end; start += 16) {
    const hits = i8x16.bitmask(lanesInRange(v128.load(start), first, last));
    if (hits) return start + ctz(hits) < end;
  }
  return false;
}

function isHash(start: usize, end: usize): bool {
  const length = <u32>(end - start);
  if (!inRange(length, 7, 40) && length != 64) return false;
  let digits: u32 = 0;
  for (let at = start; at < end; at++) {
    if (isDigit(at)) digits++;
    else if (!inRange(byteAt(at), Byte.LOWER_A, Byte.LOWER_F)) return false;
  }
  return digits > 0 && digits < length;
}

function isUuid(start: usize, end: usize): bool {
  if (end - start != 36) return false;
  for (let index: usize = 0; index < 36; index++) {
    const at = start + index;
    const isHex = isDigit(at) || inRange(byteAt(at) | CASE_BIT, Byte.LOWER_A, Byte.LOWER_F);
    const isBreak = index == 8 || index == 13 || index == 18 || index == 23;
    if (isBreak ? byteAt(at) != Byte.HYPHEN : !isHex) return false;
  }
  return true;
}

function isTest(start: usize, end: usize): bool {
  let rest = start;
  if (startsWith(start, "test") || startsWith(start, "Test")) rest += 4;
  else if (startsWith(start, "Benchmark")) rest += 9;
  return rest > start && rest + 1 < end && (isUpper(rest) || byteAt(rest) == Byte.UNDERSCORE);
}

/** `fooBar`, `HTTPServer`, `foo_bar` or `foo-bar`, but not `Foo`, `PRs` or `__init__`. */
function isCompound(start: usize, end: usize): bool {
  while (start < end && !isLetter(start) && !isDigit(start)) start++;
  for (let at = start + 1; at < end; at++) {
    if (!isLetter(at) && !isDigit(at)) continue;
    if (!isLetter(at - 1) && !isDigit(at - 1)) return true;
    if (isUpper(at) && (!isUpper(at - 1) || (isLower(at + 1) && isLower(at + 2)))) return true;
  }
  return false;
}

/** `ABC-123`, `TS2345`, `MAX_SIZE`, `ENOENT`. */
function capitalisedKind(start: usize, end: usize): i32 {
  let prefixEnd = start;
  while (isUpper(prefixEnd)) prefixEnd++;
  const letters = <u32>(prefixEnd - start);
  const hasHyphen = byteAt(prefixEnd) == Byte.HYPHEN;
  const number = prefixEnd + <usize>hasHyphen;
  const digits = skipDigits(number) == end ? <u32>(end - number) : 0;
  if (hasHyphen ? inRange(letters, 2, 10) && inRange(digits, 1, 6) : inRange(letters, 1, 4) && inRange(digits, 3, 5)) {
    if (hasRole(start, prefixEnd, Role.standard)) return NO_KIND;
    return hasHyphen ? AnchorKind.ticket : AnchorKind.errorCode;
  }
  if (letters > 0 && find(start, end, Byte.UNDERSCORE) + 1 < end && !contains(start, end, Byte.HYPHEN)) {
    return startsWith(start, "ERR_") ? AnchorKind.errorCode : AnchorKind.configKey;
  }
  return hasRole(start, end, Role.errno) ? AnchorKind.errorCode : NO_KIND;
}

/** The kind of a single identifier: letters, digits, underscores and inner hyphens. */
export function nameKind(start: usize, end: usize): i32 {
  if (end - start < 3 || hasAny(start, end, 0x80, 0xff)) return NO_KIND;
  if (isHash(start, end) || isUuid(start, end)) return AnchorKind.hash;
  if (isTest(start, end)) return AnchorKind.test;
  if (!hasAny(start, end, Byte.LOWER_A, Byte.LOWER_Z)) return capitalisedKind(start, end);
  return !isDigit(start) && isCompound(start, end) ? AnchorKind.symbol : NO_KIND;
}
