import { foldersAbove } from "../shell/paths.ts";
import type { Intent } from "./action.ts";

/** A few bytes of path can name many, and the weight of a call doesn't allow for them. */
const MOST_FOLDERS = 4096;

/** Tells the folders among paths, by the files that earlier calls named. Few commands ask, so it reads those only then. */
export function folderTest(earlier: readonly Intent[]): (path: string) => boolean {
  const folders = new Set<string>();
  let read = 0;
  return (path) => {
    for (; read < earlier.length; read++) {
      const { reads, writes } = earlier[read] as Intent;
      for (const file of [...reads, ...writes])
        if (folders.size < MOST_FOLDERS) for (const folder of foldersAbove(file.path)) folders.add(folder);
    }
    return folders.has(path);
  };
}
