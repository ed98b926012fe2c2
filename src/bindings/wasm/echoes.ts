import type { Span } from "../../span.ts";
import type { Echoes, Wording } from "../engine.ts";
import { EchoSlot } from "./exports.ts";
import type { Instance } from "./instance.ts";

/** Of a long text, only the stretch that the spans cover is copied in. */
function coveredBy(spans: readonly Span[]): Span {
  let start = spans[0]?.start ?? 0;
  let end = start;
  for (const span of spans) {
    start = Math.min(start, span.start);
    end = Math.max(end, span.end);
  }
  return { start, end };
}

export function findEchoes(instance: Instance, wordings: readonly Wording[]): Echoes {
  const kernel = instance.exports;
  const stretches = wordings.map(({ spans }) => coveredBy(spans));
  const longest = stretches.reduce((most, { start, end }) => Math.max(most, end - start), 0);
  const rows = wordings.reduce((sum, { spans }) => sum + spans.length, 0);
  instance.reserve(longest);
  kernel.beginEchoes(rows, longest);
  wordings.forEach(({ text, spans, place, use }, at) => {
    const { start: offset, end } = stretches[at] as Span;
    kernel.openWording(instance.write(text.slice(offset, end)));
    for (const span of spans) kernel.addSpan(span.start - offset, span.end - offset, place, use);
  });

  const results = kernel.finishEchoes();
  const copy = (slot: number, bytes: number): Uint8Array<ArrayBuffer> =>
    instance.bytesAt(instance.integerAt(results, slot), bytes).slice();
  const firstWord = new Uint32Array(copy(EchoSlot.firstWord, 4 * (rows + 1)).buffer);
  return {
    words: new Uint16Array(copy(EchoSlot.words, 2 * (firstWord[rows] as number)).buffer),
    firstWord,
    later: copy(EchoSlot.later, rows),
    first: copy(EchoSlot.first, rows),
    atHand: copy(EchoSlot.atHand, rows),
  };
}
