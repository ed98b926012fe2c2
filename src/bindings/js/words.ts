/** Shorter words are grammar, unless they are figures. */
export const SHORTEST_WORD = 4;
/** Enough of a word to match its other endings. */
export const STEM = 4;

const LOWER_A = 0x61;
const LOWER_Z = 0x7a;

function isDigit(code: number): boolean {
  return code >= 0x30 && code <= 0x39;
}

/** Thai, kana and Han run whole clauses together, so each pair of their characters counts as a word. */
function isUnspaced(code: number): boolean {
  return (code >= 0x0e00 && code < 0x0e80) || (code >= 0x3040 && code < 0xa000);
}

/** Of the characters that aren't small ASCII letters, those that belong to a word. */
function isInWord(code: number): boolean {
  if (code < 0x80) return (code >= 0x41 && code <= 0x5a) || isDigit(code) || code === 0x5f;
  return code >= 0xc0 && !(code >= 0x2000 && code < 0x3040) && code < 0xd800 && !isUnspaced(code);
}

function mix(hash: number, code: number): number {
  return Math.imul(hash ^ code, 0x9e3779b1);
}

/** A slot for each word of a text. Splitting it into strings would cost a tenth of a whole compaction. */
export function hashWords(text: string, start = 0, end: number = text.length): number[] {
  const words: number[] = [];
  let hash = 0;
  let length = 0;
  let isName = false;
  for (let at = start; at < end; at++) {
    const code = text.charCodeAt(at);
    if (code >= LOWER_A && code <= LOWER_Z) {
      if (length++ < STEM || isName) hash = mix(hash, code);
    } else if (code !== 0x20 && isInWord(code)) {
      isName ||= code < LOWER_A && (length > 0 || isDigit(code));
      if (length++ < STEM || isName) hash = mix(hash, code | 0x20);
    } else {
      if (isUnspaced(code) && at + 1 < end && isUnspaced(text.charCodeAt(at + 1)))
        words.push(mix(mix(0, code), text.charCodeAt(at + 1)) >>> 16);
      if (length >= SHORTEST_WORD || isName) words.push(hash >>> 16);
      hash = 0;
      length = 0;
      isName = false;
    }
  }
  if (length >= SHORTEST_WORD || isName) words.push(hash >>> 16);
  return words;
}
