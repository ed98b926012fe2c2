import type { Passage, Scan } from "../engine.ts";
import { HINTS } from "../vocabulary.ts";
import { WeightSlot } from "../weights.ts";

function at(column: ArrayLike<number>, index: number): number {
  return column[index] as number;
}

function saturate(value: number): number {
  return Math.max(-0x80000000, Math.min(0x7fffffff, value));
}

function fade(weight: number, age: number, weights: Int32Array): number {
  const halfLife = at(weights, WeightSlot.halfLife);
  return Math.trunc((weight * halfLife) / (halfLife + (age >>> 0)));
}

/** Fills in who used each anchor, how often and how lately, and the score that follows. */
export function scoreAnchors(scan: Scan, passages: readonly Passage[], weights: Int32Array): void {
  const { firstLine, lines, mentions, anchors } = scan;
  const heat = new Float64Array(anchors.kind.length);
  passages.forEach(({ voice, age }, passage) => {
    const warmth = fade(at(weights, WeightSlot.mention + voice), age, weights);
    const first = at(lines.firstMention, at(firstLine, passage));
    const end = at(lines.firstMention, at(firstLine, passage + 1));
    for (let mention = first; mention < end; mention++) {
      const anchor = at(mentions.anchor, mention);
      if (at(anchors.uses, anchor) === 0 || at(anchors.lastMention, anchor) < first) {
        heat[anchor] = at(heat, anchor) + warmth;
        anchors.uses[anchor] = at(anchors.uses, anchor) + 1;
        anchors.voices[anchor] = at(anchors.voices, anchor) | (1 << voice);
      }
      anchors.lastMention[anchor] = mention;
    }
  });
  anchors.kind.forEach((kind, anchor) => {
    anchors.score[anchor] = saturate((at(heat, anchor) * at(weights, WeightSlot.anchor + kind)) / 100);
  });
}

function traitScore(traits: number, weights: Int32Array): number {
  let score = 0;
  for (let rest = traits; rest !== 0; rest &= rest - 1) {
    score += at(weights, WeightSlot.trait + 31 - Math.clz32(rest & -rest));
  }
  return score;
}

/** An anchor counts once in a line, however often the line repeats it. */
export function scoreLines(scan: Scan, passages: readonly Passage[], weights: Int32Array): void {
  const { firstLine, lines, mentions, anchors } = scan;
  const countedIn = new Int32Array(anchors.kind.length).fill(-1);
  const anchorCap = at(weights, WeightSlot.anchorCap);
  const lineAnchorCap = at(weights, WeightSlot.lineAnchorCap);
  passages.forEach(({ voice, age }, passage) => {
    const base = at(weights, WeightSlot.voice + voice) + fade(at(weights, WeightSlot.recency), age, weights);
    for (let line = at(firstLine, passage); line < at(firstLine, passage + 1); line++) {
      let anchored = 0;
      for (let mention = at(lines.firstMention, line); mention < at(lines.firstMention, line + 1); mention++) {
        const anchor = at(mentions.anchor, mention);
        if (countedIn[anchor] !== line) anchored += Math.min(anchorCap, at(anchors.score, anchor));
        countedIn[anchor] = line;
      }
      const traits = traitScore(at(lines.traits, line) & ~HINTS, weights);
      lines.score[line] = saturate(base + traits + Math.min(lineAnchorCap, anchored));
    }
  });
}
