import { readPatch } from "../shell/patch.ts";
import { flagValue, hasFlag, hasLetter, isLiteral, operands, setOf, type Words } from "../shell/words.ts";
import type { Checkouts } from "./checkouts.ts";
import { locate, matching, type Step } from "./steps.ts";

// An agent saves its edits before it has git drop them, and puts them back afterwards. The files that a command or
// its patch spells out are writes of their own, so only the others matter here.

const COPIERS = setOf("cp mv rsync ditto tar zip unzip");
/** Any other operand of a diff may be a revision as well as a folder. */
const FILE_NAME = /[^.]\.[a-z]\w*$/i;

function savesDiff({ effect: { program, words, filters } }: Step): boolean {
  if (program !== "git" || !words.includes("diff")) return false;
  return filters?.length === 0 || filters?.[0]?.[0] === "tee" || flagValue(words, "--output") !== undefined;
}

function pathspecsOf(words: Words): Words {
  if (words.includes("--")) return words.slice(words.indexOf("--") + 1);
  return operands(words, setOf("--output")).filter((word) => FILE_NAME.test(word));
}

function copiesUnnamedFilesIn({ effect: { program }, words, directory }: Step, checkouts: Checkouts): boolean {
  if (program === "tar") return /^-?[a-zA-Z]*x/.test(words[1] ?? "") || hasFlag(words, "--extract");
  if (program === "zip" || program === "unzip") return program === "unzip";
  const isPlain = (program === "cp" || program === "mv") && words.every(isLiteral);
  if (isPlain && !["r", "R", "a"].some((letter) => hasLetter(words, letter))) return false;
  return checkouts.holding(locate({ directory, checkouts }, operands(words).at(-1) ?? ".")) !== undefined;
}

function appliesUnseenPatch({ effect, verb }: Step): boolean {
  const applies = effect.type === "git" ? verb === "apply" : effect.type === "other" && effect.program === "patch";
  return applies && readPatch(effect.input ?? "").length === 0;
}

export function noteCopies(step: Step, checkouts: Checkouts): void {
  const { effect, directory, words, outcome } = step;
  if (outcome === "failed") return;
  const copy = (named: readonly string[]): void =>
    checkouts.holding(checkouts.expand(directory ?? "."))?.setCopied(matching({ directory, checkouts }, named));
  if (appliesUnseenPatch(step)) checkouts.thrownAway.bringBack();
  else if (savesDiff(step)) copy(pathspecsOf(words.slice(words.indexOf("diff"))));
  else if (COPIERS.has(effect.program)) {
    if (copiesUnnamedFilesIn(step, checkouts)) checkouts.thrownAway.doubtCopied();
    copy(operands(words));
  }
}
