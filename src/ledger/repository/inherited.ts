import type { LeftOff } from "../carried/entries.ts";
import { resolvePath } from "../shell/paths.ts";
import type { Write } from "../tools/action.ts";
import type { Commit } from "./checkout.ts";
import type { Checkouts } from "./checkouts.ts";

/** Stands for the paths that a packet leaves unnamed. Whatever takes in the whole tree takes it too. */
const UNLISTED = "…";
/** The work behind a packet is a stretch of its own, after which anyone may have committed. */
const EARLIER_STRETCH = -1;
const MOST_INHERITED = 64;

/** The commit and the uncommitted changes that an earlier packet gave, which git's commands act on as on any other. */
export class Inherited {
  /** By path, a write that stands for all that were made to it. */
  readonly writes = new Map<string, Write>();
  #unlistedPath: string | undefined;

  takeIn(earlier: LeftOff, { current }: Checkouts): void {
    const { root, directory = root, uncommitted = [], hasMore, commit } = earlier;
    if (commit) {
      const { hash, subject, branch = earlier.branch, pushed, isMade, isHead } = commit;
      const known: Commit = { hash, subject, branch, pushed, origin: undefined };
      if (isMade) current.earlierCommit = known;
      if (isHead) current.head = known;
    }
    const listed = uncommitted.slice(0, MOST_INHERITED).map((path) => resolvePath(root, path));
    if (hasMore || uncommitted.length > MOST_INHERITED) this.#unlistedPath = resolvePath(directory, UNLISTED);
    // A packet lists the latest first.
    for (const path of new Set(listed.concat(this.#unlistedPath ?? []).reverse())) {
      const write: Write = { path, change: "edited", added: "", removed: "" };
      this.writes.set(path, write);
      current.addEdit(
        path,
        write,
        { isNew: false, mayBeNew: true, isStaged: false, mayBeStaged: true },
        EARLIER_STRETCH,
      );
    }
  }

  isPlaceholder(path: string): boolean {
    return path === this.#unlistedPath;
  }
}
