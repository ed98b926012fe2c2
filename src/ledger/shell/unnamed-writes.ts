import type { ShellEffect } from "./effect.ts";
import { flagValue, hasFlag, isLiteral, operands, programName, setOf, type Words } from "./words.ts";
import { writeActions } from "./writes.ts";

const INTERPRETER = /^(?:python[\d.]*|node|bun|ruby)$/;
const TEMPORARY = /['"]\/(?:tmp\/|dev\/null)|\b(?:tempfile|tmpdir|mkdtemp)/;
const WRITING_CALL =
  /(?<![.\w])open\([^\n]{1,200}?, ?(?:mode=)?['"][wa]b?['"]|\.open\(['"][wa]b?['"]|\.write_(?:text|bytes)\(|\bwriteFile(?:Sync)?\(|\b(?:Bun|File)\.write\(/;
/** These change only files that are there, so their operands are the project's unless they say otherwise. */
const EDITORS = setOf("sed gsed perl patch");
const ANY_FILE: Words = ["*"];
const NO_FILE: Words = [];

/** Of a script that is spelled out in the command, it is read only whether it writes outside the temporary folder. */
function scriptWrites(words: Words, input: string | undefined): Words {
  const script = input ?? flagValue(words, "-c", "-e") ?? "";
  return WRITING_CALL.test(script) && !TEMPORARY.test(script) ? ANY_FILE : NO_FILE;
}

function findWrites(words: Words): Words {
  const run = words.slice(words.findIndex((word) => word === "-exec" || word === "-execdir") + 1);
  const writes = hasFlag(words, "-delete") || writeActions(programName(run[0]), run, undefined) !== undefined;
  return writes ? [`${operands(words)[0] ?? "."}/${flagValue(words, "-name", "-iname") ?? "*"}`] : NO_FILE;
}

/** Patterns for the files that a command changes without naming them: by a glob, a loop, `xargs`, `find` or a script. */
export function unnamedWrites({ type, program, words, input }: ShellEffect): Words {
  if (INTERPRETER.test(program)) return scriptWrites(words, input);
  if (type !== "other") return NO_FILE;
  if (program === "find") return findWrites(words);
  if (writeActions(program, words, input) === undefined) return NO_FILE;
  const given = operands(words);
  const globs = given.filter((word) => !isLiteral(word) && !word.includes("$"));
  if (EDITORS.has(program)) return globs.includes(given.at(-1) ?? "") ? given.slice(-1) : ANY_FILE;
  // What goes to or from a variable's path is as a rule temporary.
  if (program === "cp") return given.slice(-1).filter((target) => globs.length > 0 && !target.includes("$"));
  return given.length === 0 ? ANY_FILE : globs;
}
