import { matchesOf } from "../../matches.ts";
import type { ShellEffect } from "./effect.ts";
import { setOf } from "./words.ts";

const CAUSE =
  "(?:permission denied|operation not permitted|read-only file system|is a directory|no such file or directory)";
/** The program, then what it couldn't touch: before the cause or, from zsh, after it. */
const REFUSAL = new RegExp(
  String.raw`^(?:(rm|unlink|mv|cp|touch|tee|sed)|(?:/\w+){0,3}/?(?:ba|z)?sh|\(eval\)):(?: line \d+:|\d+:| \d+:)? (?:${CAUSE}: (.{1,500})|(.{1,1000}): ${CAUSE})\r?$`,
  "gim",
);
/** The folder stands as in a refusal, and dash has words of its own. */
const NO_FOLDER =
  /^(?:(?:\/\w+){0,3}\/?(?:ba|da|z)?sh|\(eval\)):(?: line \d+:| \d+:)? ?cd:(?:\d+:)? (?:(?:no such file or directory|not a directory): (.{1,500}?)|(.{1,500}): (?:no such file or directory|not a directory)|can't cd to (.{1,500}?))\r?$/gim;
/** A hook or the harness has stopped the call, or zsh, which parses a line whole, can't read it. */
const NEVER_STARTED =
  /^(?:Error: |Exit code \d+\n)?(?:<tool_use_error>|PreToolUse:\w+ hook |(?:zsh|\(eval\)):\d+: (?:parse error|unmatched))/;
const WORDING = /^(?:cannot \w+(?: regular file)?|can't read|rename) | to /;
const QUOTES = /^['‘]|['’]$/g;
const TRANSFERS = setOf("mv cp");

/** By program, the paths that it complained of. Those of the shell, which opens a redirection's file, are under "". */
function refusedPaths(output: string): Map<string, Set<string>> {
  const refused = new Map<string, Set<string>>();
  for (const { 1: program = "", 2: after, 3: before = "" } of matchesOf(REFUSAL, output)) {
    const paths = refused.get(program) ?? new Set();
    for (const path of (after ?? before).split(WORDING)) paths.add(path.replace(QUOTES, ""));
    refused.set(program, paths);
  }
  return refused;
}

/** Each `cd` that failed, and the writes that `&&` chains to it. */
function stoppedByCd(effects: readonly ShellEffect[], output: string): Set<ShellEffect> {
  const complaints = output.includes("cd:") ? matchesOf(NO_FOLDER, output) : [];
  const missing = new Set(complaints.map((match) => match[1] ?? match[2] ?? match[3]));
  const stopped = new Set<ShellEffect>();
  let hasFailed = false;
  for (const effect of missing.size > 0 ? effects : []) {
    hasFailed &&= effect.joiner === "&&";
    hasFailed ||= effect.type === "cd" && missing.delete(effect.directory);
    if (hasFailed && (effect.type === "cd" || effect.type === "write")) stopped.add(effect);
  }
  return stopped;
}

/** A line can go on after one of its commands has failed. Gives the effects themselves where none did. */
export function withoutRefusedWrites(effects: readonly ShellEffect[], output: string): readonly ShellEffect[] {
  const neverStarted = NEVER_STARTED.test(output);
  const stopped = stoppedByCd(effects, output);
  const refused = refusedPaths(output);
  if (!neverStarted && stopped.size + refused.size === 0) return effects;
  // The shell has the same words for a script that it can't run.
  for (const { words } of effects) refused.get("")?.delete(words[0] ?? "");
  function wasRefused(effect: ShellEffect): boolean {
    if (effect.type !== "write") return stopped.has(effect);
    if (neverStarted || stopped.has(effect)) return true;
    const { program, path, words, change } = effect;
    const named = refused.get(program);
    if (named?.has(path) || (change !== "deleted" && refused.get("")?.has(path))) return true;
    // A complaint names one end of a move, and neither happened.
    return named !== undefined && TRANSFERS.has(program) && words.some((word) => named.has(word));
  }
  return effects.map((effect) => (wasRefused(effect) ? { ...effect, type: "other" } : effect));
}
