import { baseName } from "./paths.ts";

export type Words = readonly string[];

const NOTHING: ReadonlySet<string> = new Set();

/** Makes a table's row from names separated by white space. */
export function setOf(names: string): ReadonlySet<string> {
  return new Set(names.trim().split(/\s+/));
}

/** Turns rows of comma-separated phrases around, so that each phrase leads to its row's key. */
export function byPhrase<Key extends string>(rows: Readonly<Record<Key, string>>): ReadonlyMap<string, Key> {
  const keys = Object.keys(rows) as Key[];
  return new Map(keys.flatMap((key) => rows[key].split(",").map((phrase) => [phrase.trim(), key] as const)));
}

/** The program's name, without its folder, version or Windows extension. */
export function programName(word: string | undefined): string {
  if (!word) return "";
  if (!/[/\\.@]/.test(word)) return word;
  return baseName(word).replace(/\.(?:exe|cmd|bat)$|@[^@]*$|(?<=^python)3\.\d+$/, "");
}

/** The arguments that are neither flags nor the values of the `valued` flags. */
export function operands(words: Words, valued = NOTHING, from = 1): string[] {
  const found: string[] = [];
  let flagsEnded = false;
  for (let index = from; index < words.length; index++) {
    const word = words[index] as string;
    if (flagsEnded || word[0] !== "-" || word === "-") found.push(word);
    else if (word === "--") flagsEnded = true;
    else if (valued.has(word)) index++;
  }
  return found;
}

/** The index of the first operand at or after `from`, or the number of words. */
export function firstOperand(words: Words, valued = NOTHING, from = 1): number {
  let index = from;
  while (words[index]?.[0] === "-") index += valued.has(words[index] as string) ? 2 : 1;
  return Math.min(index, words.length);
}

/** The words of a `find` from the command that it runs on each match, if it runs one. */
export function commandRunByFind(words: Words): Words | undefined {
  const at = words.findIndex((word) => word === "-exec" || word === "-execdir");
  return at < 0 ? undefined : words.slice(at + 1);
}

/** The value of the first of these flags, written as `--flag value`, `--flag=value` or `-fvalue`. */
export function flagValue(words: Words, ...flags: string[]): string | undefined {
  for (let index = 1; index < words.length; index++) {
    const word = words[index] as string;
    if (word[0] !== "-") continue;
    for (const flag of flags) {
      if (word === flag) return words[index + 1];
      if (word.startsWith(`${flag}=`)) return word.slice(flag.length + 1);
      if (flag.length === 2 && word.startsWith(flag)) return word.slice(2);
    }
  }
  return undefined;
}

export function hasFlag(words: Words, ...flags: string[]): boolean {
  return flags.some((flag) => words.includes(flag));
}

/** Whether a one-letter flag is given, alone or in a cluster such as `-am`. */
export function hasLetter(words: Words, letter: string): boolean {
  return words.some((word) => word[0] === "-" && word.includes(letter) && /^-[A-Za-z]+$/.test(word));
}

/** False where the shell would put something else in the word's place. Brackets pass: web frameworks name files so. */
export function isLiteral(word: string): boolean {
  return word !== "" && !/[$`*?{\n]/.test(word);
}
