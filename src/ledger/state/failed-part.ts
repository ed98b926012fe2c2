import { matchesOf } from "../../matches.ts";
import { type LedgerEvent, textOf } from "../event.ts";
import { TASK_WORDS } from "../shell/checks.ts";
import { baseName, contains, relativeTo } from "../shell/paths.ts";
import type { Action } from "../tools/action.ts";
import { covers, type Run } from "./covers.ts";
import { type Findings, suspectedChecks } from "./verdict.ts";

const COUNTS_FILES = /\b(?:files|suites)\b/i;
const STOPS_EARLY = /^(?:-[qsv]*x[qsv]*$|--(?:exitfirst|maxfail|bail|fail-?fast|stepwise))/;
const COUNTS_ERRORS = /\b[1-9]\d* errors?\b/;
/** A flag, a path, a word with which a runner is told to run all, or a variable that names no tests. */
const SELECTS_NOTHING = /^-|\/|::|\.\w{1,4}$|^(?:run|discover|all)$|^(?!\w*(?:ARGS|TESTS?|FILTER|RUN)=)\w+=/;
const MOST_PATHS = 64;
const FAILURE_COUNT = /\b(\d{1,9}) (?:failed|failing|failures?|errors?)\b/g;

function failuresCountedIn(lines: readonly string[]): number {
  return matchesOf(FAILURE_COUNT, lines.join("\n")).reduce((sum, [, count]) => sum + Number(count), 0);
}

function mentions(lines: readonly LedgerEvent[], words: string): boolean {
  return lines.some((line) => textOf(line).includes(words));
}

/** Of these files and folders, those that failed. Nothing, unless each failure that was counted names its own. */
function failedAmong(
  paths: readonly string[],
  { effect, scope }: Run,
  { failures, summary }: Findings,
): string[] | undefined {
  if (paths.length === 0 || effect.words.some((word) => STOPS_EARLY.test(word))) return undefined;
  const totals = summary.map(textOf);
  const failedTests = failuresCountedIn(totals.filter((line) => !COUNTS_FILES.test(line)));
  const failedFiles = failuresCountedIn(totals.filter((line) => COUNTS_FILES.test(line)));
  const spelled = (path: string): string => (scope.length > 1 ? baseName(path) : relativeTo(scope[0], path));
  const nameOf = (path: string): string => spelled(path) + (baseName(path).includes(".") ? "" : "/");
  const named = failures.map((lines) => paths.filter((path) => mentions(lines, nameOf(path))));
  const failed = [...new Set(named.flat())];
  const isAllListed = failedTests > 0 && failedTests <= failures.length && failedFiles <= failed.length;
  return isAllListed && named.every(({ length }) => length > 0) ? failed : undefined;
}

/** The words that a later run of one test command adds to it. Whatever they are to the runner, they are likely to select. */
function addedNames(later: Run, { key, effect }: Run): string[] {
  if (later.key[0] !== key[0] || effect.category !== "test") return [];
  return later.key
    .filter((word, at) => !key.includes(word) && later.key[at - 1]?.[0] !== "-")
    .filter((word) => !SELECTS_NOTHING.test(word) && (TASK_WORDS.get(word) ?? "test") === "test");
}

/** Whether later runs have taken in all that failed in this one. */
export function hasRunAgain(run: Run, findings: Findings, since: readonly Run[]): boolean {
  const reaching = since.filter((later) =>
    addedNames(later, run).every((name) => findings.failures.every((lines) => mentions(lines, name))),
  );
  if (reaching.some((later) => covers(later, run))) return true;
  // An error may have kept the whole suite from running.
  if (run.scope.length === 1 && findings.summary.some((line) => COUNTS_ERRORS.test(textOf(line)))) return false;
  const isPart = (path: string): boolean => run.scope.some((whole) => whole !== path && contains(whole, path));
  const parts = run.scope.length > 1 ? run.scope : reaching.flatMap(({ scope }) => scope).filter(isPart);
  const scope = failedAmong(parts.slice(0, MOST_PATHS), run, findings);
  return scope !== undefined && reaching.some((later) => covers(later, { ...run, scope }));
}

/** How many of a line's checks ran. Those that `&&` put after a failure did not. */
export function checksThatRan(action: Action, findings: Findings): number {
  const { checks, outcome } = action;
  if (checks.length === 1 || outcome !== "failed" || findings.verdict !== "failed") return checks.length;
  const suspects = suspectedChecks(action, findings);
  const failed = checks.findLastIndex(({ category }) => suspects.includes(category));
  const stops = !checks[failed]?.piped && checks.slice(failed + 1).every(({ joiner }) => joiner === "&&");
  return stops ? failed + 1 : checks.length;
}
