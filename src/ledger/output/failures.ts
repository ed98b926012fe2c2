import { type Line, linesAfter, linesBefore } from "./lines.ts";
import type { FailureRule } from "./rule.ts";
import type { Hit } from "./rules.ts";

const MOST_FAILURES = 20;
const MOST_DETAILS = 3;
/** A failure may be listed first and explained later, but not without end. */
const MOST_MENTIONS = 4;
const LINES_BELOW = 120;
const LINES_ABOVE = 40;
/** The line under a message in the style of rustc. The message says more, so it leads. */
const BARE_PLACE = /^--> /;

interface Failure {
  readonly id: string;
  /** The line by which each rule reported it. */
  readonly reports: Map<FailureRule, string>;
  mentions: number;
  title: Line;
  details: Line[];
}

export function isDoubtful({ rule }: Hit): boolean {
  return rule.says === "failure" && rule.doubtful === true;
}

function pick(lines: readonly Line[], patterns: readonly RegExp[]): Line[] {
  const picked = new Set(patterns.flatMap((pattern) => lines.find((line) => pattern.test(line.bare)) ?? []));
  return [...picked].slice(0, MOST_DETAILS).sort((first, second) => first.extent.start - second.extent.start);
}

function headingOf(output: string, line: Line, pattern: RegExp): Line[] {
  const found = linesBefore(output, line, 0, LINES_ABOVE).find(({ bare }) => bare === "" || pattern.test(bare));
  return found?.bare ? [found] : [];
}

function detailsOf(output: string, rule: FailureRule, line: Line, previous?: Hit, next?: Hit): Line[] {
  const heading = rule.heading ? headingOf(output, line, rule.heading) : [];
  if (!rule.details) return heading;
  const below = pick(linesAfter(output, line, next?.line.extent.start ?? output.length, LINES_BELOW), rule.details);
  if (!rule.detailsMayPrecede) return [...heading, ...below].slice(0, MOST_DETAILS);
  // Where details are streamed, those that follow without a break are this failure's; later ones are the next test's.
  if (below.length > 0 && pick(linesAfter(output, line, output.length, 1), rule.details).length > 0) return below;
  return pick(linesBefore(output, line, previous?.line.extent.end ?? 0, LINES_ABOVE), rule.details);
}

/** The distinct failures among the hits: for each, the line that names it and then its details. */
export function collectFailures(output: string, hits: readonly Hit[]): Line[][] {
  const failures: Failure[] = [];
  hits.forEach(({ rule, line, id }, at) => {
    if (rule.says !== "failure") return;
    // Two tests may share a short name. Then one rule reports both, by different lines.
    const known = failures.find((other) => other.id === id && (other.reports.get(rule) ?? line.bare) === line.bare);
    if (known ? known.mentions === MOST_MENTIONS : failures.length === MOST_FAILURES) return;
    const details = detailsOf(output, rule, line, hits[at - 1], hits[at + 1]);
    if (!known) {
      failures.push({ id, reports: new Map([[rule, line.bare]]), mentions: 1, title: line, details });
      return;
    }
    known.mentions++;
    known.reports.set(rule, line.bare);
    if (wording(line) > wording(known.title)) known.title = line;
    if (details.length > known.details.length) known.details = details;
  });
  return failures.map(({ title, details }) =>
    BARE_PLACE.test(title.bare) ? [...details, title] : [title, ...details],
  );
}

/** How much a line says, leaving rules of underscores and other decoration aside. */
function wording(line: Line): number {
  return line.bare.replace(/[^\p{L}]/gu, "").length;
}
