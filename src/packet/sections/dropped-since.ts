import type { ShellEffect } from "../../ledger/shell/effect.ts";
import { readGit } from "../../ledger/shell/git.ts";
import { baseName } from "../../ledger/shell/paths.ts";
import { hasFlag, operands } from "../../ledger/shell/words.ts";
import type { Page } from "../page.ts";

// The edits behind an earlier packet are not in the ledger, so only the commands since can cast doubt on them.

/** The last parts of the paths that a command puts back, with "." for all. */
function namesRestoredBy(effect: ShellEffect): string[] {
  if (effect.type !== "git") return [];
  const { verb, words } = readGit(effect.words);
  if (verb === "reset") return hasFlag(words, "--hard") ? ["."] : [];
  const restores = verb === "checkout" || (verb === "restore" && !hasFlag(words, "--staged"));
  return restores ? operands(words).map(baseName) : [];
}

/** Tells whether git may have dropped a file's edits since an earlier packet. */
export function droppedSince({ ledger: { actions } }: Page): (path: string) => boolean {
  const ran = actions.all.filter(({ outcome }) => outcome !== "refused");
  const names = new Set(ran.flatMap(({ effects }) => effects.flatMap(namesRestoredBy)));
  return (path) => names.has(".") || path.split("/").some((name) => names.has(name));
}
