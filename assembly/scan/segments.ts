import { Byte, isDigit, isLetter, isLower, skipDigits } from "../ascii";
import { AnchorKind, Role } from "../generated/constants";
import { byteAt, contains, find, startsWith } from "../text";
import { NO_KIND } from "./anchors";
import { hasAny } from "./names";
import { hasRole } from "./vocabulary";

function isFlag(start: usize, end: usize): bool {
  if (byteAt(start) != Byte.HYPHEN || byteAt(start + 1) != Byte.HYPHEN || !isLetter(start + 2)) return false;
  for (let at = start + 3; at < end; at++) if (!isLetter(at) && !isDigit(at) && byteAt(at) != Byte.HYPHEN) return false;
  return true;
}

/** `v1.2`, `1.2.3` or `1.2.3-beta.1`, but not `1.2` or `127.0.0.1`. */
function isVersion(start: usize, end: usize): bool {
  const isMarked = byteAt(start) == Byte.LOWER_V;
  let at = start + <usize>isMarked;
  for (let numbers = 1; isDigit(at); numbers++, at++) {
    at = skipDigits(at);
    if (at == end) return numbers == 3 || (numbers == 2 && isMarked);
    if (numbers == 3) return byteAt(at) == Byte.HYPHEN || byteAt(at) == Byte.PLUS;
    if (byteAt(at) != Byte.DOT) break;
  }
  return false;
}

/** Just after the last dot, or `start` if there is none. */
function extensionStart(start: usize, end: usize): usize {
  while (end > start && byteAt(end - 1) != Byte.DOT) end--;
  return end;
}

function hasKnownExtension(start: usize, end: usize): bool {
  const extension = extensionStart(start, end);
  return extension > start + 1 && hasRole(extension, end, Role.extension);
}

function hasAnyExtension(start: usize, end: usize): bool {
  const extension = extensionStart(start, end);
  if (extension == start || end - extension > 8 || !isLower(extension)) return false;
  for (let at = extension; at < end; at++) if (!isLower(at) && !isDigit(at)) return false;
  return true;
}

/** `./`, `../`, `~/`, a package's scope or a drive. */
function isRooted(start: usize, end: usize): bool {
  if (byteAt(start) != Byte.DOT) {
    const isDrive = isLetter(start) && byteAt(start + 1) == Byte.COLON;
    return isDrive || byteAt(start) == Byte.AT || startsWith(start, "~/");
  }
  const next = start + (byteAt(start + 1) == Byte.DOT ? 2 : 1);
  return next < end && (byteAt(next) == Byte.SLASH || byteAt(next) == Byte.BACKSLASH);
}

function slashedKind(start: usize, end: usize): i32 {
  const hasLetter = hasAny(start, end, Byte.LOWER_A, Byte.LOWER_Z) || hasAny(start, end, Byte.UPPER_A, Byte.UPPER_Z);
  if (!hasLetter) return NO_KIND;
  if (isRooted(start, end)) return AnchorKind.path;
  // Most backslashes are escapes.
  if (contains(start, end, Byte.BACKSLASH)) {
    return byteAt(start) != Byte.BACKSLASH && hasKnownExtension(start, end) ? AnchorKind.path : NO_KIND;
  }
  if (byteAt(end - 1) == Byte.SLASH) return AnchorKind.path;
  const slash = find(start, end, Byte.SLASH);
  if (hasRole(start, slash, Role.branchPrefix) && !hasKnownExtension(start, end)) return AnchorKind.branch;
  const isPath =
    byteAt(start) == Byte.DOT || contains(slash + 1, end, Byte.SLASH) || hasRole(start, slash, Role.folder);
  return isPath || hasAnyExtension(start, end) ? AnchorKind.path : NO_KIND;
}

function isDottedKey(start: usize, end: usize): bool {
  let parts = 0;
  for (let part = start; part < end; part++, parts++) {
    const partEnd = find(part, end, Byte.DOT);
    if (partEnd - part < 2 || !isLower(part)) return false;
    for (; part < partEnd; part++) {
      const byte = byteAt(part);
      if (!isLower(part) && !isDigit(part) && byte != Byte.UNDERSCORE && byte != Byte.HYPHEN) return false;
    }
  }
  // `user.first_name` is more likely a field, which should be found under its own name.
  return parts > 2 || !contains(start, end, Byte.UNDERSCORE);
}

function dottedKind(start: usize, dot: usize, end: usize): i32 {
  if (dot == start && hasRole(dot + 1, find(dot + 1, end, Byte.DOT), Role.dotfile)) return AnchorKind.path;
  if (hasRole(start, dot, Role.receiver)) return NO_KIND;
  if (hasKnownExtension(start, end)) return AnchorKind.path;
  return isDottedKey(start, end) ? AnchorKind.configKey : NO_KIND;
}

/** The kind of a stretch that may hold dots and slashes, where all of it is one anchor. */
export function segmentKind(start: usize, end: usize, isCalled: bool): i32 {
  if (start == end) return NO_KIND;
  if (isFlag(start, end)) return AnchorKind.configKey;
  if (contains(start, end, Byte.SLASH) || contains(start, end, Byte.BACKSLASH)) return slashedKind(start, end);
  const dot = find(start, end, Byte.DOT);
  if (dot == end) return NO_KIND;
  if (isVersion(start, end)) return AnchorKind.version;
  return isCalled ? NO_KIND : dottedKind(start, dot, end);
}
