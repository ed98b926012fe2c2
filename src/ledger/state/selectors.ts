import type { CheckEffect } from "../shell/effect.ts";
import { setOf, type Words } from "../shell/words.ts";

// What limits a check besides its paths and a filter of test names.

/** By program, the flags whose values are all that it runs. */
const INCLUDES = new Map(
  Object.entries({
    cargo: setOf("-p --package --test"),
    mvn: setOf("-pl --projects"),
    npm: setOf("-w --workspace"),
    pnpm: setOf("-F"),
    vitest: setOf("--project"),
  }),
);
const EXCLUDES = setOf("--ignore --deselect --exclude --skip --testPathIgnorePatterns");
/** They take a bare word, right after these, for a part of a test's name. */
const BEFORE_NAME = setOf("cargo:test vitest:run vitest: jest:");

function valuesOf(words: Words, flags: ReadonlySet<string> | undefined): string[] {
  return words.flatMap((word, at) => {
    const [flag = "", value = words[at + 1] ?? ""] = word.split("=", 2);
    return flags?.has(flag) ? value.split(",") : [];
  });
}

function bareNames({ program, words }: CheckEffect): string[] {
  const at = BEFORE_NAME.has(`${program}:${words[1]}`) ? 2 : BEFORE_NAME.has(`${program}:`) ? 1 : words.length;
  return /^\w[\w-]*$/.test(words[at] ?? "") ? [words[at] as string] : [];
}

/** Whether the packages, projects and exclusions of one check leave in all that another ran. */
export function selectsAsMuch(wide: CheckEffect, narrow: CheckEffect): boolean {
  const includes = (own: readonly string[], other: readonly string[]): boolean =>
    own.length === 0 || (other.length > 0 && other.every((name) => own.includes(name)));
  const packagesOf = ({ program, words }: CheckEffect): string[] => valuesOf(words, INCLUDES.get(program));
  const excluded = valuesOf(narrow.words, EXCLUDES);
  return (
    includes(packagesOf(wide), packagesOf(narrow)) &&
    bareNames(wide).every((name) => narrow.words.some((word, at) => at > 0 && word.includes(name))) &&
    valuesOf(wide.words, EXCLUDES).every((name) => excluded.includes(name))
  );
}
