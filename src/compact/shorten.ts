import { readOutput } from "../ledger/output/read-output.ts";
import { between, characterBoundary, type Span, wholeOf } from "../span.ts";
import { pointerAt, pointerTo } from "../transcript/pointer.ts";
import type { Counter } from "./cost.ts";

const FIRST_GUESS_CHARACTERS_PER_TOKEN = 5;
const MOST_FAILURES = 8;

/**
 * Keeps the start and the end of a result, and the lines between them that report a failure. Each gap is marked
 * with the pointer that gives it back.
 * @param outputs Where the text holds more than output: the stretches that may be cut, in order.
 */
export function shortenResult(
  text: string,
  tokens: number,
  count: Counter,
  recallTool?: string,
  outputs: readonly Span[] = [wholeOf(text)],
): string {
  const pointer = pointerTo(text);
  const keepers = outputs.map((output) => keeperOf(text, output));
  const around = between(wholeOf(text), outputs);
  const mark = ({ start, end }: Span): string =>
    `\n[… ${end - start} characters left out${recallTool ? `; ${recallTool}` : ", at"} ${pointerAt(pointer, start)} …]\n`;

  let characters = Math.min(text.length - 1, tokens * FIRST_GUESS_CHARACTERS_PER_TOKEN);
  for (;;) {
    const kept = [...around, ...keepers.flatMap((keep) => keep(characters))].sort((a, b) => a.start - b.start);
    const shortened = joinSpans(text, kept, mark);
    const cost = count(shortened);
    if (cost <= tokens) return shortened;
    if (characters === 0) return joinSpans(text, kept, () => "…");
    characters = Math.floor(characters * Math.min(0.95, tokens / cost));
  }
}

/** Gives what stays of an output that may have so many characters. */
function keeperOf(text: string, output: Span): (characters: number) => Span[] {
  const own = text.slice(output.start, output.end);
  const failures = readOutput(own).failures.slice(0, MOST_FAILURES);
  const placed = ({ start, end }: Span): Span => ({ start: output.start + start, end: output.start + end });
  return (characters) => (own.length <= characters ? [output] : keptSpans(own, characters, failures).map(placed));
}

function keptSpans(text: string, characters: number, failures: readonly (readonly Span[])[]): Span[] {
  const middle: Span[] = [];
  let left = characters;
  for (const line of failures.flat()) {
    if (left - (line.end - line.start) < characters / 2) break;
    middle.push(line);
    left -= line.end - line.start;
  }
  const half = Math.floor(left / 2);
  const head = { start: 0, end: lineEndNear(text, half) };
  const tail = { start: lineStartNear(text, text.length - half), end: text.length };
  return [head, ...middle, tail];
}

/** Cuts fall between lines, unless that would give up more than half of the stretch. */
function lineEndNear(text: string, offset: number): number {
  const newline = text.lastIndexOf("\n", offset);
  return newline > offset / 2 ? newline : characterBoundary(text, offset);
}

function lineStartNear(text: string, offset: number): number {
  const newline = text.indexOf("\n", offset);
  return newline >= 0 && newline < (offset + text.length) / 2 ? newline + 1 : characterBoundary(text, offset);
}

function joinSpans(text: string, spans: readonly Span[], mark: (gap: Span) => string): string {
  let joined = "";
  let shown = 0;
  for (const { start, end } of spans) {
    if (start > shown) {
      const marked = mark({ start: shown, end: start });
      joined += marked.length < start - shown ? marked : text.slice(shown, start);
    }
    joined += text.slice(Math.max(start, shown), end);
    shown = Math.max(shown, end);
  }
  return joined;
}
