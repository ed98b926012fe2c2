import type { ShellEffect } from "../shell/effect.ts";
import { baseName, contains, foldersAbove, isAbsolute, resolvePath } from "../shell/paths.ts";
import type { Action } from "../tools/action.ts";
import { Checkout, type Commit } from "./checkout.ts";
import { ThrownAway } from "./thrown-away.ts";

/** The folder of a worktree that git is sure to have taken away. */
export interface Vacated {
  readonly root: string;
  readonly how: "moved" | "removed";
  readonly origin: Action;
  /** Another has been made in its place. */
  isRetaken: boolean;
}

const TEMPORARY = /^(?:\/private)?\/(?:tmp|var\/tmp|var\/folders)(?:\/|$)|\/AppData\/Local\/Temp(?:\/|$)/;
const HOME = /^(?:\/(?:Users|home)\/[^/]+|\/root|[A-Z]:\/Users\/[^/]+)(?=\/|$)/;
const WORKTREE_FOLDER = /\/(?:\.?worktrees|\.git\/wt)\/[^/]+/;
/** More than any real conversation visits. It bounds the search for a path's checkout. */
const MOST_CHECKOUTS = 64;

/** Works out from directories alone which checkout a command or a file belongs to. */
export class Checkouts {
  /** Where the work is. */
  current = new Checkout(".", "found");
  readonly thrownAway = new ThrownAway();
  /** By call, the checkouts that stayed at their commit, and so changed no file. */
  readonly idleSwitches = new Map<Action, ReadonlySet<ShellEffect>>();
  /** Counts the stretches of work, between which the user or a helper may have committed. */
  stretch = 0;
  /** By root. */
  readonly vacated = new Map<string, Vacated>();
  #all = [this.current];
  /** The first directory that the conversation is known to have run in. */
  #start: string | undefined;

  startIn(directory: string): void {
    if (this.#start !== undefined || !isAbsolute(directory)) return;
    this.#start = directory;
    this.at(directory);
  }

  /** Spells `~` out, where the starting directory shows what it stands for. */
  expand(path: string): string {
    if (path !== "~" && !path.startsWith("~/")) return path;
    return (HOME.exec(this.#start ?? "")?.[0] ?? "~") + path.slice(1);
  }

  /** The innermost known checkout that holds a path. */
  holding(path: string): Checkout | undefined {
    if (!isAbsolute(path)) return /^\.\.|[$`]/.test(path) ? undefined : this.current;
    let known: Checkout | undefined;
    for (const checkout of this.#all) {
      if (checkout.kind === "worktree" && !isAbsolute(checkout.root)) checkout.placeBy(path);
      if (checkout.root.length > (known?.root.length ?? -1) && contains(checkout.root, path)) known = checkout;
    }
    const folder = known && WORKTREE_FOLDER.exec(path.slice(known.root.length));
    if (known && folder) {
      return this.add(path.slice(0, known.root.length + folder.index + folder[0].length), "guessed", known.commits);
    }
    if (known || this.current.root !== ".") return known;
    const isSetting = path.replace(HOME, "~").startsWith("~/.");
    return isSetting || this.isScratch(path) ? undefined : this.current;
  }

  /** The checkout that git finds from a directory. */
  at(directory = "."): Checkout {
    const isBelow = ({ root, kind }: Checkout): boolean =>
      kind === "found" && contains(directory, root) && !WORKTREE_FOLDER.test(root.slice(directory.length));
    const found = this.holding(directory) ?? (this.isScratch(directory) ? undefined : this.#all.find(isBelow));
    if (found && isAbsolute(directory) && !contains(found.root, directory)) found.root = directory;
    return found ?? this.#all.find(({ root }) => root === directory) ?? this.add(directory, "found");
  }

  add(root: string, kind: Checkout["kind"], commits?: Commit[]): Checkout {
    const checkout = new Checkout(root, kind, commits);
    this.#all = [...this.#all.filter((other) => other.root !== root).slice(-MOST_CHECKOUTS), checkout];
    return checkout;
  }

  remove(root: string): void {
    this.#all = this.#all.filter((checkout) => checkout.root !== root);
    if (this.current.root !== root) return;
    this.current = this.#all.find(({ commits }) => commits === this.current.commits) ?? this.add(".", "found");
  }

  /** The worktree whose path alone ends in the names given. Git tries that before it reads them as a path. */
  worktreeEndingIn(names: string, commits: Commit[]): Checkout | undefined {
    const found = this.#all.filter(
      (checkout) => checkout.isWorktree && checkout.commits === commits && checkout.root.endsWith(`/${names}`),
    );
    return found.length === 1 ? found[0] : undefined;
  }

  /** As with `mv`, a folder that exists takes it in. One that was made out of sight is known from here on. */
  moveWorktree(from: string, to: string, commits: Commit[]): void {
    const exists = this.#all.some(({ root }) => root !== to && contains(to, root));
    const place = exists ? resolvePath(to, baseName(from)) : to;
    const moved = this.#all.find(({ root }) => root === from);
    if (moved) moved.relocate(place);
    else this.add(place, "worktree", commits);
    this.vacated.delete(place);
  }

  /** Takes in that there is a folder at a path. */
  retake(path: string): void {
    for (const folder of this.vacated.size > 0 ? [...foldersAbove(path), path] : []) {
      const vacated = this.vacated.get(folder);
      if (vacated) vacated.isRetaken = true;
    }
  }

  removeWorktreesIn(folder: string): void {
    for (const { isWorktree, root } of this.#all) if (isWorktree && contains(folder, root)) this.remove(root);
  }

  /** An experiment in a temporary folder is not the work, but a worktree is none, wherever it lies. */
  workIn(checkout: Checkout): void {
    if (checkout.isWorktree || !this.isScratch(checkout.root)) this.current = checkout;
    this.current.wasWorkedIn = true;
  }

  /** A checkout of each other repository that was committed to. */
  others(): Checkout[] {
    const committed = this.#all.filter(
      ({ commits, head, root }) =>
        commits !== this.current.commits && head && commits.includes(head) && !this.isScratch(root),
    );
    return [...new Map(committed.map((checkout) => [checkout.commits, checkout])).values()];
  }

  isScratch(path: string): boolean {
    return /[$`]/.test(path) || (TEMPORARY.test(path) && !contains(this.#start ?? "\0", path));
  }
}
