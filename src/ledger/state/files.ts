import type { LineRange } from "../../span.ts";
import type { ListedFile } from "../carried/entries.ts";
import type { FileChange } from "../shell/effect.ts";
import { baseName, foldersAbove, isAbsolute, pathKey } from "../shell/paths.ts";
import type { Action, Write } from "../tools/action.ts";
import { isScratch } from "./file-kinds.ts";

export interface FileRecord {
  path: string;
  /** Where it was named both ways, the folder from which the relative path leads to it. */
  namedFrom?: string;
  /** `seen` is a file that was named but never opened, and `restored` one that is back after it was deleted. */
  status: "seen" | "read" | "edited" | "created" | "deleted" | "restored";
  /** The change that an earlier packet gave. The writes behind that are not here. */
  earlierStatus?: ListedFile["status"];
  readonly writes: Write[];
  /** What a command that may have been passed over would have done to it since. */
  perhaps: FileChange | undefined;
  /** Whether a look found none, and nothing since may have brought it back. Unset where there is no news of it. */
  isMissing: boolean | undefined;
  /** The file that it was before any move, and whether it was edited under an earlier name. */
  movedFrom?: FileRecord | undefined;
  wasEditedBefore?: boolean;
  /** What has since become of the folder that it was last seen in. A worktree's commits outlive it. */
  lost?: "folder moved" | "worktree removed";
  /** The calls that read it, oldest first, each with how many writes came before. */
  readonly reads: { readonly action: Action; readonly writesBefore: number }[];
  /** What was last read of it, where that was a part. */
  lines: LineRange | undefined;
  lastTouch: Action | undefined;
}

/** A look-up compares no more files of one name than this, so ten thousand `index.ts` stay linear. */
const MOST_NAMESAKES = 32;
const FILES_CONSIDERED = 60;
const CHANGED_WEIGHT = 3;

/** The files of the conversation. A relative path and the absolute one that ends in it are the same file. */
export class FileTable {
  readonly #byPath = new Map<string, FileRecord>();
  readonly #byName = new Map<string, FileRecord[]>();
  readonly #byKey = new Map<string, FileRecord>();
  readonly all: FileRecord[] = [];
  /** The writes that found no file there. */
  readonly creations = new Set<Write>();
  /** The writes to a file that had been neither read nor written. */
  readonly firstTouches = new Set<Write>();

  exactly(path: string): FileRecord | undefined {
    return this.#byPath.get(path);
  }

  find(path: string): FileRecord | undefined {
    const endsIn = (long: string, short: string): boolean => !isAbsolute(short) && long.endsWith(`/${short}`);
    return (
      this.#byPath.get(path) ??
      this.#respelled(path) ??
      this.#byName
        .get(baseName(path))
        ?.slice(-MOST_NAMESAKES)
        .findLast((file) => endsIn(file.path, path) || endsIn(path, file.path))
    );
  }

  /** One that is gone may have been renamed to this very spelling. */
  #respelled(path: string): FileRecord | undefined {
    const file = this.#byKey.get(pathKey(path));
    return file?.status === "deleted" ? undefined : file;
  }

  /** @param isOwn Whether a relative path of this history can mean it. */
  record(path: string, isOwn = true): FileRecord {
    const known = this.#byPath.get(path);
    if (known?.path === path) return known;
    let file = known ?? this.find(path);
    // A bare name at the top of the project is not the namesake in some folder.
    if (file && file.path !== path && !isAbsolute(path) && !isAbsolute(file.path) && file.lastTouch) file = undefined;
    if (!file) {
      file = {
        path,
        status: "seen",
        writes: [],
        perhaps: undefined,
        isMissing: undefined,
        reads: [],
        lines: undefined,
        lastTouch: undefined,
      };
      this.all.push(file);
      if (path[1] === ":") this.#byKey.set(pathKey(path), file);
      if (isOwn && !this.#byName.get(baseName(path))?.push(file)) this.#byName.set(baseName(path), [file]);
    }
    const [long, short] = path.length > file.path.length ? [path, file.path] : [file.path, path];
    if (isAbsolute(long) && !isAbsolute(short)) file.namedFrom = long.slice(0, -short.length - 1);
    file.path = long;
    this.#byPath.set(path, file);
    return file;
  }
}

/** Newest first, and last those that were never touched. */
export function byLastTouch(a: FileRecord, b: FileRecord): number {
  return (b.lastTouch?.call.origin.sequence ?? -1) - (a.lastTouch?.call.origin.sequence ?? -1);
}

/**
 * The folder whose prefix, stated once, saves the most on the files touched lately. Relative paths would be read from
 * it too, so beside those it has to be one that they are seen to start from.
 */
export function sharedFolder(files: readonly FileRecord[]): string | undefined {
  const touched = files.filter(({ path, lastTouch }) => lastTouch && !isScratch(path)).sort(byLastTouch);
  const absolute = touched.filter(({ path }) => isAbsolute(path)).slice(0, FILES_CONSIDERED);
  const relative = touched.slice(0, FILES_CONSIDERED).filter(({ path }) => !isAbsolute(path));
  const counts = new Map<string, number>();
  for (const { path, writes } of absolute) {
    for (const folder of foldersAbove(path))
      counts.set(folder, (counts.get(folder) ?? 0) + (writes.length > 0 ? CHANGED_WEIGHT : 1));
  }
  // Squared, so that a deep folder with a few of the files loses to the one that holds nearly all.
  const saving = ([folder, count]: [string, number]): number => folder.length * count * count;
  const mayBeRoot = (folder: string): boolean =>
    relative.length === 0 ||
    absolute.some(({ namedFrom }) => namedFrom === folder) ||
    relative.some(({ path }) => counts.has(`${folder}/${path.split("/", 1)[0]}`));
  return [...counts].sort((a, b) => saving(b) - saving(a)).find(([folder]) => mayBeRoot(folder))?.[0];
}
