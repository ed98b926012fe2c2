import type { Command, Script } from "./parse.ts";
import type { Words } from "./words.ts";
import { unwrap } from "./wrappers.ts";

/**
 * How a command failed. One that `ran` may have done part of its work, an `idle` one has only opened the files of its
 * redirections, an `unstarted` one not even those, and a `fatal` one has also ended its shell.
 */
export type Failure = "ran" | "idle" | "unstarted" | "fatal";

/** A command that is sure to have failed, if it was reached. */
export type Culprit = readonly [Command, Failure];

export interface Suspect {
  readonly command: Command;
  /** From the program on. */
  readonly words: Words;
  /** It is in a loop, or may be in a function. */
  readonly mayRepeat: boolean;
  /** It follows `&&` or `||`, or is in a branch. */
  readonly isDependent: boolean;
}

/** Each is held against every word of the line. */
export const MOST_COMPLAINTS = 16;
const UP_TO_LAST_VARIABLE = /^(?:.*\$\{?\w+\}?|~)/;

/** Every command of a script, at any depth. */
export function suspectsIn(script: Script, outer = { mayRepeat: false, isDependent: false }): Suspect[] {
  let [loops, branches] = [Number(outer.mayRepeat), Number(outer.isDependent)];
  return script.flatMap(({ joiner, commands }) =>
    commands.flatMap((command) => {
      const { words, substitutions = [], group } = command;
      const [first = ""] = words;
      const definesFunction = first === "function" || group?.length === 0;
      loops += Number(first === "do" || definesFunction) - Number(first === "done");
      branches += Number(first === "if" || first === "case") - Number(first === "fi" || first === "esac");
      const place = { mayRepeat: loops > 0, isDependent: branches > 0 || joiner !== ";" };
      const inner = [...substitutions, group ?? []].flatMap((each) => suspectsIn(each, place));
      return [...inner, { command, words: unwrap(words), ...place }];
    }),
  );
}

/** The keywords, assignments and launchers that a command opens with, and its program. */
export function headOf({ words }: Command): Words {
  return words.slice(0, words.length - unwrap(words).length + 1);
}

/** What is sure to stay of a word when the shell fills in its variables. */
export function endingOf(word: string): string {
  return word.replace(UP_TO_LAST_VARIABLE, "");
}

export function spells(word: string, expanded: string): boolean {
  const ending = endingOf(word);
  return ending === word ? expanded === word : expanded.endsWith(ending);
}

/** The same words may work in one folder or round and fail in the next, so each suspect needs a complaint of its own. */
export function areAllToBlame(suspects: readonly Suspect[], complaints: number): boolean {
  return suspects.length <= complaints && !suspects.some(({ mayRepeat }) => mayRepeat);
}
