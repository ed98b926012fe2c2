import { hasLetter, isLiteral, operands, setOf } from "../shell/words.ts";
import type { Checkouts } from "./checkouts.ts";
import { matching, OWN_HISTORY, type Step } from "./steps.ts";

// An agent saves its edits before it has git drop them, and puts them back afterwards.

const COPIERS = setOf("cp mv rsync tar zip unzip ditto");

function savesDiff({ effect: { program, words, filters } }: Step): boolean {
  return program === "git" && filters?.length === 0 && words.includes("diff");
}

/** The files of any other `cp` or `mv` are writes of their own. */
function copiesInBulk({ effect: { program }, words }: Step): boolean {
  const isPlain = (program === "cp" || program === "mv") && words.every(isLiteral);
  return !isPlain || ["r", "R", "a"].some((letter) => hasLetter(words, letter));
}

/** So are those of a patch that stands in the command. */
function appliesUnseenPatch({ effect, verb }: Step): boolean {
  const applies = effect.type === "git" ? verb === "apply" : effect.type === "other" && effect.program === "patch";
  return applies && effect.input === undefined;
}

export function noteCopies(step: Step, checkouts: Checkouts): void {
  const { effect, directory, words, outcome } = step;
  if (outcome === "failed") return;
  const copy = (named: readonly string[]): void =>
    checkouts.holding(checkouts.expand(directory ?? "."))?.setCopied(matching({ directory, checkouts }, named));
  if (appliesUnseenPatch(step)) checkouts.thrownAway.bringBack();
  else if (savesDiff(step))
    copy(operands(words.slice(words.indexOf("diff"))).filter((word) => !OWN_HISTORY.test(word)));
  else if (COPIERS.has(effect.program)) {
    if (copiesInBulk(step)) checkouts.thrownAway.doubtCopied();
    copy(operands(words));
  }
}
