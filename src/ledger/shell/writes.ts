import type { Action, FileChange } from "./effect.ts";
import { readPatch } from "./patch.ts";
import { baseName } from "./paths.ts";
import { isFile } from "./reads.ts";
import { flagValue, hasFlag, hasLetter, operands, setOf, type Words } from "./words.ts";

/** Gives undefined where, with these arguments, the program writes nothing. */
type Writer = (words: Words, input: string | undefined) => Action[] | undefined;

const SCRIPT_FLAGS = setOf("-e -f --expression --file");
const TOUCH_VALUED = setOf("-t -d -r");
const TRANSFER_VALUED = setOf("-t");
const POWERSHELL_VALUED = setOf("-Value -Encoding -ItemType");

const remove: Writer = (words) => writes(operands(words), "deleted");
const applyPatch: Writer = (words, input) =>
  hasFlag(words, "--check", "--dry-run", "--stat")
    ? undefined
    : readPatch(input ?? words[1] ?? "").map(({ path, change }) => ({ type: "write", path, change }));
const setContent: Writer = (words) =>
  writes(operands(words, POWERSHELL_VALUED).slice(0, 1), hasFlag(words, "-Append") ? "edited" : "created");

export const WRITERS: ReadonlyMap<string, Writer> = new Map<string, Writer>([
  ["rm", remove],
  ["unlink", remove],
  ["Remove-Item", remove],
  ["touch", (words) => writes(operands(words, TOUCH_VALUED), "created")],
  ["tee", (words) => writes(operands(words), hasFlag(words, "-a", "--append") ? "edited" : "created")],
  ["cp", copy],
  ["Copy-Item", copy],
  ["mv", move],
  ["Move-Item", move],
  ["sed", sedInPlace],
  ["gsed", sedInPlace],
  ["perl", perlInPlace],
  ["apply_patch", applyPatch],
  ["applypatch", applyPatch],
  ["patch", applyPatch],
  ["Set-Content", setContent],
  ["Out-File", setContent],
  ["Add-Content", (words) => writes(operands(words, POWERSHELL_VALUED).slice(0, 1), "edited")],
  ["git rm", (words, input) => (hasFlag(words, "--cached") ? undefined : remove(words, input))],
  ["git mv", move],
  ["git apply", applyPatch],
]);

/** The files that a program changes: none if it changes files that it doesn't name, undefined if it is no writer. */
export function writeActions(program: string, words: Words, input: string | undefined): Action[] | undefined {
  return WRITERS.get(program)?.(words, input);
}

export function writes(paths: Words, change: FileChange): Action[] {
  return paths.filter(isFile).map((path) => ({ type: "write", path, change }));
}

function transfer(words: Words): { sources: Words; targets: Action[] } {
  const sources = operands(words, TRANSFER_VALUED);
  const folder = flagValue(words, "-t", "--target-directory");
  const target = folder ?? sources.pop() ?? "";
  const intoFolder = folder !== undefined || sources.length > 1 || /(?:^|\/)\.{0,2}$/.test(target);
  return { sources, targets: intoFolder ? putInto(target, sources) : putAt(target, sources[0]) };
}

function putInto(folder: string, sources: Words): Action[] {
  const prefix = folder.endsWith("/") ? folder : `${folder}/`;
  const paths = sources.filter(baseName).map((source) => prefix + baseName(source));
  return writes(paths, "created");
}

/** A file with an extension that goes to a name without one may be going into a folder. */
function putAt(path: string, source: string | undefined): Action[] {
  if (source === undefined || !isFile(source) || !isFile(path)) return [];
  const name = baseName(source);
  const nameInside = name.includes(".", 1) && !baseName(path).includes(".", 1) ? name : undefined;
  return [{ type: "write", path, change: "created", nameInside }];
}

/** Told not to overwrite, a command does nothing where its target is there. */
function unlessSpared(words: Words, actions: Action[]): Action[] {
  const spares = /^(?:cp|mv)$/.test(words[0] ?? "") && (hasLetter(words, "n") || hasFlag(words, "--no-clobber"));
  return spares ? actions.map((action) => ({ ...action, isConditional: true })) : actions;
}

function copy(words: Words): Action[] {
  return unlessSpared(words, transfer(words).targets);
}

function move(words: Words): Action[] {
  const { sources, targets } = transfer(words);
  return unlessSpared(words, writes(sources, "deleted").concat(targets));
}

function sedInPlace(words: Words): Action[] | undefined {
  const flag = words.findIndex((word) => /^(?:-[Enrsz]{0,3}i|--in-place)/.test(word));
  if (flag < 0) return undefined;
  // BSD sed takes the backup suffix, often empty, as a word of its own.
  const hasSuffix = /^(?:\.\w+)?$/.test(words[flag + 1] ?? "-");
  const files = operands(hasSuffix ? words.toSpliced(flag + 1, 1) : words, SCRIPT_FLAGS);
  const scriptIsFlagged = words.some((word) => SCRIPT_FLAGS.has(word) || word.startsWith("--expression="));
  return writes(scriptIsFlagged ? files : files.slice(1), "edited");
}

function perlInPlace(words: Words): Action[] | undefined {
  if (!words.some((word) => /^-[0-9lnpw]{0,8}i/.test(word))) return undefined;
  return writes(operands(words).slice(1), "edited");
}
