import { readSteps, type Step } from "../../ledger/repository/steps.ts";
import { contains, resolvePath } from "../../ledger/shell/paths.ts";
import { hasFlag, operands } from "../../ledger/shell/words.ts";
import { runsGit } from "../../ledger/tools/action.ts";
import { carriedRoot } from "../../ledger/voice/utterances.ts";
import type { Page } from "../page.ts";

// The edits behind an earlier packet are not in the ledger, so only the commands since can cast doubt on them.

/** Each is held against every file that the packet listed. */
const MOST_RESTORED = 64;

/** The files and folders that a command puts back. */
function pathsPutBack({ verb, words, directory = "." }: Step, root: string): string[] {
  if (verb === "reset") return hasFlag(words, "--hard") && contains(root, directory) ? [root] : [];
  const restores =
    verb === "checkout" ? !hasFlag(words, "-b", "-B") : verb === "restore" && !hasFlag(words, "--staged", "-S");
  return restores ? operands(words).map((path) => resolvePath(directory, path)) : [];
}

/** Of an earlier packet's files, those whose edits git may have dropped since. */
export function droppedSince({ ledger: { actions, utterances } }: Page, paths: readonly string[]): Set<string> {
  if (paths.length === 0) return new Set();
  const root = carriedRoot(utterances) ?? ".";
  const restored = actions.all
    .filter((action) => action.outcome === "ok" && runsGit(action))
    .flatMap(({ effects, startDirectory = root }) => readSteps(effects, startDirectory, false))
    .flatMap((step) => pathsPutBack(step, root))
    .slice(-MOST_RESTORED);
  return new Set(paths.filter((path) => restored.some((outer) => contains(outer, resolvePath(root, path)))));
}
