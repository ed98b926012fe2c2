import { matchesOf } from "../../matches.ts";
import { type LedgerEvent, textOf } from "../event.ts";
import { baseName, contains } from "../shell/paths.ts";
import type { Action } from "../tools/action.ts";
import { covers, type Run } from "./covers.ts";
import { type Findings, suspectedChecks } from "./verdict.ts";

const COUNTS_FILES = /\b(?:files|suites)\b/i;
const STOPS_EARLY = /^(?:-[qsv]*x[qsv]*$|--(?:exitfirst|maxfail|bail|fail-?fast|stepwise))/;
/** Neither a flag nor a path, nor a word with which a runner is told to run all. */
const BARE_NAME = /^(?!-|(?:run|discover|all)$)(?!.*(?:\/|::|\.\w{1,4}$))./;
const MOST_PATHS = 64;
const FAILURE_COUNT = /\b(\d{1,9}) (?:failed|failing|failures?|errors?)\b/g;

function failuresCountedIn(lines: readonly string[]): number {
  return matchesOf(FAILURE_COUNT, lines.join("\n")).reduce((sum, [, count]) => sum + Number(count), 0);
}

function mentions(lines: readonly LedgerEvent[], words: string): boolean {
  return lines.some((line) => textOf(line).includes(words));
}

/** Of these files and folders, those that failed. Nothing, unless each failure that was counted names its own. */
function failedAmong(paths: readonly string[], { effect }: Run, { failures, summary }: Findings): string[] | undefined {
  if (paths.length === 0 || effect.words.some((word) => STOPS_EARLY.test(word))) return undefined;
  const totals = summary.map(textOf);
  const failedTests = failuresCountedIn(totals.filter((line) => !COUNTS_FILES.test(line)));
  const failedFiles = failuresCountedIn(totals.filter((line) => COUNTS_FILES.test(line)));
  const nameOf = (path: string): string => baseName(path) + (baseName(path).includes(".") ? "" : "/");
  const named = failures.map((lines) => paths.filter((path) => mentions(lines, nameOf(path))));
  const failed = [...new Set(named.flat())];
  const isAllListed = failedTests > 0 && failedTests <= failures.length && failedFiles <= failed.length;
  return isAllListed && named.every(({ length }) => length > 0) ? failed : undefined;
}

/** The words that a later run of one test command adds to it. Whatever they are to the runner, they are likely to select. */
function addedNames(later: Run, { key, effect }: Run): string[] {
  if (later.key[0] !== key[0] || effect.category !== "test") return [];
  return later.key.filter((word, at) => BARE_NAME.test(word) && !key.includes(word) && later.key[at - 1]?.[0] !== "-");
}

/** Whether later runs have taken in all that failed in this one. */
export function hasRunAgain(run: Run, findings: Findings, since: readonly Run[]): boolean {
  const reaching = since.filter((later) =>
    addedNames(later, run).every((name) => findings.failures.every((lines) => mentions(lines, name))),
  );
  if (reaching.some((later) => covers(later, run))) return true;
  const isPart = (path: string): boolean => run.scope.some((whole) => whole !== path && contains(whole, path));
  const parts = run.scope.length > 1 ? run.scope : reaching.flatMap(({ scope }) => scope).filter(isPart);
  const scope = failedAmong(parts.slice(0, MOST_PATHS), run, findings);
  return scope !== undefined && reaching.some((later) => covers(later, { ...run, scope }));
}

/** How many of a failed line's checks ran. Those that `&&` put after the failure did not. */
export function checksThatRan(action: Action, findings: Findings): number {
  const { checks, outcome } = action;
  if (checks.length === 1 || outcome !== "failed") return checks.length;
  const suspects = suspectedChecks(action, findings);
  const failed = checks.findLastIndex(({ category }) => suspects.includes(category));
  const stops = !checks[failed]?.piped && checks.slice(failed + 1).every(({ joiner }) => joiner === "&&");
  return stops ? failed + 1 : checks.length;
}
