import { resolvePath } from "./paths.ts";
import { firstOperand, hasFlag, operands, setOf, type Words } from "./words.ts";

/** A git command with the options before its verb taken off. */
export interface GitCommand {
  readonly verb: string;
  /** From the verb on. */
  readonly words: Words;
  /** The value of `-C` or `--git-dir`. */
  readonly directory: string | undefined;
}

/** The flags of `checkout` and `switch` that name a new branch. */
export const CREATING: ReadonlySet<string> = setOf("-b -B -c -C -qb -qc --create --orphan");
const GLOBAL_VALUED = setOf("-C -c --git-dir --work-tree --namespace");
const CHANGING_VERBS = setOf(`add am apply checkout cherry-pick clean clone commit fetch filter-branch filter-repo init
  merge mv pull push rebase reset restore revert rm switch update-index update-ref`);
const LISTING_FLAGS =
  /^(?:-[alrv]+$|-n\d*$|--(?:list|all|remotes|show-current|contains|merged|no-merged|points-at|sort|format))/;

const unlessListing = (words: Words): boolean =>
  operands(words).length > 0 && !words.some((word) => LISTING_FLAGS.test(word));
const withSubcommand = (names: string): ((words: Words) => boolean) => {
  const changing = setOf(names);
  return (words) => changing.has(operands(words)[0] ?? "");
};

/** Verbs that either list or change, by their arguments. */
const SOMETIMES_CHANGING = new Map<string, (words: Words) => boolean>([
  ["branch", unlessListing],
  ["tag", unlessListing],
  ["stash", (words) => words[1] !== "list" && words[1] !== "show"],
  ["config", (words) => hasFlag(words, "--unset") || (operands(words).length > 1 && !hasFlag(words, "get", "--get"))],
  ["remote", withSubcommand("add remove rm rename set-url prune")],
  ["worktree", withSubcommand("add remove move prune")],
  ["submodule", withSubcommand("add update init deinit sync")],
  ["bisect", withSubcommand("start good bad skip reset run")],
]);

export function readGit(words: Words): GitCommand {
  const verbAt = firstOperand(words, GLOBAL_VALUED);
  let directory: string | undefined;
  for (let index = 1; index < verbAt; index++) {
    const word = words[index] as string;
    if (word === "-C") directory = resolvePath(directory, words[++index] ?? ".");
    else if (word.startsWith("--git-dir")) {
      const gitDirectory = word.split("=")[1] ?? words[++index] ?? ".";
      directory = resolvePath(directory, gitDirectory.replace(/(?:^|\/)\.git\/?$/, "") || ".");
    }
  }
  return { verb: words[verbAt] ?? "", words: words.slice(verbAt), directory };
}

export function changesRepository({ verb, words }: GitCommand): boolean {
  if (!CHANGING_VERBS.has(verb) && !SOMETIMES_CHANGING.get(verb)?.(words)) return false;
  if (hasFlag(words, "--dry-run", "--help", "-h", "--check")) return false;
  return !(
    ["push", "clean", "add", "rm"].includes(verb) && words.some((word) => /^-[a-z]{0,3}n[a-z]{0,3}$/.test(word))
  );
}
