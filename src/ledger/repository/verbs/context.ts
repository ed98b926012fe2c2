import { resolvePath } from "../../shell/paths.ts";
import { isLiteral, type Words } from "../../shell/words.ts";
import { covers, type Edits, EVERY_PATH, type PathTest } from "../edits.ts";
import type { GitOutput } from "../git-output.ts";
import type { Step } from "../steps.ts";
import type { WorkTree } from "../work-tree.ts";
import type { WorkTrees } from "../work-trees.ts";

/** What a verb's handler works with: one step of a command line, and the tree that it ran in. */
export interface Context<Origin> {
  readonly step: Step;
  /** The steps of the same line before and after it. */
  readonly earlier: readonly Step[];
  readonly later: readonly Step[];
  readonly output: GitOutput;
  /** The `[branch hash] subject` lines that no earlier step has claimed. */
  readonly banners: RegExpExecArray[];
  readonly origin: Origin;
  readonly tree: WorkTree<Origin>;
  readonly trees: WorkTrees<Origin>;
  readonly edits: Edits;
}

export type Handler = <Origin>(context: Context<Origin>) => void;

export function locate<Origin>({ step, trees }: Context<Origin>, path: string): string {
  return trees.expand(resolvePath(step.directory, path));
}

/** The paths that pathspecs match. One that can't be read matches all, which errs towards saying less. */
export function matching<Origin>(context: Context<Origin>, pathspecs: Words): PathTest {
  if (pathspecs.length === 0 || pathspecs.some((spec) => !isLiteral(spec) || spec[0] === ":")) return EVERY_PATH;
  const outers = pathspecs.map((spec) => locate(context, spec));
  return (path) => outers.some((outer) => covers(outer, path));
}

/** Whoever switched the branch out of sight may have committed or stashed as well. */
export function observeBranch<Origin>({ tree, edits }: Pick<Context<Origin>, "tree" | "edits">, branch: string): void {
  if (tree.observeBranch(branch)) edits.take();
}
