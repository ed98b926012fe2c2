import type { Span } from "../../span.ts";
import { writeExactly } from "../../transcript/exact-json.ts";
import type { Piece } from "../apply.ts";

/** New text, or a stretch of the input. */
export type Fragment = string | Span;

export interface Replacement extends Span {
  readonly fragments: readonly Fragment[];
}

/** An array of entries. Neighbours that go on as they came are one stretch, with the comma between them. */
export function arrayOf(pieces: readonly Piece[], spanOf: (index: number) => Fragment): Fragment[] {
  const fragments: Fragment[] = ["["];
  for (const [at, piece] of pieces.entries()) {
    const fragment = typeof piece === "number" ? spanOf(piece) : writeExactly(piece);
    const last = fragments.at(-1);
    if (typeof fragment !== "string" && typeof last === "object" && pieces[at - 1] === (piece as number) - 1)
      fragments[fragments.length - 1] = { start: last.start, end: fragment.end };
    else fragments.push(at > 0 ? "," : "", fragment);
  }
  fragments.push("]");
  return fragments;
}

export function splice(input: Uint8Array, replacements: readonly Replacement[]): Uint8Array<ArrayBuffer> {
  const encoder = new TextEncoder();
  const chunks: Uint8Array[] = [];
  let copied = 0;
  for (const { start, end, fragments } of replacements.toSorted((a, b) => a.start - b.start)) {
    chunks.push(input.subarray(copied, start));
    for (const each of fragments)
      chunks.push(typeof each === "string" ? encoder.encode(each) : input.subarray(each.start, each.end));
    copied = end;
  }
  chunks.push(input.subarray(copied));

  const output = new Uint8Array(chunks.reduce((sum, { length }) => sum + length, 0));
  let written = 0;
  for (const chunk of chunks) {
    output.set(chunk, written);
    written += chunk.length;
  }
  return output;
}
