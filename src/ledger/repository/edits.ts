import { contains, isAbsolute } from "../shell/paths.ts";

export type PathTest = (path: string) => boolean;

export const EVERY_PATH: PathTest = () => true;

/** Each git command is held against every uncommitted path, so only the newest are followed. */
const MAX_UNCOMMITTED = 500;

export function noteUncommitted(uncommitted: Map<string, boolean>, path: string, staged: boolean): void {
  uncommitted.set(path, staged);
  if (uncommitted.size > MAX_UNCOMMITTED) uncommitted.delete(uncommitted.keys().next().value as string);
}

/** A view of the edits not yet committed, limited to the paths that one work tree may hold. */
export class Edits {
  /** For each path, whether its latest edit is staged. */
  private readonly staged: Map<string, boolean>;
  private readonly holds: PathTest;

  constructor(staged: Map<string, boolean>, holds: PathTest) {
    this.staged = staged;
    this.holds = holds;
  }

  paths(test = EVERY_PATH): string[] {
    return [...this.staged.keys()].filter((path) => test(path) && this.holds(path));
  }

  readonly isStaged: PathTest = (path) => this.staged.get(path) === true;

  put(paths: readonly string[], staged: boolean): void {
    for (const path of paths) noteUncommitted(this.staged, path, staged);
  }

  /** Removes and returns the paths that are committed, undone, or no longer known to be uncommitted. */
  take(test = EVERY_PATH): string[] {
    const paths = this.paths(test);
    for (const path of paths) this.staged.delete(path);
    return paths;
  }
}

/** Whether a path is, or lies under, another. Where only one of them is absolute, their shared part decides. */
export function covers(outer: string, path: string): boolean {
  if (isAbsolute(outer) === isAbsolute(path)) return contains(outer, path);
  if (isAbsolute(outer)) return outer.endsWith(`/${path}`);
  return outer === "." || `${path}/`.includes(`/${outer}/`);
}
