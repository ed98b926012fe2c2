import { hasLetter } from "../shell/words.ts";
import type { GitOutput } from "./git-output.ts";
import type { Step } from "./steps.ts";

/** One path that `git status` lists. */
export interface StatusEntry {
  readonly path: string;
  readonly isConflicted: boolean;
  readonly isUntracked: boolean;
  /** Whether it is on disk. Git doesn't tell of a conflict, nor in a line that is about the index alone. */
  readonly isThere: boolean | undefined;
}

const LONG_ENTRY =
  /^\t(?:((?:both|added by|deleted by) \w+): +|(modified|new file|deleted|renamed|copied|typechange): +)?(.+)/gm;

const pathOf = (entry = ""): string => (entry.split(" -> ").at(-1) ?? "").trim().replaceAll('"', "");

export function isShort({ words }: Step): boolean {
  return hasLetter(words, "s") || words.some((word) => /^--(?:short|porcelain)/.test(word));
}

export function longEntries(status: string): StatusEntry[] {
  const unstagedAt = status.indexOf("\nChanges not staged");
  return [...status.matchAll(LONG_ENTRY)].map(({ 1: conflict, 2: label, 3: path, index }) => {
    const isUntracked = !conflict && !label;
    const isOfDisk = isUntracked || (!conflict && unstagedAt >= 0 && index > unstagedAt);
    return {
      path: pathOf(path),
      isConflicted: !!conflict,
      isUntracked,
      isThere: isOfDisk ? label !== "deleted" : undefined,
    };
  });
}

/** A harness that trims each command's output joins the last entry to the heading that is echoed after it. */
function withoutEcho(entry: string, next: Step | undefined): string {
  const echoed = next?.effect.program === "echo" ? next.words.slice(1).join(" ") : "";
  // A bare word may as well be the end of a name.
  return /^\W/.test(echoed) && entry.endsWith(echoed) ? entry.slice(0, -echoed.length) : entry;
}

/** @param next The step after the status. */
export function shortEntries(output: GitOutput, next: Step | undefined): StatusEntry[] {
  return output.all("shortEntry").map(([line, code = ` ${line[0]}`, path = ""]) => {
    const isConflicted = /U|AA|DD/.test(code);
    const isThere = isConflicted || code === "D " ? undefined : code[1] !== "D";
    return { path: pathOf(withoutEcho(path, next)), isConflicted, isUntracked: code === "??", isThere };
  });
}
