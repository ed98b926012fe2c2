import { ALPHABET, UNUSUAL_AFTER } from "../alphabet.ts";
import type { Passage, Scan, Weights } from "../engine.ts";
import { buildVocabulary } from "../vocabulary.ts";
import { packWeights } from "../weights.ts";
import { ColumnSlot, HEADER_BYTES } from "./exports.ts";
import { BYTES_PER_UNIT, type Instance } from "./instance.ts";

/** The kernel sizes its tables by the input, up to this length. Beyond it they grow as they fill. */
const LARGEST_GUESS = 1 << 25;

/** Hands over the alphabet and the vocabulary. */
export function prepareScan(instance: Instance): void {
  const kernel = instance.exports;
  for (const [byte, members] of ALPHABET.subarray(0, 0x80).entries()) kernel.defineCharacter(byte, members);
  for (const [previous, followers] of UNUSUAL_AFTER.entries()) kernel.defineUnusual(previous, followers);
  const vocabulary = buildVocabulary();
  kernel.openVocabulary(vocabulary.size);
  for (const [word, meaning] of vocabulary) kernel.defineWord(instance.write(word), meaning);
}

function copyResults(instance: Instance, address: number): Scan {
  const memory = instance.exports.memory.buffer;
  const copy = (slot: number, rowBytes: number): ArrayBuffer => {
    const [start = 0, rows = 0] = new Uint32Array(memory, address + slot * HEADER_BYTES, 2);
    return new Uint8Array(memory, start, rows * rowBytes).slice().buffer;
  };
  const unsigned = (slot: number): Uint32Array => new Uint32Array(copy(slot, 4));
  return {
    firstLine: unsigned(ColumnSlot.firstLine),
    lines: {
      start: unsigned(ColumnSlot.lineStart),
      end: unsigned(ColumnSlot.lineEnd),
      traits: unsigned(ColumnSlot.lineTraits),
      score: new Int32Array(copy(ColumnSlot.lineScore, 4)),
      firstMention: unsigned(ColumnSlot.firstMention),
    },
    mentions: {
      start: unsigned(ColumnSlot.mentionStart),
      end: unsigned(ColumnSlot.mentionEnd),
      anchor: unsigned(ColumnSlot.mentionAnchor),
    },
    anchors: {
      kind: new Uint8Array(copy(ColumnSlot.anchorKind, 1)),
      score: new Int32Array(copy(ColumnSlot.anchorScore, 4)),
      voices: new Uint8Array(copy(ColumnSlot.anchorVoices, 1)),
      uses: unsigned(ColumnSlot.anchorUses),
      lastMention: unsigned(ColumnSlot.lastMention),
    },
  };
}

/** Passages go through the text buffer one at a time, so the kernel never holds the whole history. */
export function scan(instance: Instance, passages: readonly Passage[], weights: Weights): Scan {
  const kernel = instance.exports;
  let longest = 0;
  let units = 0;
  for (const { text } of passages) {
    longest = Math.max(longest, text.length);
    units += text.length;
  }
  instance.reserve(longest);
  kernel.beginScan(passages.length, longest * BYTES_PER_UNIT, Math.min(units, LARGEST_GUESS));
  for (const { text, voice, age } of passages) kernel.scanPassage(instance.write(text), text.length, voice, age);
  new Int32Array(kernel.memory.buffer, kernel.WEIGHTS.value).set(packWeights(weights));
  return copyResults(instance, kernel.finishScan());
}
