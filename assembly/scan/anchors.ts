import { hashOf } from "../memory/hash";
import { ABSENT, Table, TABLE_BYTES } from "../memory/table";
import { anchorKind } from "./results";

/** What the rules return for text that is no anchor. */
export const NO_KIND: i32 = -1;

const anchors = changetype<Table>(memory.data(TABLE_BYTES));

export function openAnchors(expected: u32): void {
  anchors.open(expected);
  anchorKind.open(expected);
}

/** Numbers anchors in order of first mention, which also settles their kind. */
export function anchorFor(start: usize, end: usize, kind: i32): u32 {
  const known = anchors.putIfAbsent(hashOf(start, end), anchorKind.length);
  if (known != ABSENT) return known;
  anchorKind.push(<u8>kind);
  return anchorKind.length - 1;
}
