import type { ShellEffect } from "./effect.ts";
import { hasFlag, setOf } from "./words.ts";

const RELEASERS = setOf("standard-version commit-and-tag-version release-it semantic-release bumpversion bump2version");
const VERSIONING = /^(?:(?:npm|pnpm|yarn|lerna) version|cargo release|bump-my-version bump) \S/;

/** Whether a command raises the version, which as a rule makes a commit without a word. */
export function commitsVersion({ program, words }: ShellEffect): boolean {
  const raises = RELEASERS.has(program) || VERSIONING.test([program, ...words.slice(1, 3)].join(" "));
  return raises && !hasFlag(words, "--no-git-tag-version", "--no-commit", "--dry-run", "--json");
}
