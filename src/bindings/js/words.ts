/** Shorter words are grammar, unless they are figures. */
const SHORTEST_WORD = 4;
/** Enough of a word to match its other endings. */
const STEM = 4;
/** Words are known by so few bits that a typed array can be their table. A collision only makes one look familiar. */
export const WORD_SLOTS: number = 1 << 16;

function isDigit(code: number): boolean {
  return code >= 0x30 && code <= 0x39;
}

function isLetter(code: number): boolean {
  if (code < 0x80) return (code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a;
  return code >= 0xc0 && !(code >= 0x2000 && code < 0x3040) && code < 0xd800;
}

/** Thai, kana and Han run whole clauses together, so each pair of their characters counts as a word. */
function isUnspaced(code: number): boolean {
  return (code >= 0x0e00 && code < 0x0e80) || (code >= 0x3040 && code < 0xa000);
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
  for (let at = start; at <= end; at++) {
    const code = at < end ? text.charCodeAt(at) : 0;
    if (code >= 0x0e00 && isUnspaced(code)) {
      const next = text.charCodeAt(at + 1);
      if (isUnspaced(next)) words.push(mix(mix(0, code), next) >>> 16);
    } else if (isLetter(code) || isDigit(code) || code === 0x5f) {
      isName ||= code < 0x61 && (length > 0 || isDigit(code));
      if (length++ < STEM || isName) hash = mix(hash, code | 0x20);
      continue;
    }
    if (length >= SHORTEST_WORD || isName) words.push(hash >>> 16);
    hash = 0;
    length = 0;
    isName = false;
  }
  return words;
}
