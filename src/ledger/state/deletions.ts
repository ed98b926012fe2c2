import { readSteps } from "../repository/steps.ts";
import type { ShellEffect } from "../shell/effect.ts";
import { foldersAbove, resolvePath } from "../shell/paths.ts";
import { setOf } from "../shell/words.ts";
import type { Action } from "../tools/action.ts";
import type { FileRecord, FileTable } from "./files.ts";

/** These are given the name of a process, a service or a tracked file, and make nothing by it. */
const ONLY_NAMING = setOf("pkill killall pgrep lsof systemctl docker docker-compose podman svn hg jj");
const MOST_ARGUMENTS = 32;
const NONE: readonly FileRecord[] = [];

function mayMakeFiles({ type, program }: ShellEffect): boolean {
  return type === "other" && !ONLY_NAMING.has(program);
}

/** Finds the deleted file or folder that a path leads to or through. */
export class Deletions {
  readonly #files: FileTable;
  /** Of the deleted paths. Every read asks, and this spares most of them the look-ups. */
  readonly #lengths = new Set<number>();

  constructor(files: FileTable) {
    this.#files = files;
  }

  note(path: string): void {
    this.#lengths.add(path.length);
  }

  at(path: string): readonly FileRecord[] {
    if (this.#lengths.size === 0) return NONE;
    const found: FileRecord[] = [];
    for (const each of [...foldersAbove(path), path]) {
      const file = this.#lengths.has(each.length) ? this.#files.exactly(each) : undefined;
      if (file?.status === "deleted") found.push(file);
    }
    return found;
  }

  /** What a program of unknown effect was given after the line's own deletions, as in `rm -r out && gen out`. */
  perhapsUndoneBy({ effects, startDirectory }: Action): readonly FileRecord[] {
    if (this.#lengths.size === 0 || !effects.some(mayMakeFiles)) return NONE;
    return readSteps(effects, startDirectory, false)
      .slice(effects.findLastIndex((effect) => effect.type === "write" && effect.change === "deleted") + 1)
      .filter(({ effect }) => mayMakeFiles(effect))
      .flatMap(({ words, directory }) =>
        words
          .slice(1, MOST_ARGUMENTS)
          .flatMap((word) => this.at(resolvePath(directory, word.replace(/^--[\w-]+=/, "")))),
      );
  }
}
