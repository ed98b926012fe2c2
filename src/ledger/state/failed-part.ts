import { matchesOf } from "../../matches.ts";
import { textOf } from "../event.ts";
import { baseName } from "../shell/paths.ts";
import type { Run } from "./covers.ts";
import type { Findings } from "./verdict.ts";

const COUNTS_FILES = /\b(?:files|suites)\b/i;
const STOPS_EARLY = /^(?:-[qsv]*x[qsv]*$|--(?:exitfirst|maxfail|bail|fail-?fast|stepwise))/;
const FAILURE_COUNT = /\b(\d{1,9}) (?:failed|failing|failures?|errors?)\b/g;

function failuresCountedIn(lines: readonly string[]): number {
  return matchesOf(FAILURE_COUNT, lines.join("\n")).reduce((sum, [, count]) => sum + Number(count), 0);
}

/** Of a run of several named files, those that failed. All, unless each failure that was counted names its file. */
export function failedPart(run: Run, { failures, summary }: Findings): Run {
  if (run.effect.words.some((word) => STOPS_EARLY.test(word))) return run;
  const totals = summary.map(textOf);
  const failedTests = failuresCountedIn(totals.filter((line) => !COUNTS_FILES.test(line)));
  const failedFiles = failuresCountedIn(totals.filter((line) => COUNTS_FILES.test(line)));
  const named = failures.map((lines) =>
    run.scope.filter((path) => lines.some((line) => textOf(line).includes(baseName(path)))),
  );
  const scope = [...new Set(named.flat())];
  const isAllListed = failedTests > 0 && failedTests <= failures.length && failedFiles <= scope.length;
  return isAllListed && named.every(({ length }) => length > 0) ? { ...run, scope } : run;
}
