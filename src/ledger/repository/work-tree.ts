import { History, lineage, type Node } from "./history.ts";
import type { InProgress, Status } from "./state.ts";

/** Git's own name for the place of a detached head, which no branch may take. */
export const DETACHED = "HEAD";

/** One checkout of a repository. */
export class WorkTree<Origin> {
  /** The highest directory known to lie in it, or "." while the conversation has named none. */
  root: string;
  /** Git made it at `root`, so the directories above belong to something else. */
  readonly isExact: boolean;
  readonly history: History<Origin>;
  branch: string | undefined;
  lastStatus: Status<Origin> | undefined;
  inProgress: InProgress<Origin> | undefined;
  /** Whether the conversation staged anything since the last commit. If not, someone else chose what goes in. */
  hasStaged = false;
  readonly stashes: string[][] = [];
  private current: Node<Origin> | undefined;

  constructor(root: string, isExact: boolean, history = new History<Origin>()) {
    this.root = root;
    this.isExact = isExact;
    this.history = history;
  }

  get tip(): Node<Origin> | undefined {
    return this.current;
  }

  set tip(node: Node<Origin> | undefined) {
    this.current = node;
    if (this.branch === undefined || this.branch === DETACHED) return;
    if (node) this.history.tips.set(this.branch, node);
    else this.history.tips.delete(this.branch);
  }

  tipOf(name: string): Node<Origin> | undefined {
    return name === "HEAD" || name === this.branch ? this.tip : this.history.tips.get(name);
  }

  checkOut(branch: string | undefined, tip: Node<Origin> | undefined): void {
    this.branch = branch;
    this.tip = tip;
    this.lastStatus = undefined;
  }

  /** Gives the checked-out branch its name, or a new one. */
  rename(branch: string): void {
    const tip = this.tip ?? this.history.tips.get(branch);
    if (branch !== DETACHED)
      for (const node of lineage(this.tip)) if (node.branch === this.branch) node.branch = branch;
    this.branch = branch;
    this.tip = tip;
  }

  /** Takes in which branch is checked out. Returns whether someone switched it out of sight. */
  observeBranch(branch: string): boolean {
    if (branch === this.branch || (branch === DETACHED && this.inProgress?.operation === "rebase")) return false;
    if (this.branch === undefined) {
      this.rename(branch);
      return false;
    }
    this.checkOut(branch, this.history.tips.get(branch));
    this.inProgress = undefined;
    this.history.doubtUnpushed();
    return true;
  }
}
