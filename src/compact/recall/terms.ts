/** Something to look for. */
export interface Term {
  readonly pattern: RegExp;
  readonly weight: number;
  /** The length of the word as typed, where the pattern is only its stem. */
  readonly length: number;
  /** Whether a match counts for less, or for nothing, inside a longer word. */
  readonly insideWords: "counts" | "less" | "nothing";
}

/** Where a term occurs. */
export interface Match {
  readonly term: Term;
  readonly start: number;
  readonly end: number;
  /** 1 for the word itself, less for a part or another form of it. */
  readonly quality: number;
}

const QUERY_CHARACTERS = 500;
const MOST_TERMS = 32;
const PHRASE_WEIGHT = 2;
const IDENTIFIER_WEIGHT = 1.5;
const PARTIAL_QUALITY = 0.4;

/** Scripts without spaces between words, and Korean, whose particles attach to them. */
const UNSPACED = String.raw`\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const WORD_CHARACTER = String.raw`(?![${UNSPACED}])[\p{L}\p{N}\p{M}]`;

/** Compiled at first use, since Unicode classes take milliseconds and most imports never search. */
function lazily(source: string, flags: string): () => RegExp {
  let pattern: RegExp | undefined;
  return () => (pattern ??= new RegExp(source, flags));
}

const unspacedRun = lazily(String.raw`(?:(?=[\p{L}\p{M}])[${UNSPACED}])+`, "gu");
const wholeWord = lazily(`(?:${WORD_CHARACTER})+`, "gu");
const joinedWords = lazily(`(?:${WORD_CHARACTER})+(?:[-_./:@]+(?:${WORD_CHARACTER})+)+`, "gu");
const wordCharacter = lazily(WORD_CHARACTER, "u");

function termFor(text: string, weight: number, insideWords: Term["insideWords"], length = text.length): Term {
  const source = text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/\s+/g, "\\s+");
  return { pattern: new RegExp(source, "giu"), weight, insideWords, length };
}

function wordTerm(word: string): Term {
  if (/\p{Ll}\p{Lu}|\p{L}\d|\d\p{L}/u.test(word)) return termFor(word, IDENTIFIER_WEIGHT, "less");
  const stem = /^([a-z]{4,}?)(?:ing|ed|es|s|e)$/i.exec(word)?.[1] ?? word;
  return termFor(stem, 1, word.length <= 3 ? "nothing" : "less", word.length);
}

function pairsOf(run: string): string[] {
  const characters = [...run];
  return characters.length === 1 ? characters : characters.slice(1).map((second, at) => characters[at] + second);
}

/** The query as a phrase, its quoted phrases, its identifiers and paths, and its words. */
export function termsOf(input: string): Term[] {
  const query = input.slice(0, QUERY_CHARACTERS).trim();
  const terms = new Map<string, Term>();
  const add = (text: string, make: (text: string) => Term): void => {
    if (text.trim() !== "" && !terms.has(text.toLowerCase())) terms.set(text.toLowerCase(), make(text));
  };
  const phrase = (text: string): Term => termFor(text, PHRASE_WEIGHT, "less");

  const words = query.match(wholeWord()) ?? [];
  const unquoted = query.replace(/^"([^"]*)"$/, "$1");
  if (unquoted !== words[0]) add(unquoted, phrase);
  for (const [, quoted = ""] of query.matchAll(/"([^"]+)"/g)) add(quoted, phrase);
  for (const joined of query.match(joinedWords()) ?? [])
    add(joined, (text) => termFor(text, IDENTIFIER_WEIGHT, "less"));
  for (const word of words) add(word, wordTerm);
  for (const pair of (query.match(unspacedRun()) ?? []).flatMap(pairsOf))
    add(pair, (text) => termFor(text, 1, "counts"));
  return [...terms.values()].slice(0, MOST_TERMS);
}

/** Whether a word begins or ends at this offset. The humps of `camelCase` count as edges. */
function isEdge(text: string, offset: number): boolean {
  const [before = "", after = ""] = [text[offset - 1], text[offset]];
  if (!wordCharacter().test(before) || !wordCharacter().test(after)) return true;
  return before !== before.toUpperCase() && after !== after.toLowerCase();
}

function qualityOf(text: string, term: Term, start: number, end: number): number {
  if (term.insideWords === "counts") return 1;
  const opensWord = isEdge(text, start);
  if (opensWord && (isEdge(text, end) || isEdge(text, start + term.length))) return 1;
  if (term.insideWords === "nothing") return 0;
  return opensWord ? 2 * PARTIAL_QUALITY : PARTIAL_QUALITY;
}

/** Every occurrence of every term, in the order of the text. */
export function matchesIn(text: string, terms: readonly Term[]): Match[] {
  const matches: Match[] = [];
  for (const term of terms) {
    for (let found = term.pattern.exec(text); found; found = term.pattern.exec(text)) {
      const [start, end] = [found.index, term.pattern.lastIndex];
      const quality = qualityOf(text, term, start, end);
      if (quality > 0) matches.push({ term, start, end, quality });
    }
  }
  return matches.sort((first, second) => first.start - second.start);
}
