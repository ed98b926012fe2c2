import { type Echoes, SHARES, Use, WORD_SLOTS, type Wording } from "../engine.ts";
import { hashWords } from "./words.ts";

export function findEchoes(wordings: readonly Wording[]): Echoes {
  const messages = new Uint32Array(WORD_SLOTS);
  const firstSaid = new Uint32Array(WORD_SLOTS);
  const lastSaid = new Uint32Array(WORD_SLOTS);
  const isAtHand = new Uint8Array(WORD_SLOTS);
  const words: number[] = [];
  const firstWord = [0];
  const places: number[] = [];
  for (const { text, spans, place, use } of wordings) {
    for (const { start, end } of spans) {
      for (const word of hashWords(text, start, end)) {
        words.push(word);
        if (use === Use.atHand) isAtHand[word] = 1;
        if (use !== Use.said || lastSaid[word] === place) continue;
        messages[word] = (messages[word] as number) + 1;
        firstSaid[word] ||= place;
        lastSaid[word] = place;
      }
      firstWord.push(words.length);
      places.push(place);
    }
  }

  const column = (): Uint8Array => new Uint8Array(places.length);
  const shares = { later: column(), first: column(), atHand: column() };
  places.forEach((place, row) => {
    let all = 1;
    let later = 0;
    let first = 0;
    let atHand = 0;
    for (let at = firstWord[row] as number; at < (firstWord[row + 1] as number); at++) {
      const word = words[at] as number;
      // Square roots are exact in every runtime, where a logarithm may differ in the last bit.
      const rarity = 1 / Math.sqrt(messages[word] || 1);
      all += rarity;
      if ((lastSaid[word] as number) > place) later += rarity;
      if (firstSaid[word] === place) first += rarity;
      if (isAtHand[word]) atHand += rarity;
    }
    shares.later[row] = (later / all) * SHARES;
    shares.first[row] = (first / all) * SHARES;
    shares.atHand[row] = (atHand / all) * SHARES;
  });
  return { words: Uint16Array.from(words), firstWord: Uint32Array.from(firstWord), ...shares };
}
