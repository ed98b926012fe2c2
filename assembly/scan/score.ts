import { HINTS, WeightSlot } from "../generated/constants";
import { Column, COLUMN_BYTES } from "../memory/column";
import {
  anchorKind,
  anchorScore,
  anchorUses,
  anchorVoices,
  firstLine,
  firstMention,
  lastMention,
  lineScore,
  lineTraits,
  mentionAnchor,
} from "./results";

// Weights and scores are integers. Fading is done in f64, which rounds as JavaScript does, and scores saturate.

/** The host writes the policy's weights here, as i32 in the order of `WeightSlot`. */
export const WEIGHTS = memory.data(WeightSlot.count * 4, 16);

export const passageVoice = changetype<Column<u8>>(memory.data(COLUMN_BYTES));
export const passageAge = changetype<Column<u32>>(memory.data(COLUMN_BYTES));

const heat = changetype<Column<f64>>(memory.data(COLUMN_BYTES));
/** For each anchor, one more than the last line that counted it. */
const countedIn = changetype<Column<u32>>(memory.data(COLUMN_BYTES));


@inline
function weight(slot: u32): i32 {
  return load<i32>(WEIGHTS + slot * 4);
}

function fade(slot: u32, passage: u32): f64 {
  const halfLife = <f64>weight(WeightSlot.halfLife);
  return trunc((<f64>weight(slot) * halfLife) / (halfLife + <f64>passageAge[passage]));
}

/** Works out who used each anchor, how often and how lately, and the score that follows. */
export function scoreAnchors(): void {
  const count = anchorKind.length;
  heat.openZeroed(count);
  anchorScore.openZeroed(count);
  anchorUses.openZeroed(count);
  anchorVoices.openZeroed(count);
  lastMention.openZeroed(count);
  for (let passage: u32 = 0; passage < passageVoice.length; passage++) {
    const voice = passageVoice[passage];
    const warmth = fade(WeightSlot.mention + voice, passage);
    const first = firstMention[firstLine[passage]];
    for (let mention = first, end = firstMention[firstLine[passage + 1]]; mention < end; mention++) {
      const anchor = mentionAnchor[mention];
      if (anchorUses[anchor] == 0 || lastMention[anchor] < first) {
        heat[anchor] += warmth;
        anchorUses[anchor] += 1;
        anchorVoices[anchor] |= 1 << voice;
      }
      lastMention[anchor] = mention;
    }
  }
  for (let anchor: u32 = 0; anchor < count; anchor++) {
    anchorScore[anchor] = <i32>((heat[anchor] * <f64>weight(WeightSlot.anchor + anchorKind[anchor])) / 100);
  }
}


@inline
function traitScore(traits: u32): i64 {
  let score: i64 = 0;
  for (; traits; traits &= traits - 1) score += weight(WeightSlot.trait + ctz(traits));
  return score;
}

/** An anchor counts once in a line, however often the line repeats it. */
@inline
function anchoredScore(line: u32): i64 {
  let score: i64 = 0;
  for (let mention = firstMention[line], end = firstMention[line + 1]; mention < end; mention++) {
    const anchor = mentionAnchor[mention];
    if (countedIn[anchor] != line + 1) score += min(weight(WeightSlot.anchorCap), anchorScore[anchor]);
    countedIn[anchor] = line + 1;
  }
  return min<i64>(weight(WeightSlot.lineAnchorCap), score);
}

export function scoreLines(): void {
  countedIn.openZeroed(anchorKind.length);
  lineScore.openZeroed(lineTraits.length);
  for (let passage: u32 = 0; passage < passageVoice.length; passage++) {
    const base = <i64>fade(WeightSlot.recency, passage) + weight(WeightSlot.voice + passageVoice[passage]);
    for (let line = firstLine[passage], end = firstLine[passage + 1]; line < end; line++) {
      const score = base + traitScore(lineTraits[line] & ~HINTS) + anchoredScore(line);
      lineScore[line] = <i32>max<i64>(i32.MIN_VALUE, min<i64>(i32.MAX_VALUE, score));
    }
  }
}
