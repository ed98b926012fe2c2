import { matchesOf } from "../../matches.ts";

// What shells and the common tools print when they can't do as they were told.

const SHELL = String.raw`(?:(?:/\w+){0,3}/?(?:ba|da|z)?sh|\(eval\))`;
const PLACE = String.raw`(?: line \d+:| ?\d+:)?`;
const CAUSE =
  "(?:permission denied|operation not permitted|read-only file system|(?:is|not) a directory|no such file or directory|directory not empty|file exists|(?:command )?not found)";
/** The program, then what it couldn't touch or find: before the cause or, from zsh, after it. */
const REFUSAL = new RegExp(
  String.raw`^(?:(rm|unlink|mv|cp|touch|tee|sed|ls|cat|mkdir):|${SHELL}:${PLACE}(?: ?(cd):(?:\d+:)?)?) (?:(?:${CAUSE}:|can't cd to) (.{1,500}?)|(.{1,1000}): ${CAUSE})\r?$`,
  "gim",
);
const WORDING = /^(?:cannot \w+(?: regular file| directory)?|can't read|rename) | to /;
const QUOTES = /^['‘]|['’]$/g;

/** A hook or the harness has stopped the call, or the shell can't parse it. Bash runs the lines before the bad one. */
export const NEVER_STARTED = new RegExp(
  String.raw`^(?:Error: |Exit code \d+\n)?(?:<tool_use_error>|PreToolUse:\w+ hook |${SHELL}:(?:\d+: (?:parse error|unmatched)| (?:-c|eval): line [01]: (?:syntax error|unexpected EOF)))`,
);

/** By command, what says that it changed no file at all. */
export const TOTAL_FAILURES: ReadonlyMap<string, RegExp> = new Map([
  ["sed", /^sed: (?:-e expression #\d|\d+: ")/m],
  ["perl", /^(?:Execution of -e aborted|(?:Search|Substitution) \w+ not terminated at -e|Unmatched .{1,200} at -e)/m],
  ["git apply", /^error: (?:.{1,500}: patch does not apply|corrupt patch|No valid patches)/m],
  ["git rm", /^(?:fatal: (?:pathspec .{1,500} did not match|not removing|not a git)|error: the following file)/m],
  ["git mv", /^fatal: (?:not under version control|bad source|destination exists|renaming .{1,500} failed|not a git)/m],
]);

/** By program, the paths that it complained of. The shell's own, a redirection's file or a program, are under "". */
export function refusedPaths(output: string): Map<string, Set<string>> {
  const refused = new Map<string, Set<string>>();
  for (const { 1: tool, 2: builtin, 3: after, 4: before = "" } of matchesOf(REFUSAL, output)) {
    const program = tool ?? builtin ?? "";
    const paths = refused.get(program) ?? new Set();
    for (const path of (after ?? before).split(WORDING)) paths.add(path.replace(QUOTES, ""));
    refused.set(program, paths);
  }
  return refused;
}
