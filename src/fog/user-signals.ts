import type { Utterance } from "../ledger/voice/utterances.ts";
import type { Sighting } from "./counts.ts";

/** A correction opens a message. Further on, the same words describe the task. */
const OPENING_LENGTH = 300;
const CORRECTION = new RegExp(
  [
    /^(?:no|nope|wait|stop|wrong|undo|revert)\b(?! (?:problem|worries|need|rush|for|until|the server)\b)/,
    /\b(?:i|we) (?:already |just )?(?:said|told you|asked (?:you|for)|agreed)\b/,
    /\byou (?:forgot|missed|ignored|broke|already|didn't|did not|shouldn't have|were supposed)\b/,
    /\b(?:that|this|it)(?:'s| is| was) (?:not (?:what|right|correct|it)|wrong|incorrect)\b/,
    /\b(?:why (?:did|are|would) you|not what i|still (?:not|doesn't|does not|fails|failing|broken|wrong))\b/,
    /^(?:nein|non|нет)[,.!]|\b(?:te dije|ya te|je t'ai dit|eu disse|ich sagte|habe gesagt)\b/,
    /違う|違います|ちがう|じゃなくて|ではなく|言った|不对|不是这|我说过|错了|아니[요야,]|말했/,
  ]
    .map(({ source }) => source)
    .join("|"),
);

/** Scripts without spaces are taken two characters at a time. */
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]{1,2}|[\p{L}\p{N}_']+/gu;
const SENTENCE_END = /[.!?](?=\s|$)|[\n。！？]/;
/** Shorter sentences, such as "go on" and "commit this", recur without anything having been forgotten. */
const FEWEST_PAIRS = 3;
const REPEATED_SHARE = 0.75;

function wordPairs(sentence: string): string[] {
  const words = sentence.match(WORD) ?? [];
  return words.slice(1).map((word, at) => `${words[at]} ${word}`);
}

function typedMessages(utterances: readonly Utterance[]): Map<number, Utterance[]> {
  const messages = new Map<number, Utterance[]>();
  for (const utterance of utterances) {
    if (utterance.form !== "typed" && utterance.form !== "correction") continue;
    const same = messages.get(utterance.origin.messageIndex) ?? [];
    same.push(utterance);
    messages.set(utterance.origin.messageIndex, same);
  }
  return messages;
}

/** What the user's own words show. Pastes, templates and the harness's notices are not theirs. */
export function userSightings(utterances: readonly Utterance[]): Sighting[] {
  const sightings: Sighting[] = [];
  const said = new Set<string>();
  for (const [message, typed] of typedMessages(utterances)) {
    const text = typed.map(({ origin, start, end }) => origin.text.slice(start, end)).join("\n");
    const plain = text.trim().toLowerCase().replaceAll("’", "'");
    const sentences = plain.split(SENTENCE_END).map(wordPairs);
    const repeats = sentences.some(
      (pairs) =>
        pairs.length >= FEWEST_PAIRS && pairs.filter((pair) => said.has(pair)).length >= pairs.length * REPEATED_SHARE,
    );
    for (const pairs of sentences) for (const pair of pairs) said.add(pair);

    // The opening request answers nothing, and a packet's quotes were counted when they were typed.
    if (typed.every(({ origin, carried }) => origin.step === 0 || carried)) continue;
    sightings.push({ name: "userMessages", message });
    if (typed.some(({ form }) => form === "correction") || CORRECTION.test(plain.slice(0, OPENING_LENGTH)))
      sightings.push({ name: "corrections", message });
    if (repeats) sightings.push({ name: "repeatedInstructions", message });
  }
  return sightings;
}
