import { contains, isAbsolute } from "../shell/paths.ts";
import type { History } from "./history.ts";
import { WorkTree } from "./work-tree.ts";

const TEMPORARY = /^(?:\/private)?\/(?:tmp|var\/tmp|var\/folders)(?:\/|$)|\/AppData\/Local\/Temp(?:\/|$)|[$`]/;
const HOME = /^(?:\/(?:Users|home)\/[^/]+|\/root|[A-Z]:\/Users\/[^/]+)(?=\/|$)/;
const WORKTREE_FOLDER = /\/(?:\.?worktrees|\.git\/wt)\/[^/]+/;
/** More than any real conversation visits; it bounds the search for a path's tree. */
const MAX_TREES = 64;

/** Works out from directories alone which checkout a command or a file belongs to. */
export class WorkTrees<Origin> {
  /** The one worked in most recently comes last. */
  private trees: WorkTree<Origin>[] = [];
  /** The first directory that the conversation is known to have run in. */
  private start: string | undefined;
  /** The tree of commands whose directory is unknown. */
  private unplaced: WorkTree<Origin> | undefined;

  startIn(directory: string): void {
    if (this.start !== undefined || !isAbsolute(directory)) return;
    this.start = directory;
    this.at(directory);
  }

  /** Spells `~` out, where the starting directory shows what it stands for. */
  expand(path: string): string {
    const home = /^~(?:\/|$)/.test(path) ? HOME.exec(this.start ?? "")?.[0] : undefined;
    return home ? home + path.slice(1) : path;
  }

  /** The innermost known tree that holds a path. */
  holding(path: string): WorkTree<Origin> | undefined {
    let innermost: WorkTree<Origin> | undefined;
    for (const tree of this.trees) {
      if (contains(tree.root, path) && tree.root.length > (innermost?.root.length ?? 0)) innermost = tree;
    }
    if (innermost) return WORKTREE_FOLDER.test(path.slice(innermost.root.length)) ? undefined : innermost;
    if (!isAbsolute(path)) return path.startsWith("..") ? undefined : this.unplaced;
    const isSetting = path.replace(HOME, "~").startsWith("~/.");
    return this.unplaced?.root === "." && !isSetting && !this.isScratch(path) ? this.unplaced : undefined;
  }

  /** The tree that git finds from a directory. */
  at(directory = "."): WorkTree<Origin> {
    const known = /[$`]/.test(directory) ? this.trees.find(({ root }) => root === directory) : this.holding(directory);
    if (known?.root === "." && isAbsolute(directory)) known.root = directory;
    if (known) return known;
    if (!isAbsolute(directory) && !directory.startsWith("..") && !this.isScratch(directory)) {
      this.unplaced = this.main() ?? this.create(".", false);
      return this.unplaced;
    }
    // What lies inside a known tree without belonging to it is one of its worktrees.
    const around = this.trees.find(({ root }) => contains(root, directory) && !this.isScratch(directory));
    const below = this.trees.find(
      ({ root, isExact }) =>
        !isExact && contains(directory, root) && !WORKTREE_FOLDER.test(root.slice(directory.length)),
    );
    if (!below || this.isScratch(directory)) return this.create(directory, false, around?.history);
    below.root = directory;
    return below;
  }

  /** Starts afresh at a directory where git has just made a checkout. */
  create(root: string, isExact: boolean, history?: History<Origin>): WorkTree<Origin> {
    this.remove(root);
    const tree = new WorkTree(root, isExact, history);
    if (this.trees.length >= MAX_TREES) this.trees.shift();
    this.trees.unshift(tree);
    return tree;
  }

  remove(root: string): void {
    this.trees = this.trees.filter((tree) => tree.root !== root);
  }

  noteWorkIn(tree: WorkTree<Origin>): void {
    if (this.trees.at(-1) !== tree && this.trees.includes(tree))
      this.trees = [...this.trees.filter((other) => other !== tree), tree];
  }

  /** The tree that was last worked in, experiments in temporary folders aside. */
  main(): WorkTree<Origin> | undefined {
    const lasting = this.trees.filter(({ root }) => !this.isScratch(root));
    // A worktree is no experiment, wherever it lies, once its branch has gained a commit.
    const gainedCommit = ({ tip, branch, history }: WorkTree<Origin>): boolean =>
      tip?.kind === "made" && tip.branch === branch && lasting.some((tree) => tree.history === history);
    return this.trees.findLast((tree) => lasting.includes(tree) || gainedCommit(tree));
  }

  private isScratch(path: string): boolean {
    if (/[$`]/.test(path) && !isAbsolute(path)) return true;
    if (!TEMPORARY.test(path)) return false;
    return this.start === undefined || /\/[$`]/.test(path) || !contains(this.start, path);
  }
}
