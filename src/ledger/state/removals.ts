import { createdFiles, GitOutput } from "../repository/git-output.ts";
import { readGit } from "../shell/git.ts";
import { resolvePath } from "../shell/paths.ts";
import { hasFlag, hasLetter, operands, setOf } from "../shell/words.ts";
import { type Action, outputText, type Write } from "../tools/action.ts";

const RESTORING_VERBS = setOf("checkout restore submodule");
const MERGING_VERBS = setOf("pull merge");

/** The last time that a command took a path away, which may have been a folder. */
interface Removal {
  readonly order: number;
  readonly isMove: boolean;
  readonly isConditional: boolean;
}

export function removesFolders({ effects }: Action): boolean {
  // The effects of one command share its words, and a command may name thousands of files.
  const commands = new Set(effects.filter(({ type }) => type === "write").map(({ words }) => words));
  return [...commands].some(
    (words) => hasLetter(words, "r") || hasLetter(words, "R") || hasFlag(words, "--recursive", "-Recurse"),
  );
}

/** The paths that git put into the work tree after the line's own writes. Those of a merge are from the root. */
export function restoredBy(action: Action): string[] {
  const { effects, directory } = action;
  const commands = effects
    .slice(effects.findLastIndex(({ type }) => type === "write") + 1)
    .flatMap(({ type, words }) => (type === "git" ? readGit(words) : []));
  const named = commands
    .filter(({ verb, words }) => RESTORING_VERBS.has(verb) && !hasFlag(words, "--staged", "deinit"))
    .flatMap(({ words }) => operands(words).map((path) => resolvePath(directory, path)));
  if (!commands.some(({ verb }) => MERGING_VERBS.has(verb))) return named;
  return named.concat(createdFiles(new GitOutput(outputText(action))));
}

/** A command that removes or moves a folder names none of its files, so their fate is looked up afterwards. */
export class Removals {
  readonly #byPath = new Map<string, Removal>();
  #writes = 0;

  get isEmpty(): boolean {
    return this.#byPath.size === 0;
  }

  /** How many writes have been noted. */
  get order(): number {
    return this.#writes;
  }

  note({ path, change, movedFrom, isConditional = false }: Write, isRecursive: boolean): void {
    const order = ++this.#writes;
    if (change !== "deleted") this.undo(path);
    else if (isRecursive) this.#byPath.set(path, { order, isMove: false, isConditional });
    if (movedFrom !== undefined) this.#byPath.set(movedFrom, { order, isMove: true, isConditional });
  }

  undo(path: string): void {
    this.#byPath.delete(path);
  }

  /** The first that took away one of a file's folders since it was last seen. */
  firstOf(folders: readonly string[], seenAt: number): Removal | undefined {
    let first: Removal | undefined;
    for (const folder of folders) {
      const removal = this.#byPath.get(folder);
      if (removal && removal.order > seenAt && removal.order < (first?.order ?? Number.POSITIVE_INFINITY))
        first = removal;
    }
    return first;
  }
}
