/** ASCII is tried first, since V8 calls out of a pattern for each test of a Unicode class. */
const WORD = /(?<![_.-])(?:[_.-]*(?:[a-z\d]|[\p{L}\p{N}]))+/gu;
const LETTERS = /^\p{L}+$/u;
/** Enough of a word to match its other endings. */
const STEM = 5;
/** Too common to show that two statements are about the same thing. */
const FILLER = new Set(
  `a an the to of in on for and or it is are was be please let s we i you this that do not don t never always must
   make sure any anything with under from no should`.split(/\s+/),
);

/** The stems that any rule about files may have. What it protects is named by its other words. */
const GENERIC = new Set("touch modif chang edit edits alter file files folde direc dir".split(" "));

export function stemsOf(text: string): string[] {
  const words = text.toLowerCase().match(WORD) ?? [];
  return words
    .filter((word) => !FILLER.has(word))
    .map((word) => (word.length > STEM && LETTERS.test(word) ? word.slice(0, STEM) : word));
}

/** Those that say what a statement is about, where it has any. */
export function particular(stems: readonly string[]): readonly string[] {
  const telling = stems.filter((stem) => !GENERIC.has(stem));
  return telling.length > 0 ? telling : stems;
}
