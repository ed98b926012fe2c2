import { matchesOf } from "../../matches.ts";
import type { Action, ShellEffect } from "./effect.ts";
import { isFile } from "./reads.ts";
import { flagValue, type Words } from "./words.ts";

// Agents edit with a few lines of Python or JavaScript that they spell out in the command.

const INTERPRETER = /^(?:python[\d.]*|node|bun|ruby)$/;
const TEMPORARY = /['"]\/(?:tmp\/|dev\/null)|\b(?:tempfile|tmpdir|mkdtemp)/;
/** A quote that is never closed ends with its line, or else each later one would be searched to there. */
const QUOTED = String.raw`'[^'\\\n]*(?:\\.[^'\\\n]*)*'?|"[^"\\\n]*(?:\\.[^"\\\n]*)*"?`;
const PYTHON_TEXT = new RegExp(String.raw`'{3}[\s\S]*?'{3}|"{3}[\s\S]*?"{3}|${QUOTED}|#.*`, "g");
const OTHER_TEXT = new RegExp(String.raw`\x60[^\x60\\]*(?:\\[\s\S][^\x60\\]*)*\x60?|${QUOTED}`, "g");
/** A path or a mode. Any other string may be code that is put into a file. */
const PLAIN_STRING = /^['"][^\s'"\\=,;]{1,300}['"]$/;
const OPERAND = String.raw`(?:[\w.]{0,8}Path\()?(?:'[^'\n]{1,300}'|"[^"\n]{1,300}")\)?|\w{1,40}`;
/** `open(p, "w")`, `p.write_text(` or `writeFileSync(p,`. Each one's group is its `p`, where that is a name or a string. */
const WRITING_CALL = new RegExp(
  [
    String.raw`(?:(?<![.\w])|\b(?:io|codecs)\.)open\((?:(${OPERAND})|[^\n]{1,200}?), ?(?:mode=)?['"][wa]b?['"]`,
    String.raw`\.(?:write_text\(|write_bytes\(|open\(['"][wa]b?['"])(?<=(?:(?<![\w.,)\]/] ?)(${OPERAND}))?\.\w+\(.{0,4})`,
    String.raw`\b(?:(?:write|append)File(?:Sync)?|(?:Bun|File)\.write)\((?:(${OPERAND}),)?`,
  ].join("|"),
  "g",
);
/** A value that is no plain string leaves the second group empty. */
const ASSIGNMENT = new RegExp(String.raw`\b(\w{1,40}) ?= ?(?:(${OPERAND}) ?(?=[;\n]|$))?`, "g");
/** What binds names to values that change: a loop, or a function's parameters. */
const BINDER = /\b(?:for|def|function|lambda)\b[^\n]{0,120}?(?: in | of |[:{])|[\w, ]{1,60}\)? ?=>/g;
const MOVES = /chdir|\bos\.re(?:place|name)\(|\bshutil\.move\(|\brename(?:Sync)?\(/;
const QUITS = /\b(?:exit|SystemExit)\(/;
const STRING = /^[^'"]*['"](.*)['"]/;
/** Below one of these, a write may be passed over. */
const BRANCH = /(?:^|[\n;])[ \t]*(?:if|elif|else|for|while|try|def|function)\b/;
const READS = /\.read(?:_text|lines)?\(|\breadFile|\.load\(|['"]ab?['"]|\bappendFile/;
/** As Python and Node name a script that has no file, when it throws. */
const THROWN = /^ {2}File "<(?:stdin|string)>", line |^\[(?:eval|stdin)\]:\d/m;
const MOST_WRITES = 64;

/** Its code, with nothing left of the texts in it but paths and modes. */
function scriptOf(program: string, words: Words, input: string | undefined): string {
  if (!INTERPRETER.test(program)) return "";
  const script = input ?? flagValue(words, "-c", "-e") ?? "";
  const texts = program.startsWith("python") ? PYTHON_TEXT : OTHER_TEXT;
  return script.replace(texts, (text) => (PLAIN_STRING.test(text) ? text : text[0] === "#" ? "" : "''"));
}

/** For each call that writes, its file, where the script spells that out. */
function writesIn(script: string): { readonly path: string | undefined; readonly isConditional: boolean }[] {
  const calls = script === "" ? [] : matchesOf(WRITING_CALL, script).slice(0, MOST_WRITES);
  if (calls.length === 0) return [];
  const assignments = matchesOf(ASSIGNMENT, script);
  const bound = new Set(script.match(BINDER)?.flatMap((binder) => binder.split(/\W+/)));
  const staysPut = !MOVES.test(script);
  const firstBranch = script.search(BRANCH);
  return calls.map(({ 1: opened, 2: owner, 3: given, index }) => {
    const operand = opened ?? owner ?? given ?? "";
    const assigned = assignments.findLast((each) => each.index < index && each[1] === operand)?.[2];
    const path = staysPut && !bound.has(operand) ? STRING.exec(assigned ?? operand)?.[1] : undefined;
    const isIndented = /[ \t]/.test(script.charAt(script.lastIndexOf("\n", index) + 1));
    const isOnBranchLine = !script.slice(firstBranch + 1, index).includes("\n");
    const isConditional = firstBranch >= 0 && firstBranch < index && (isIndented || isOnBranchLine);
    return { path: path && isFile(path) ? path : undefined, isConditional };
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

/** A script that threw, or may have quit unheard, may not have come to its writes. Nothing where there is no such doubt. */
export function withDoubtedScripts(effects: readonly ShellEffect[], output: string): ShellEffect[] | undefined {
  const isScripted = ({ type, program }: ShellEffect): boolean => type === "write" && INTERPRETER.test(program);
  if (!effects.some(isScripted)) return undefined;
  const mayHaveQuit = ({ input = "", span }: ShellEffect): boolean =>
    QUITS.test(input) && effects.some((later) => later.span.start >= span.end && later.joiner !== "&&");
  const hasThrown = THROWN.test(output);
  const isDoubted = (effect: ShellEffect): boolean => isScripted(effect) && (hasThrown || mayHaveQuit(effect));
  if (!effects.some(isDoubted)) return undefined;
  return effects.map((effect) => (isDoubted(effect) ? { ...effect, isConditional: true } : effect));
}

/** Whether it writes any that it doesn't name, outside the temporary folder. */
export function writesUnplaced(program: string, words: Words, input: string | undefined): boolean {
  const script = scriptOf(program, words, input);
  return writesIn(script).some(({ path }) => path === undefined) && !TEMPORARY.test(script);
}
