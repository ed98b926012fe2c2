import { matchesOf } from "../../matches.ts";
import { CUT_SHORT, keepsAll } from "../output/cuts.ts";
import { GitOutput } from "../repository/git-output.ts";
import { isShort, longEntries, shortEntries } from "../repository/status-entries.ts";
import type { Step } from "../repository/steps.ts";
import { MOST_COMPLAINTS } from "../shell/blame.ts";
import { looksAround } from "../shell/effect.ts";
import { baseName, resolvePath } from "../shell/paths.ts";
import { hasLetter, operands } from "../shell/words.ts";
import { type Action, outputText } from "../tools/action.ts";

/** What a result shows of a file, whoever made or removed it. */
export interface Sighting {
  readonly path: string;
  readonly isThere: boolean;
}

const LONGEST_ERROR = 1200;
/** A tool's own words, from their start: an edit that found no match quotes the text that it looked for. */
const TOOL_FOUND_NONE =
  /^(?:<tool_use_error>|Error: )?(?:File does not exist|File (?:\S{1,1000} )?not found|ENOENT: no such file)/;
const PROGRAM_FOUND_NONE =
  /^(\w+): (?:warning: |cannot \w+ |can't read )?['‘]?(.{1,500}?)['’]?(?: for reading)?: No such file or directory/gm;
const LONG_ROW = /^[-dl][-rwxsStT]{9}.{1,200} (?:\d\d:\d\d|\d{4}) (.+)/;
/** Flags that neither hide a name nor add to it. */
const PLAIN_FLAGS = /^-[laAh1trS]+$/;
/** Some names are printed quoted or escaped. */
const PLAIN_NAME = /^[\w.-]+$/;
const TOTAL_ROW = /^total [\d.,]+\w?$/;

function toolFoundNone(output: string): boolean {
  return TOOL_FOUND_NONE.test(output.slice(0, LONGEST_ERROR));
}

/** Whether a line may have ended well though a file that it reads is not there. */
export function mayHideAbsence(action: Action): boolean {
  const output = outputText(action);
  if (toolFoundNone(output) || output.search(PROGRAM_FOUND_NONE) >= 0) return true;
  return /[2&]> ?\/dev\/null/.test(action.target) && (action.effects.length > 1 || output === "");
}

/** By step, the files that it complained of. The same word in two commands may be two files. */
export function missedBy(steps: readonly Step[], output: string): Map<Step, string[]> {
  const missed = new Map<Step, string[]>();
  const complaints = output.includes("No such file") ? matchesOf(PROGRAM_FOUND_NONE, output) : [];
  for (const [, program, named = ""] of complaints.slice(0, MOST_COMPLAINTS)) {
    const [step, rival] = steps.filter(({ effect }) => {
      const names = effect.type === "read" ? effect.path === named : effect.words.includes(named);
      return effect.program === program && looksAround(effect) && names;
    });
    if (step && (!rival || rival.effect.span === step.effect.span))
      missed.set(step, [...(missed.get(step) ?? []), resolvePath(step.directory, named)]);
  }
  return missed;
}

export function listedByGit(step: Step, next: Step | undefined, text: string): Sighting[] {
  // Its paths are then from the repository's root, which need not be where it runs.
  if (step.words.some((word) => word.startsWith("--porcelain"))) return [];
  const output = new GitOutput(text);
  const entries = isShort(step) ? shortEntries(output, next) : longEntries(output.all("longStatus").at(-1)?.[0] ?? "");
  return entries.flatMap(({ path, isThere }) =>
    isThere === undefined ? [] : { path: resolvePath(step.directory, path), isThere },
  );
}

/** @param isWanted Whether a listing of a file or folder is worth reading. */
export function listedByLs(
  { words, directory }: Step,
  output: string,
  isWanted: (path: string) => boolean,
): Sighting[] {
  const [named = ".", ...others] = operands(words);
  const place = resolvePath(directory, named);
  if (others.length > 0 || hasLetter(words, "R") || !isWanted(place)) return [];
  return output
    .split(/\r?\n/)
    .flatMap((row) => LONG_ROW.exec(row)?.[1] ?? row.split(/\t| {2,}/))
    .filter((name) => name !== "" && name !== ".")
    .map((name) => ({ path: name === named ? place : resolvePath(place, name), isThere: true }));
}

/** In lower case, the names in a listing. Nothing where it may be cut, reworded or of a link. */
function allNamesIn({ words, effect }: Step, output: string): Set<string> | undefined {
  const { filters } = effect;
  const isPlain = words.every((word) => word[0] !== "-" || PLAIN_FLAGS.test(word));
  const isWhole = filters?.length !== 0 && (filters ?? []).every((filter) => keepsAll(filter, output));
  if (!isPlain || !isWhole || output.search(CUT_SHORT) >= 0) return undefined;
  const rows = output.trim().split(/\r?\n/);
  if (!hasLetter(words, "l")) {
    const names = rows.flatMap((row) =>
      row
        .trim()
        .toLowerCase()
        .split(/\t+| {2,}/),
    );
    return names.every((name) => PLAIN_NAME.test(name)) ? new Set(names) : undefined;
  }
  const names = rows.slice(1).map((row) => LONG_ROW.exec(row)?.[1]?.split(" -> ")[0]?.toLowerCase() ?? "");
  return TOTAL_ROW.test(rows[0] ?? "") && !names.includes("") ? new Set(names) : undefined;
}

/** @param filesIn The files that were written in a folder. */
export function omittedByLs(
  step: Step,
  output: string,
  filesIn: (folder: string) => Iterable<string> | undefined,
): Sighting[] {
  const [named = ".", ...others] = operands(step.words);
  const files = others.length === 0 ? filesIn(resolvePath(step.directory, named)) : undefined;
  const names = files && allNamesIn(step, output);
  if (!names) return [];
  const showsHidden = hasLetter(step.words, "a") || hasLetter(step.words, "A");
  const isOmitted = (name: string): boolean =>
    PLAIN_NAME.test(name) && (showsHidden || name[0] !== ".") && !names.has(name.toLowerCase());
  return [...files].filter((path) => isOmitted(baseName(path))).map((path) => ({ path, isThere: false }));
}

/** The file that a failed read or edit did not find. */
export function seenByTool(action: Action): Sighting[] {
  if (action.outcome !== "failed" || action.role === "write") return [];
  const [file, another] = [...action.reads, ...action.writes];
  const isMissed = file && !another && toolFoundNone(outputText(action));
  return isMissed ? [{ path: file.path, isThere: false }] : [];
}
