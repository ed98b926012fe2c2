import type { Span } from "../../span.ts";
import { NEVER_STARTED, refusedPaths, TOTAL_FAILURES } from "./complaints.ts";
import type { ShellEffect } from "./effect.ts";
import { readGit } from "./git.ts";
import { setOf } from "./words.ts";

const TRANSFERS = setOf("mv cp");

/** The commands that wrote nothing. Where a line has two of a kind, there is no telling whose complaint it is. */
function totalFailures(effects: readonly ShellEffect[], output: string): Set<Span> {
  const spans = new Map<string, Span | undefined>();
  for (const { type, program, words, span } of effects) {
    if (type !== "write") continue;
    const name = program === "git" ? `git ${readGit(words).verb}` : program;
    spans.set(name, spans.has(name) && spans.get(name) !== span ? undefined : span);
  }
  return new Set([...spans].flatMap(([name, span]) => (span && TOTAL_FAILURES.get(name)?.test(output) ? span : [])));
}

/** Of two looks at one path, or two `cd` into it, only one may have failed. */
function forgetAmbiguous(refused: Map<string, Set<string>>, effects: readonly ShellEffect[]): void {
  const blamed = new Map<string, Span>();
  let last: Span | undefined;
  for (const { type, program, words, span } of effects) {
    const named = type === "write" || span === last ? undefined : refused.get(program);
    last = span;
    for (const word of named ? words.filter((each) => named.has(each)) : []) {
      const key = `${program} ${word}`;
      if ((blamed.get(key) ?? span) !== span) named?.delete(word);
      blamed.set(key, span);
    }
  }
}

/**
 * A line can go on after one of its commands has failed, though not with those that `&&` chains to it.
 * Takes out the writes and changes of directory that never were. Gives the effects themselves where nothing failed.
 */
export function withoutRefused(
  effects: readonly ShellEffect[],
  output: string,
  hasLineFailed: boolean,
): readonly ShellEffect[] {
  const neverStarted = hasLineFailed && NEVER_STARTED.test(output);
  const failures = totalFailures(effects, output);
  const refused = refusedPaths(output);
  if (!neverStarted && failures.size + refused.size === 0) return effects;
  // The shell has the same words for a script that it can't run as for a file that it can't write.
  const missing = new Set(effects.map(({ words }) => words[0] ?? "").filter((word) => refused.get("")?.delete(word)));
  forgetAmbiguous(refused, effects);

  function hasFailed(effect: ShellEffect): boolean {
    const { program, words, span } = effect;
    if (failures.has(span) || missing.has(words[0] ?? "")) return true;
    const named = refused.get(program);
    if (effect.type !== "write") return named !== undefined && words.some((word) => named.has(word));
    const { path, change } = effect;
    if (named?.has(path) || (change !== "deleted" && refused.get("")?.has(path))) return true;
    // A complaint names one end of a move, and neither happened.
    return named !== undefined && TRANSFERS.has(program) && words.some((word) => named.has(word));
  }

  let failed: Span | undefined;
  return effects.map((effect) => {
    const { type, span, joiner, filters } = effect;
    if (failed !== span && joiner !== "&&") failed = undefined;
    const isSkipped = neverStarted || (failed !== undefined && failed !== span);
    const isRefused = !isSkipped && hasFailed(effect);
    // A pipeline ends as its last command does.
    if (isRefused && !filters?.length) failed = span;
    // A missing program's redirection has made its file all the same.
    const isVoid = isSkipped || (isRefused && !(filters?.length === 0 && missing.has(effect.words[0] ?? "")));
    if (!isVoid || (type !== "write" && type !== "cd")) return effect;
    return { ...effect, type: type === "cd" ? "inspect" : "other" };
  });
}
