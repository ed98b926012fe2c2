import { matchesOf } from "../../matches.ts";
import type { Action, ShellEffect } from "./effect.ts";
import { isFile } from "./reads.ts";
import { flagValue, type Words } from "./words.ts";

// Agents edit with a few lines of Python or JavaScript that they spell out in the command.

const INTERPRETER = /^(?:python[\d.]*|node|bun|ruby)$/;
const TEMPORARY = /['"]\/(?:tmp\/|dev\/null)|\b(?:tempfile|tmpdir|mkdtemp)/;
/** What a script puts into a file may be code that writes, too. */
const LONG_STRING = /'''[\s\S]*?'''|"""[\s\S]*?"""|`[^`]*`/g;
const OPERAND = String.raw`(?:[\w.]{0,8}Path\()?(?:'[^'\n]{1,300}'|"[^"\n]{1,300}")\)?|\w{1,40}`;
/** The groups are what it writes to, where that is a plain name or string. */
const WRITING_CALL = new RegExp(
  [
    String.raw`(?:(?<![.\w])|\b(?:io|codecs)\.)open\((?:(${OPERAND})|[^\n]{1,200}?), ?(?:mode=)?['"][wa]b?['"]`,
    String.raw`\.(?:write_text\(|write_bytes\(|open\(['"][wa]b?['"])(?<=(?:(?<![\w.)\]/] ?)(${OPERAND}))?\.\w+\(.{0,4})`,
    String.raw`\b(?:(?:write|append)File(?:Sync)?|(?:Bun|File)\.write)\((?:(${OPERAND}),)?`,
  ].join("|"),
  "g",
);
/** A value that is no plain string leaves the second group empty, as a loop's variable does. */
const ASSIGNMENT = new RegExp(String.raw`\b(\w{1,40})(?: ?= ?(?:(${OPERAND}) ?(?=[;\n]|$))?| (?:in|of) )`, "g");
const STRING = /^[^'"]*['"](.*)['"]/;
/** Below one of these, a write may be passed over. */
const BRANCH = /(?:^|[\n;])[ \t]*(?:if|elif|else|for|while|try|def|function)\b/;
const READS = /\.read(?:_text|lines)?\(|\breadFile|\.load\(|['"]ab?['"]|\bappendFile/;
/** As Python and Node name a script that has no file, when it throws. */
const THROWN = /^ {2}File "<(?:stdin|string)>", line |^\[(?:eval|stdin)\]:\d/m;
const MOST_WRITES = 64;

function scriptOf(program: string, words: Words, input: string | undefined): string {
  return INTERPRETER.test(program) ? (input ?? flagValue(words, "-c", "-e") ?? "").replace(LONG_STRING, "''") : "";
}

/** For each call that writes, its file, where the script spells that out. */
function writesIn(script: string): { readonly path: string | undefined; readonly isConditional: boolean }[] {
  const calls = script === "" ? [] : matchesOf(WRITING_CALL, script).slice(0, MOST_WRITES);
  const assignments = calls.length > 0 ? matchesOf(ASSIGNMENT, script) : [];
  const staysPut = calls.length > 0 && !script.includes("chdir");
  const firstBranch = calls.length > 0 ? script.search(BRANCH) : -1;
  return calls.map(({ 1: opened, 2: owner, 3: given, index }) => {
    const operand = opened ?? owner ?? given ?? "";
    const assigned = assignments.findLast((each) => each.index < index && each[1] === operand)?.[2];
    const path = STRING.exec(assigned ?? operand)?.[1];
    const isIndented = /[ \t]/.test(script.charAt(script.lastIndexOf("\n", index) + 1));
    const isOnBranchLine = !script.slice(firstBranch + 1, index).includes("\n");
    const isConditional = firstBranch >= 0 && firstBranch < index && (isIndented || isOnBranchLine);
    return { path: staysPut && path && isFile(path) ? path : undefined, isConditional };
  });
}

/** The files that such a script names, and writes. */
export function scriptWrites(program: string, words: Words, input: string | undefined): Action[] {
  const script = scriptOf(program, words, input);
  const named = new Map(writesIn(script).map((write) => [write.path, write.isConditional]));
  const change = named.size > 0 && READS.test(script) ? "edited" : "created";
  return [...named].flatMap(([path, isConditional]): Action[] =>
    path && !path.startsWith("/tmp/") ? [{ type: "write", path, change, ...(isConditional && { isConditional }) }] : [],
  );
}

/** A script that threw may not have come to its writes. Nothing where none did. */
export function afterThrow(effects: readonly ShellEffect[], output: string): ShellEffect[] | undefined {
  const isScripted = ({ type, program }: ShellEffect): boolean => type === "write" && INTERPRETER.test(program);
  if (!effects.some(isScripted) || !THROWN.test(output)) return undefined;
  return effects.map((effect) => (isScripted(effect) ? { ...effect, isConditional: true } : effect));
}

/** Whether it writes any that it doesn't name, outside the temporary folder. */
export function writesUnplaced(program: string, words: Words, input: string | undefined): boolean {
  const script = scriptOf(program, words, input);
  return writesIn(script).some(({ path }) => path === undefined) && !TEMPORARY.test(script);
}
