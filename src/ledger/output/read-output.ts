import { linesOf, type Span } from "../../span.ts";
import { collectFailures, isDoubtful } from "./failures.ts";
import { type Line, lineAt, quotable } from "./lines.ts";
import type { OutputReport, Testimony } from "./report.ts";
import { categoryOf } from "./rule.ts";
import { findHits, type Hit } from "./rules.ts";

type Verdict = NonNullable<OutputReport["verdict"]>;

const MOST_SUMMARY_LINES = 3;
const COUNTS_A_FAILURE =
  /\b[1-9]\d* (?:tests? )?(?:fail(?:ed|ing|ures?)?|error(?:s|ed)?|timed out)\b(?!:\s*\d)|\b(?:failed|failures|errors)[:=]?\s*[1-9]\d*(?! \w)/i;

function verdictOf({ rule, line }: Hit): Verdict | undefined {
  if (rule.says === "pending" || rule.says === "empty") return undefined;
  if (rule.says === "totals") return COUNTS_A_FAILURE.test(line.bare) ? "failed" : "passed";
  return rule.says === "passed" ? "passed" : "failed";
}

/** One target without tests is usual beside others that have some. */
function ranNothing(hits: readonly Hit[]): boolean {
  return (
    hits.some(({ rule }) => rule.says === "empty") &&
    hits.every(({ rule }) => rule.says === "empty" || "evenIfEmpty" in rule)
  );
}

function withoutEndedWaits(hits: readonly Hit[]): readonly Hit[] {
  if (hits.every(({ rule }) => rule.says !== "pending")) return hits;
  const latest = new Map(hits.map((hit) => [hit.id, hit]));
  return hits.filter((hit) => hit.rule.says !== "pending" || latest.get(hit.id) === hit);
}

function judge(hits: readonly Hit[], exitedWell: boolean): Verdict | undefined {
  const last = hits.at(-1);
  if (!last) return undefined;
  const sure = hits.filter((hit) => !isDoubtful(hit));
  if (sure.length === 0 || sure.some((hit) => verdictOf(hit) === "failed")) return "failed";
  if (sure.some(({ rule }) => rule.says === "pending") || ranNothing(sure)) return undefined;
  // An error before a pass was only logged. One after it may be late standard error, or the next command failing.
  return isDoubtful(last) && !exitedWell ? undefined : "passed";
}

function summarise(hits: readonly Hit[], verdict: Verdict | undefined): Line[] {
  const agreeing = hits.filter((hit) => hit.rule.says !== "failure" && verdictOf(hit) === verdict);
  const major = agreeing.filter(({ rule }) => !("minor" in rule));
  // Each failing package matters, but one passing package stands for all of its tool's.
  const distinct = new Map(major.map(({ rule, line }) => [verdict === "passed" ? rule.name : line.bare, line]));
  const lines = major.length > 0 ? [...distinct.values()] : agreeing.slice(-1).map(({ line }) => line);
  return lines.sort((first, second) => first.extent.start - second.extent.start).slice(-MOST_SUMMARY_LINES);
}

function testimonyOf(hits: readonly Hit[]): Testimony[] {
  const distinct = new Map(hits.map((hit) => [`${hit.rule.name} ${verdictOf(hit)}`, hit]));
  return [...distinct.values()].flatMap((hit) => {
    const verdict = isDoubtful(hit) ? undefined : verdictOf(hit);
    return verdict ? [{ category: categoryOf(hit.rule), verdict }] : [];
  });
}

function findFailures(output: string, hits: readonly Hit[]): Line[][] {
  const named = new Set(hits.filter((hit) => hit.rule.says === "failure" && !isDoubtful(hit)).map(({ id }) => id));
  // Beside named failures, a doubtful line counts only as a second report of one of them.
  return collectFailures(output, named.size > 0 ? hits.filter((hit) => !isDoubtful(hit) || named.has(hit.id)) : hits);
}

/**
 * Finds the verdict and the failures in a command's output, or in the `body` of it. Spans index `text`.
 * @param exitedWell Whether the exit code vouches for the whole command line.
 */
export function readOutput(
  text: string,
  body: Span = { start: 0, end: text.length },
  exitedWell = false,
): OutputReport {
  const output = text.slice(body.start, body.end);
  const hits = withoutEndedWaits(findHits(output));
  const verdict = judge(hits, exitedWell);
  const locate = (line: Line): Span => {
    const { start, end } = quotable(output, line);
    return { start: body.start + start, end: body.start + end };
  };
  return {
    verdict,
    summary: summarise(hits, verdict).map(locate),
    failures: verdict === "passed" ? [] : findFailures(output, hits).map((lines) => lines.map(locate)),
    testimony: testimonyOf(hits),
  };
}

const PASSING = /^\W{0,3}(?:pass(?:ed)?|ok|skip(?:ped)?)\b|^[✓✔√]|(?:\.\.\. ?ok|PASSED)(?: +\[.*\])?$/i;
const NAMES_FAILURE =
  /^\W{0,3}(?:FAIL(?:ED|URE)?|not ok|[Ff]ail(?:ed|ure)?[:)\]])\W+\S|^[✗✘×✕❌] *\S|\S\s* \W{0,3}(?:FAIL(?:ED)?|\*\*\*Failed)\b|^\d+\) \S|^Test .* failed\b/;
const COMPLAINS =
  /(?<!\b(?:0|no) )\b(?:error|fatal|failed|bug(?=:)|blocked|cannot|could not|denied|invalid|unknown|not found|not permitted|requires?|no such)\b(?![-_./]\w)/i;
const COUNTS = /\b\d+ (?:tests? )?(?:fail|error|pass)/i;
const SEARCHED_CHARACTERS = 16_000;
const MOST_SUSPECTS = 3;

function holds({ plain, bare }: Line, pattern: RegExp): boolean {
  return pattern.test(bare) || (plain !== bare && pattern.test(plain));
}

/** For a run that is known to have failed in words that no rule knows: the lines likeliest to say how. */
export function suspectLines(text: string, { start, end }: Span): Span[] {
  const output = text.slice(start, end);
  const ends =
    output.length > 2 * SEARCHED_CHARACTERS
      ? [0, output.length - SEARCHED_CHARACTERS].map((from) => ({ start: from, end: from + SEARCHED_CHARACTERS }))
      : [{ start: 0, end: output.length }];
  const lines = ends.flatMap((span) => linesOf(output, span)).map((line) => lineAt(output, line.start));
  const suspects = (pattern: RegExp): Line[] =>
    lines.filter((line) => holds(line, pattern) && !holds(line, PASSING) && !COUNTS.test(line.bare));
  const named = suspects(NAMES_FAILURE);
  return (named.length > 0 ? named.slice(0, MOST_SUSPECTS) : suspects(COMPLAINS).slice(0, 1))
    .map((line) => quotable(output, line))
    .map((line) => ({ start: start + line.start, end: start + line.end }));
}
