/// <reference lib="es2024.string" />
import { Character } from "../alphabet.ts";
import { type Passage, type Scan, Trait, type Weights } from "../engine.ts";
import { CUE_VOICES } from "../vocabulary.ts";
import { packWeights } from "../weights.ts";
import { classAt } from "./characters.ts";
import { wordingOf } from "./cues.ts";
import { MentionFinder } from "./mentions.ts";
import { scoreAnchors, scoreLines } from "./score.ts";
import { ShapeReader } from "./shape.ts";
import { Column, TextTable } from "./tables.ts";

class Scanner {
  readonly #firstLine = new Column();
  readonly #start = new Column();
  readonly #end = new Column();
  readonly #traits = new Column();
  readonly #firstMention = new Column();
  readonly #seen = new TextTable();
  readonly #mentions = new MentionFinder();

  read(passage: Passage): void {
    // The kernel reads UTF-8, in which all lone surrogates look the same.
    const text = passage.text.toWellFormed();
    const hasCues = (CUE_VOICES >> passage.voice) & 1;
    const shapes = new ShapeReader();
    let afterBlank = true;
    this.#firstLine.push(this.#start.length);
    for (let margin = 0, lineEnd = 0; margin < text.length; margin = lineEnd + 1) {
      lineEnd = text.indexOf("\n", margin);
      if (lineEnd < 0) lineEnd = text.length;
      let start = margin;
      let end = lineEnd;
      while (start < end && classAt(text, start) & Character.space) start++;
      while (start < end && classAt(text, end - 1) & Character.space) end--;
      if (start < end) {
        const line = text.slice(start, end);
        let traits = shapes.read(line);
        if (afterBlank) traits |= Trait.opensParagraph;
        if (start - margin > 1 || text.charAt(margin) === "\t") traits |= Trait.indented;
        if (hasCues) traits |= wordingOf(text.slice(start, lineEnd));
        this.#addLine(line, start, traits);
      }
      afterBlank = start === end;
    }
  }

  #addLine(line: string, start: number, traits: number): void {
    const original = this.#seen.putIfAbsent(line, this.#start.length);
    this.#start.push(start);
    this.#end.push(start + line.length);
    this.#traits.push(original === undefined ? traits : traits | Trait.repeat);
    this.#firstMention.push(this.#mentions.start.length);
    if (original === undefined) {
      this.#mentions.readLine(line, start);
    } else {
      const shift = start - this.#start.at(original);
      this.#mentions.copy(this.#firstMention.at(original), this.#firstMention.at(original + 1), shift);
    }
  }

  /** The columns, with the scores and the anchors' statistics still zero. */
  finish(): Scan {
    const { start, end, anchor, kinds } = this.#mentions;
    this.#firstLine.push(this.#start.length);
    this.#firstMention.push(start.length);
    return {
      firstLine: this.#firstLine.finish(),
      lines: {
        start: this.#start.finish(),
        end: this.#end.finish(),
        traits: this.#traits.finish(),
        score: new Int32Array(this.#start.length),
        firstMention: this.#firstMention.finish(),
      },
      mentions: { start: start.finish(), end: end.finish(), anchor: anchor.finish() },
      anchors: {
        kind: Uint8Array.from(kinds),
        score: new Int32Array(kinds.length),
        voices: new Uint8Array(kinds.length),
        uses: new Uint32Array(kinds.length),
        lastMention: new Uint32Array(kinds.length),
      },
    };
  }
}

export function scan(passages: readonly Passage[], weights: Weights): Scan {
  const scanner = new Scanner();
  for (const passage of passages) scanner.read(passage);
  const result = scanner.finish();
  const packed = packWeights(weights);
  scoreAnchors(result, passages, packed);
  scoreLines(result, passages, packed);
  return result;
}
