import { matchesOf } from "../../matches.ts";
import { textOf } from "../event.ts";
import { CHECK_PROGRAMS } from "../shell/checks.ts";
import type { CheckEffect } from "../shell/effect.ts";
import { baseName, contains, resolvePath } from "../shell/paths.ts";
import { flagValue, setOf, type Words } from "../shell/words.ts";
import type { Action } from "../tools/action.ts";
import type { Findings } from "./verdict.ts";

const MOST_PER_LINE = 16;
const FAILURE_COUNT = /\b(\d{1,9}) (?:failed|failing|failures?|errors?)\b/g;
const NAME_FILTER = /^(?:-run|-k|-m|-t|--grep|--filter|--tests|-Dtest|--testNamePattern)(?:=|$)/;
/** What follows these is a setting or a report's name, and limits nothing. */
const TAKES_FILE = setOf("-c --config --cov --junitxml --outputFile -coverprofile -coverpkg");
/** Their tests compile all that their builds do. */
const COMPILING_TOOLS = setOf("go cargo swift mix dotnet");

/** Go's pattern and a .NET solution stand for all that is in their folder. */
const WHOLE_FOLDER = /\.\.\.$|(?<![^/])[^/]+\.slnx?$/;

/** One check of a command line. */
export interface Run {
  readonly effect: CheckEffect;
  /** The words of its key. */
  readonly key: Words;
  readonly scope: readonly string[];
}

export const isRemote = ({ words }: CheckEffect): boolean => words[0] === "gh";

/** The files and folders that a check is limited to. */
function scopeOf(effect: CheckEffect, directory: string | undefined): string[] {
  const paths = effect.words
    .slice(1, 40)
    .filter(
      (word, at) => !word.startsWith("-") && /\/|\.\w{1,4}$|::/.test(word) && !TAKES_FILE.has(effect.words[at] ?? ""),
    );
  const place = resolvePath(directory, effect.within ?? ".");
  return paths.length === 0
    ? [place]
    : paths.map((path) => resolvePath(place, path.replace("::", "/").replace(WHOLE_FOLDER, "")));
}

export function runsOf({ checks, directory }: Action): Run[] {
  return checks
    .slice(0, MOST_PER_LINE)
    .map((effect) => ({ effect, key: effect.key.split(" "), scope: scopeOf(effect, directory) }));
}

function failuresCountedIn(line: string): number {
  return matchesOf(FAILURE_COUNT, line).reduce((sum, [, count]) => sum + Number(count), 0);
}

/** Of a run of several named files, those that failed. All, unless each failure that was counted names its file. */
export function failedPart(run: Run, { failures, summary }: Findings): Run {
  // One line may count the files, and another their tests.
  const counted = summary.reduce((most, line) => Math.max(most, failuresCountedIn(textOf(line))), 0);
  const files = failures.map((lines) =>
    run.scope.filter((path) => lines.some((line) => textOf(line).includes(baseName(path)))),
  );
  const isAllTold = counted > 0 && counted <= failures.length && files.every(({ length }) => length > 0);
  return isAllTold ? { ...run, scope: files.flat() } : run;
}

/** Go's build tags add files to a run. */
const tagsOf = ({ words }: CheckEffect): string[] => flagValue(words, "-tags")?.split(/[, ]/) ?? [];

/** Go's `-run` selects each test whose name holds one of its alternatives. */
function selectsAll(wide: CheckEffect, narrow: CheckEffect): boolean {
  const [parts, names] = [wide, narrow].map(({ words }) => flagValue(words, "-run")?.split("|"));
  return !!parts && !!names && names.every((name) => parts.some((part) => name.includes(part)));
}

/** Whether a later check ran all that another did, as far as their command lines show. */
export function covers(later: Run, other: Run): boolean {
  const { effect: wide, key: own, scope: parents } = later;
  const narrow = other.effect;
  const compiles = wide.category === "test" && narrow.category === "build" && COMPILING_TOOLS.has(wide.words[0] ?? "");
  const buildsToo =
    compiles && narrow.words[0] === wide.words[0] && narrow.words[1] === "build" && !wide.words.includes("--no-build");
  if ((wide.category !== narrow.category && !buildsToo) || isRemote(wide) !== isRemote(narrow)) return false;
  // A task may run any tool, but one tool doesn't stand for another, nor one task for another.
  const { 0: tool = "", 1: task } = own;
  const { 0: otherTool = "", 1: otherTask } = other.key;
  const isTool = CHECK_PROGRAMS.has(tool);
  if (isTool === CHECK_PROGRAMS.has(otherTool) && (isTool ? tool !== otherTool : task !== otherTask)) return false;
  if (tool === "go" && !tagsOf(narrow).every((tag) => tagsOf(wide).includes(tag))) return false;
  const filter = own.findIndex((word) => NAME_FILTER.test(word));
  const isSame = filter < 0 || narrow.words.includes(own[own[filter]?.includes("=") ? filter : filter + 1] ?? "");
  if (!isSame && !selectsAll(wide, narrow)) return false;
  return parents.includes(".") || other.scope.every((path) => parents.some((parent) => contains(parent, path)));
}
