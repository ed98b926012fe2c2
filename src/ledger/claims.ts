import { CLAIMS, DENIALS, HEDGES, PAST_SECTION, SOME_TESTS } from "../cues.ts";

export type Topic = keyof typeof CLAIMS;

/** A line that opens with a label, as in "Assumed:", which holds for the lines under it too. */
const LABEL = /^[\s#*\d.-]{0,8}([\p{L} ]{3,40})(?:\**:|(?<=^#.*)$)/u;
const SECTION = /^(?:#|\d+\. )/;
const CLAUSE_BREAK = /[.;!]\s+|,\s+(?:but|though|while)\s+|\s[-–—]\s/;
/** Code, and what someone else said. */
const QUOTED = /`[^`]*`|"[^"]*"|“[^”]*”/g;
const LONGEST_LINE = 2000;

/** The clauses that speak of now, without code or quotes. A summary tells the story first, and may think aloud. */
function* clausesOf(text: string): Generator<{ clause: string; isDoubted: boolean }> {
  let [isPast, isDoubted, isCode] = [false, false, false];
  for (const whole of text.slice(text.lastIndexOf("\nSummary:\n") + 1).split("\n")) {
    const line = whole.slice(0, LONGEST_LINE).trimEnd();
    if (/^\s*```/.test(line)) isCode = !isCode;
    if (isCode) continue;
    const [opening = "", label] = LABEL.exec(line) ?? [];
    if (label !== undefined) isDoubted = HEDGES.test(label);
    if (label !== undefined && SECTION.test(line)) isPast = PAST_SECTION.test(label);
    // In "Tests: all passing" the label is the subject.
    const words = (/^(?:tests?|build|lint)$/i.test(label ?? "") ? line : line.slice(opening.length)).replace(
      QUOTED,
      "_",
    );
    for (const clause of isPast ? [] : words.split(CLAUSE_BREAK)) yield { clause, isDoubted };
  }
}

/**
 * What a note or a summary says is done, in its own words. Whoever also tells of a failure, or of work that is not
 * yet committed or pushed, knows of it and needs no correcting.
 */
export function claimsIn(text: string): Map<Topic, string> {
  const claims = new Map<Topic, string>();
  const admitted = new Set<Topic>();
  for (const { clause, isDoubted } of clausesOf(text)) {
    for (const topic of Object.keys(CLAIMS) as Topic[]) {
      const words = CLAIMS[topic].exec(clause);
      // "No failing tests" is a claim in the words of a denial.
      const deniesFailure = /^\W*no /i.test(words?.[0] ?? "");
      if (!deniesFailure && DENIALS[topic].test(clause)) admitted.add(topic);
      if (!words || isDoubted) continue;
      const lead = clause.slice(0, words.index + words[0].length);
      const isQualified =
        /\b(?:except|apart from|but|locally only|before|earlier|prior to)\b|\?/.test(clause) ||
        (topic === "test" && SOME_TESTS.test(lead));
      if ((HEDGES.test(lead) && !deniesFailure) || isQualified) claims.delete(topic);
      else claims.set(topic, words[0].trim());
    }
  }
  return new Map([...claims].filter(([topic]) => !admitted.has(topic)));
}
