import { sameHash } from "./git-output.ts";
import type { Commit, Push } from "./state.ts";

/** A commit that was made or seen, or a gap: any number of unseen commits, such as a pull brings. */
export interface Node<Origin> {
  readonly kind: "made" | "seen" | "gap";
  readonly origin: Origin;
  readonly parent?: Node<Origin>;
  /** The tip that was merged in. */
  readonly merged?: Node<Origin>;
  /** The edited paths that went into it, which a soft reset gives back. */
  readonly paths?: readonly string[];
  hash?: string;
  subject?: string;
  branch?: string;
  pushed?: boolean;
}

/** Bounds each walk down a branch, and with it the cost of a conversation of very many commits. */
const MAX_ANCESTORS = 500;

/** The known part of a repository's commit graph, which its worktrees share. */
export class History<Origin> {
  readonly tips = new Map<string, Node<Origin>>();
  lastPush: Push<Origin> | undefined;
  private readonly made = new Set<Node<Origin>>();
  private readonly unpushed = new Set<Node<Origin>>();

  add(node: Node<Origin>): Node<Origin> {
    this.made.add(node);
    this.unpushed.add(node);
    node.pushed = false;
    return node;
  }

  drop(node: Node<Origin>): void {
    this.made.delete(node);
  }

  markPushed(tip: Node<Origin> | undefined): void {
    const waiting = [tip];
    while (waiting.length > 0) {
      const node = waiting.pop();
      if (!node || node.pushed) continue;
      node.pushed = true;
      waiting.push(node.parent, node.merged);
    }
  }

  /** Something may have been pushed out of sight, so no commit can be called unpushed any longer. */
  doubtUnpushed(): void {
    for (const node of this.unpushed) node.pushed ||= undefined;
    this.unpushed.clear();
  }

  commits(): Commit<Origin>[] {
    return [...this.made].map(toCommit);
  }
}

/** A tip and its first parents, newest first. */
export function lineage<Origin>(tip: Node<Origin> | undefined): Node<Origin>[] {
  const nodes: Node<Origin>[] = [];
  for (let node = tip; node && nodes.length < MAX_ANCESTORS; node = node.parent) nodes.push(node);
  return nodes;
}

export function findByHash<Origin>(tip: Node<Origin> | undefined, hash: string): Node<Origin> | undefined {
  return /^[0-9a-f]{6,64}$/.test(hash) ? lineage(tip).find((node) => sameHash(node.hash, hash)) : undefined;
}

export function toCommit<Origin>({ hash, subject, branch, pushed, origin }: Node<Origin>): Commit<Origin> {
  return { hash, subject, branch, pushed, origin };
}
