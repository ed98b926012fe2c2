import type { ShellEffect } from "./effect.ts";
import { writesUnplaced } from "./inline-scripts.ts";
import { taskNames } from "./tasks.ts";
import { commandRunByFind, flagValue, hasFlag, isLiteral, operands, programName, setOf, type Words } from "./words.ts";
import { writeActions } from "./writes.ts";

/** These change only files that are there, so their operands are the project's unless they say otherwise. */
const EDITORS = setOf("sed gsed perl patch");
const GENERATORS = setOf("generate codegen gen");
const ANY_FILE: Words = ["*"];
const NO_FILE: Words = [];

/** A script of that name as often prints a key or a report. */
function generates(program: string, words: Words): boolean {
  if (words.slice(0, 2).some((word) => word.includes("."))) return false;
  return words[1] === "generate" || taskNames(program, words).some((name) => name.some((word) => GENERATORS.has(word)));
}

function findWrites(words: Words): Words {
  const run = commandRunByFind(words) ?? [];
  const writes = hasFlag(words, "-delete") || writeActions(programName(run[0]), run, undefined) !== undefined;
  return writes ? [`${operands(words)[0] ?? "."}/${flagValue(words, "-name", "-iname") ?? "*"}`] : NO_FILE;
}

/** Patterns for the files that a command changes without naming them: by a glob, a loop, `xargs`, `find`, a script or a generator. */
export function unnamedWrites({ type, program, words, input }: ShellEffect): Words {
  if (type !== "other") return NO_FILE;
  if (writesUnplaced(program, words, input) || generates(program, words)) return ANY_FILE;
  if (program === "find") return findWrites(words);
  if (writeActions(program, words, input) === undefined) return NO_FILE;
  const given = operands(words);
  const globs = given.filter((word) => !isLiteral(word) && !word.includes("$"));
  if (EDITORS.has(program)) return globs.includes(given.at(-1) ?? "") ? given.slice(-1) : ANY_FILE;
  // What goes to or from a variable's path is as a rule temporary.
  if (program === "cp") return given.slice(-1).filter((target) => globs.length > 0 && !target.includes("$"));
  return given.length === 0 ? ANY_FILE : globs;
}
