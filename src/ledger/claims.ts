import { CLAIMS, HEDGES } from "../cues.ts";

export type Topic = keyof typeof CLAIMS;

/** A line that opens with a label, as in "Assumed:", which holds for the lines under it too. */
const LABEL = /^[\s#*\d.-]{0,8}([\p{L} ]{3,40})\**:/u;
const CLAUSE_BREAK = /[.;!]\s+|,\s+(?:but|though|while)\s+|\s[-–—]\s/;
const LONGEST_LINE = 2000;

/** What a note or a summary says is done, each topic in its last words on it. A doubt or a plan withdraws the claim. */
export function claimsIn(text: string): Map<Topic, string> {
  const claims = new Map<Topic, string>();
  let isDoubted = false;
  for (const line of text.split("\n")) {
    const label = LABEL.exec(line);
    if (label) isDoubted = HEDGES.test(label[1] as string);
    if (isDoubted) continue;
    for (const clause of line.slice(label?.[0].length ?? 0, LONGEST_LINE).split(CLAUSE_BREAK)) {
      for (const topic of Object.keys(CLAIMS) as Topic[]) {
        const words = CLAIMS[topic].exec(clause);
        if (!words) continue;
        if (HEDGES.test(clause.slice(0, words.index + words[0].length))) claims.delete(topic);
        else claims.set(topic, words[0]);
      }
    }
  }
  return claims;
}
