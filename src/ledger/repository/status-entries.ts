import type { FileChange } from "../shell/effect.ts";
import { hasLetter } from "../shell/words.ts";
import type { GitOutput } from "./git-output.ts";
import type { Step } from "./steps.ts";

/** One path that `git status` lists. */
export interface StatusEntry {
  readonly path: string;
  readonly isConflicted: boolean;
  readonly isUntracked: boolean;
  /** How the file on disk differs. Of one in conflict, or taken out of the index, git doesn't tell. */
  readonly change: FileChange | undefined;
}

const LONG_ENTRY =
  /^\t(?:((?:both|added by|deleted by) \w+): +|(modified|new file|deleted|renamed|copied|typechange): +)?(.+)/gm;

const pathOf = (entry = ""): string => (entry.split(" -> ").at(-1) ?? "").trim().replaceAll('"', "");

export function isShort({ words }: Step): boolean {
  return hasLetter(words, "s") || words.some((word) => /^--(?:short|porcelain)/.test(word));
}

export function longEntries(status: string): StatusEntry[] {
  const unstagedAt = status.indexOf("\nChanges not staged");
  function changeOf(label: string | undefined, at: number): FileChange | undefined {
    if (label === "deleted") return unstagedAt >= 0 && at > unstagedAt ? "deleted" : undefined;
    return label === "modified" || label === "typechange" ? "edited" : "created";
  }
  return [...status.matchAll(LONG_ENTRY)].map(({ 1: conflict, 2: label, 3: path, index }) => ({
    path: pathOf(path),
    isConflicted: !!conflict,
    isUntracked: !conflict && !label,
    change: conflict ? undefined : changeOf(label, index),
  }));
}

/** A harness that trims each command's output joins the last entry to the heading that is echoed after it. */
function withoutEcho(entry: string, next: Step | undefined): string {
  const echoed = next?.effect.program === "echo" ? next.words.slice(1).join(" ") : "";
  // A bare word may as well be the end of a name.
  return /^\W/.test(echoed) && entry.endsWith(echoed) ? entry.slice(0, -echoed.length) : entry;
}

function shortChangeOf(code: string): FileChange | undefined {
  if (code.includes("D")) return code[1] === "D" ? "deleted" : undefined;
  return /[?ARC]/.test(code) ? "created" : "edited";
}

/** @param next The step after the status. */
export function shortEntries(output: GitOutput, next: Step | undefined): StatusEntry[] {
  return output.all("shortEntry").map(([line, code = ` ${line[0]}`, path = ""]) => {
    const isConflicted = /U|AA|DD/.test(code);
    const change = isConflicted ? undefined : shortChangeOf(code);
    return { path: pathOf(withoutEcho(path, next)), isConflicted, isUntracked: code === "??", change };
  });
}
