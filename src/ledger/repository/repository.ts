import type { FileChange, ShellEffect } from "../shell/effect.ts";
import { contains, resolvePath } from "../shell/paths.ts";
import { hasLetter, programName, setOf } from "../shell/words.ts";
import { Edits, noteUncommitted } from "./edits.ts";
import { GitOutput, pushedRefs, SAYS } from "./git-output.ts";
import { toCommit } from "./history.ts";
import type { RepositoryState } from "./state.ts";
import { readSteps, type Step } from "./steps.ts";
import { type Context, observeBranch } from "./verbs/context.ts";
import { CHANGES, OBSERVATIONS } from "./verbs/handlers.ts";
import { type PullRequests, pullRequest } from "./verbs/pull-requests.ts";
import { DETACHED, type WorkTree } from "./work-tree.ts";
import { WorkTrees } from "./work-trees.ts";

export type { Commit, RepositoryState } from "./state.ts";

export interface Run {
  readonly command: string;
  readonly effects: readonly ShellEffect[];
  /** Without the harness's envelope. The spans of `lastStatus` point into it. */
  readonly output: string;
  readonly failed: boolean;
  /** Where the line started, if not in the last noted location. */
  readonly directory?: string;
}

/** How many steps on either side a step's handler may consult, which keeps a very long line linear. */
const NEIGHBOURS = 32;
const LEAVE_FILES_ALONE = setOf("push fetch tag branch remote config worktree clone");
const OTHER_GIT_CLIENTS = setOf("jj gt sl hub git-town lazygit cz");

/** Replays a conversation's edits and commands, in order, into what is known of its repository. */
export class RepositoryTracker<Origin> {
  private readonly trees = new WorkTrees<Origin>();
  private readonly uncommitted = new Map<string, boolean>();
  private readonly pullRequests: PullRequests<Origin> = new Map();
  private directory: string | undefined;
  private loggedBranch: string | undefined;

  /** Takes in what a log says of its own surroundings. */
  noteLocation({ directory, branch }: { readonly directory?: string; readonly branch?: string }): void {
    if (directory) {
      this.directory = resolvePath(undefined, directory);
      this.trees.startIn(this.directory);
    }
    // Logs repeat a branch long after it was left, so only a change is news.
    if (!branch || branch === this.loggedBranch) return;
    this.loggedBranch = branch;
    // They also say "HEAD" outside any repository.
    if (branch === DETACHED) return;
    const tree = this.trees.at(this.directory);
    observeBranch({ tree, edits: this.editsIn(tree) }, branch);
  }

  /** For edits made by tools. Those made through the shell are taken from `noteRun`, in their place in the line. */
  noteEdit(path: string, _origin?: Origin): void {
    const absolute = this.trees.expand(resolvePath(this.directory, path));
    if (/(?:^|\/)\.git\/(?!wt\/)/.test(absolute)) return;
    noteUncommitted(this.uncommitted, absolute, false);
    const tree = this.trees.holding(absolute);
    if (!tree) return;
    tree.lastStatus = undefined;
    this.trees.noteWorkIn(tree);
  }

  noteRun(run: Run, origin: Origin): void {
    if (run.effects.every(isIrrelevant)) return;
    const start = run.directory === undefined ? this.directory : resolvePath(this.directory, run.directory);
    if (start !== undefined) this.trees.startIn(start);
    const output = new GitOutput(run.output);
    const steps = readSteps(run.effects, start, output, run.failed);
    const usesGit = steps.some(({ verb }) => verb !== "");
    if (usesGit && output.has(SAYS.notARepository)) {
      // The folders below may then each be a repository of their own.
      const [first, second] = new Set(steps.filter(({ verb }) => verb !== "").map(({ directory }) => directory));
      if (first !== undefined && second === undefined && !steps.some(({ verb }) => verb === "init"))
        this.trees.remove(first);
      return;
    }
    const banners = usesGit ? [...output.all(SAYS.committed)] : [];

    steps.forEach((step, index) => {
      if (step.effect.type === "write") this.noteWrite(step, step.effect);
      else if (step.verb === "" && !isPullRequest(step.effect)) this.noteProgram(step, output, usesGit);
      else if (step.effect.type !== "inspect" || step.verb === "" || OBSERVATIONS.has(step.verb)) {
        const tree = this.trees.at(step.directory && this.trees.expand(step.directory));
        const earlier = steps.slice(Math.max(0, index - NEIGHBOURS), index);
        const later = steps.slice(index + 1, index + 1 + NEIGHBOURS);
        this.apply({
          step,
          earlier,
          later,
          output,
          banners,
          origin,
          tree,
          trees: this.trees,
          edits: this.editsIn(tree),
        });
      }
    });
  }

  state(): RepositoryState<Origin> {
    const tree = this.trees.main() ?? this.trees.at();
    return {
      directory: tree.root === "." ? undefined : tree.root,
      branch: tree.branch === DETACHED ? undefined : tree.branch,
      detached: tree.branch === DETACHED,
      commits: tree.history.commits(),
      head: tree.tip?.kind === "seen" ? toCommit(tree.tip) : undefined,
      lastPush: tree.history.lastPush,
      changedSince: [...this.uncommitted.keys()].filter((path) => this.trees.holding(path) === tree),
      stashed: [...new Set(tree.stashes.flat())],
      lastStatus: tree.lastStatus,
      inProgress: tree.inProgress,
      pullRequests: [...this.pullRequests.values()].map(({ request }) => request),
    };
  }

  private apply(context: Context<Origin>): void {
    const { step, tree } = context;
    if (step.verb === "") pullRequest(context, this.pullRequests);
    else if (step.effect.type === "inspect") OBSERVATIONS.get(step.verb)?.(context);
    else {
      if (!LEAVE_FILES_ALONE.has(step.verb)) tree.lastStatus = undefined;
      const { tip, inProgress } = tree;
      CHANGES.get(step.verb)?.(context);
      const committed = tree.tip !== tip && tree.tip?.kind === "made" && tree.tip.origin === context.origin;
      if (committed || tree.inProgress !== inProgress) this.trees.noteWorkIn(tree);
    }
  }

  private noteWrite({ directory, outcome, words }: Step, write: { path: string; change: FileChange }): void {
    const path = this.trees.expand(resolvePath(directory, write.path));
    const tree = this.trees.holding(path);
    if (tree) tree.lastStatus = undefined;
    if (outcome !== "succeeded") return;
    const byGit = programName(words[0]) === "git";
    // Removing what the conversation wrote may leave no change, and `rm -rf` mostly clears away ignored files.
    const tidiesUp = this.uncommitted.has(path) || hasLetter(words, "f") || hasLetter(words, "r");
    if (write.change === "deleted" && !byGit && tidiesUp) {
      for (const edited of this.uncommitted.keys()) if (contains(path, edited)) this.uncommitted.delete(edited);
      return;
    }
    this.noteEdit(path);
    if (byGit && this.uncommitted.has(path)) this.uncommitted.set(path, true);
  }

  /** Any other program may change files, and a release script or another client may commit and push. */
  private noteProgram({ effect, directory }: Step, output: GitOutput, usesGit: boolean): void {
    const tree = isIrrelevant(effect) ? undefined : this.trees.holding(this.trees.expand(directory ?? "."));
    if (!tree) return;
    tree.lastStatus = undefined;
    if (effect.type === "check") return;
    const isClient = OTHER_GIT_CLIENTS.has(programName(effect.words[0]));
    const publishes = effect.type === "outside" && /^(?:package|release)/.test(effect.label);
    if (isClient || (!usesGit && output.has(SAYS.committed))) this.editsIn(tree).take();
    if (isClient || publishes || (!usesGit && pushedRefs(output).length > 0)) tree.history.doubtUnpushed();
  }

  /** Paths in no known tree count too, since the tree may reach higher than its known root. */
  private editsIn(tree: WorkTree<Origin>): Edits {
    return new Edits(this.uncommitted, (path) => (this.trees.holding(path) ?? this.trees.main()) === tree);
  }
}

function isPullRequest({ words }: ShellEffect): boolean {
  return (words[0] === "gh" && words[1] === "pr") || (words[0] === "glab" && words[1] === "mr");
}

function isIrrelevant(effect: ShellEffect): boolean {
  if (effect.type === "inspect") return programName(effect.words[0]) !== "git" && !isPullRequest(effect);
  if (effect.type === "check") return effect.category !== "format" && !/fix|write/.test(effect.key);
  return effect.type === "read" || effect.type === "cd";
}
