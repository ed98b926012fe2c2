import { allocate } from "../../buffers.ts";
import type { Span } from "../../span.ts";
import { writeExactly } from "../../transcript/exact-json.ts";
import type { JsonRecord } from "../../transcript/json.ts";
import type { Piece } from "../apply.ts";
import type { Rendered } from "../rendered.ts";
import { isSame } from "../snapshot.ts";

/** New text, which may be encoded already, or a stretch of the input. */
export type Fragment = string | Uint8Array | Span;

const encoder = new TextEncoder();

export interface Replacement extends Span {
  readonly fragments: readonly Fragment[];
}

/** An array of entries. Neighbours that go on as they came are one stretch, with the comma between them. */
export function arrayOf(
  pieces: readonly Piece[],
  spanOf: (index: number) => Span,
  write: (entry: JsonRecord) => Fragment = writeExactly,
): Fragment[] {
  const fragments: Fragment[] = ["["];
  for (let at = 0; at < pieces.length; at++) {
    const piece = pieces[at] as Piece;
    if (at > 0) fragments.push(",");
    if (typeof piece !== "number") {
      fragments.push(write(piece));
      continue;
    }
    let last = piece;
    for (; pieces[at + 1] === last + 1; at++) last++;
    fragments.push({ start: spanOf(piece).start, end: spanOf(last).end });
  }
  fragments.push("]");
  return fragments;
}

/** The packet's entry changes only with the cut or a cache mark, and is the longest text to encode. */
export function encodePacket(entry: JsonRecord, rendered: Rendered): Uint8Array {
  if (!rendered.encoded || !isSame(rendered.encoded.entry, entry))
    rendered.encoded = { entry, bytes: encoder.encode(writeExactly(entry)) };
  return rendered.encoded.bytes;
}

export function splice(input: Uint8Array, replacements: readonly Replacement[]): Uint8Array<ArrayBuffer> {
  const chunks: Uint8Array[] = [];
  let copied = 0;
  for (const { start, end, fragments } of replacements.toSorted((a, b) => a.start - b.start)) {
    chunks.push(input.subarray(copied, start));
    for (const each of fragments) {
      if (typeof each === "string") chunks.push(encoder.encode(each));
      else chunks.push("start" in each ? input.subarray(each.start, each.end) : each);
    }
    copied = end;
  }
  chunks.push(input.subarray(copied));

  const output = allocate(chunks.reduce((sum, { length }) => sum + length, 0));
  let written = 0;
  for (const chunk of chunks) {
    output.set(chunk, written);
    written += chunk.length;
  }
  return output;
}
