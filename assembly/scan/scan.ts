import { CUE_VOICES } from "../generated/constants";
import { releaseScratch } from "../memory/arena";
import { openText } from "../text";
import { fillBitmaps, openBitmaps } from "./bitmaps";
import { openLines, readLines } from "./lines";
import { openMentions } from "./mentions";
import { fillOffsets, openOffsets } from "./offsets";
import { firstLine, firstMention, lineStart, mentionStart, RESULTS } from "./results";
import { passageAge, passageVoice, scoreAnchors, scoreLines } from "./score";

/** No passage will be longer than `longestBytes`, and `units` is about the length of them all. */
export function beginScan(passages: u32, longestBytes: u32, units: u32): void {
  releaseScratch();
  openBitmaps(longestBytes);
  openOffsets(longestBytes);
  firstLine.open(passages);
  passageVoice.open(passages);
  passageAge.open(passages);
  openLines(units);
  openMentions(units);
}

/** Reads the passage in the text buffer, which is `bytes` long there and `units` long in the host. */
export function scanPassage(bytes: u32, units: u32, voice: u32, age: u32): void {
  firstLine.push(lineStart.length);
  passageVoice.push(<u8>voice);
  passageAge.push(age);
  openText(bytes);
  fillBitmaps();
  fillOffsets(units);
  readLines(((CUE_VOICES >> voice) & 1) != 0);
}

/** Scores all that was read. Returns the address of the results, which last until the next call. */
export function finishScan(): usize {
  firstLine.push(lineStart.length);
  firstMention.push(mentionStart.length);
  scoreAnchors();
  scoreLines();
  return RESULTS;
}
