import { matchesOf } from "../../matches.ts";

// What shells and the common tools print when they can't do as they were told.

const SHELL = String.raw`(?:(?:/\w+){0,3}/?(?:ba|da|z)?sh|\(eval\))`;
const PLACE = String.raw`(?: line \d+:| ?\d+:)?`;
const CAUSE =
  "(?:permission denied|operation not permitted|read-only file system|(?:is|not) a directory|no such file or directory|directory not empty|file exists|(?:command )?not found)";
const SPEAKER = String.raw`(?<tool>rm|unlink|mv|cp|touch|tee|sed|ls|cat|mkdir):|${SHELL}:${PLACE}(?: ?(?<builtin>cd):(?:\d+:)?)?`;
/** Zsh and dash put the path last. */
const REFUSAL = new RegExp(
  String.raw`^(?:${SPEAKER}) (?:(?:${CAUSE}:|can't cd to) (?<last>.{1,500}?)|(?<first>.{1,1000}): ${CAUSE})\r?$`,
  "gim",
);
const WORDING = /^(?:cannot \w+(?: regular file| directory)?|can't read|rename|target) | to /;
const QUOTES = /^['‘]|['’]$/g;

/** A hook or the harness has stopped the call, or the shell can't parse it. Bash runs the lines before the bad one. */
export const NEVER_STARTED = new RegExp(
  String.raw`^(?:Error: |Exit code \d+\n)?(?:<tool_use_error>|PreToolUse:\w+ hook |${SHELL}:(?:\d+: (?:parse error|unmatched)| (?:-c|eval): line [01]: (?:syntax error|unexpected EOF).*(?:\n.*)?\s*$))`,
);

/** `make` and package scripts run in `sh`, and agents' lines in bash or zsh. */
const OWN_SHELL = /^(?:[\w/]{0,40}(?:ba|z)sh|\(eval\)):.*/gm;
const OPENING_COMPLAINTS = /^(?:[\w()/]{1,40}:.*\r?\n){0,16}.*/;
const CHILD_SHELL = /^[\w/]{0,40}\bsh:.*/gm;

/** Where a line runs other programs, the part of its output that is sure enough not to be theirs. */
export function ownComplaints(output: string): string {
  const opening = OPENING_COMPLAINTS.exec(output)?.[0] ?? "";
  return [opening.replace(CHILD_SHELL, ""), ...(output.slice(opening.length).match(OWN_SHELL) ?? [])].join("\n");
}

/** Anything that the shell says, except that it can't start a program or match a glob. */
export const SHELL_COMPLAINT = new RegExp(
  `^${SHELL}:(?!.{0,500}(?:not found|no matches found|permission denied))`,
  "im",
);

/** What says that a command did nothing at all, and each command that says so in these words. */
export const TOTAL_FAILURES: readonly (readonly [RegExp, ...string[]])[] = [
  [/^sed: (?:-e expression #\d|\d+: ")/m, "sed"],
  [/^(?:Execution of -e aborted|(?:Search|Substitution) \w+ not terminated at -e|Unmatched .{1,200} at -e)/m, "perl"],
  [/^error: (?:.{1,500}: patch does not apply|corrupt patch|No valid patches)/m, "git apply", "git am"],
  [/^fatal: pathspec .{1,500} did not match/m, "git rm", "git add"],
  [/^(?:fatal: not removing|error: the following file)/m, "git rm"],
  [/^fatal: (?:not under version control|bad source|destination exists|renaming .{1,500} failed)/m, "git mv"],
];

/** A path that a program couldn't touch or find. */
export interface Refusal {
  /** Empty for the shell, which opens a redirection's file and looks for the program. */
  readonly speaker: string;
  readonly path: string;
}

export function refusalsIn(output: string): Refusal[] {
  return matchesOf(REFUSAL, output).flatMap(({ groups: { tool, builtin, first = "", last } = {} }) =>
    (last ?? first)
      .split(WORDING)
      .filter(Boolean)
      .map((path) => ({ speaker: tool ?? builtin ?? "", path: path.replace(QUOTES, "") })),
  );
}
