import { LETTER, WORD } from "../alphabet.ts";
import { CUE_TRAITS, foldAscii, Role } from "../vocabulary.ts";
import { classAt, skip } from "./characters.ts";
import { hintsOf } from "./hints.ts";
import { meaningOf } from "./lexicon.ts";

/** The end of a run of letters, with the rest of a contraction such as "don't". */
function spokenEnd(line: string, start: number): number {
  const end = skip(line, start, LETTER);
  const next = line.charAt(end);
  return (next === "'" || next === "’") && classAt(line, end + 1) & LETTER ? skip(line, end + 1, LETTER) : end;
}

/** False for the start of a longer name, as in `error_code` or `error.ts`. */
function standsAlone(line: string, end: number): boolean {
  const next = line.charAt(end);
  return !(classAt(line, next === "." || next === ":" ? end + 1 : end) & WORD);
}

function cuesOf(folded: string): number {
  let cues = 0;
  for (let start = 0; start < folded.length; start++) {
    if (!(classAt(folded, start) & WORD)) continue;
    const end = spokenEnd(folded, start);
    if (end > start && standsAlone(folded, end)) {
      const meaning = meaningOf(folded.slice(start, end));
      cues |= meaning;
      if (meaning & Role.opensPhrase && folded.charAt(end) === " ") {
        cues |= meaningOf(folded.slice(start, skip(folded, end + 1, LETTER)));
      }
    }
    start = skip(folded, end, WORD);
  }
  return cues & CUE_TRAITS;
}

const NON_ASCII = /[\u0080-\uffff]/;

/** A line's cues and hints. */
export function wordingOf(line: string): number {
  const folded = NON_ASCII.test(line) ? foldAscii(line) : line.toLowerCase();
  return cuesOf(folded) | hintsOf(folded);
}
