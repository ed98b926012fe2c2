import { keepShape } from "../../shapes.ts";
import type { LeftOff } from "../carried/entries.ts";
import type { FileChange, ShellEffect } from "../shell/effect.ts";
import { contains, resolvePath } from "../shell/paths.ts";
import { commitsVersion } from "../shell/releases.ts";
import { hasLetter, setOf } from "../shell/words.ts";
import type { Action, Write } from "../tools/action.ts";
import { type Checkout, DETACHED, HELPER } from "./checkout.ts";
import { Checkouts, type Vacated } from "./checkouts.ts";
import { commit, integrate, reset } from "./commits.ts";
import { noteCopies } from "./copies.ts";
import { discard } from "./discard.ts";
import { GitOutput, isSameHash } from "./git-output.ts";
import { Inherited } from "./inherited.ts";
import { seeBranchName, seeLog, seeStatus } from "./observations.ts";
import { isForge, type PullRequest, PullRequests } from "./pull-requests.ts";
import { push } from "./push.ts";
import { stash } from "./stash.ts";
import { type Context, judgeSteps, readSteps, type Step } from "./steps.ts";
import type { Discard } from "./thrown-away.ts";
import { UnseenSwitches } from "./unseen-switches.ts";
import { beginRepository, checkOut, nameBranch, stage } from "./working-tree.ts";
import { worktree } from "./worktrees.ts";

export interface Run {
  readonly effects: readonly ShellEffect[];
  /** In the order of the effects that make them. */
  readonly writes?: readonly Write[];
  /** Without the harness's envelope. */
  readonly output: string;
  readonly failed: boolean;
  readonly isVouched?: boolean;
  readonly hidesOutput?: boolean;
  /** Where the line started, if not in the last noted location. */
  readonly directory?: string | undefined;
}

/** The checkout where the work is, and the pull request that was last acted on. */
export interface Repository {
  readonly checkout: Readonly<Checkout>;
  /** The other repositories that were committed to. */
  readonly others: readonly Readonly<Checkout>[];
  /** Those made in any of them. */
  readonly commits: Readonly<Checkout["commits"]>;
  readonly changedSince: readonly string[];
  /** Whether the paths that an earlier packet left unnamed may be uncommitted still. */
  readonly hasUnlisted: boolean;
  /** By path, what stands for the writes behind an earlier packet. */
  readonly inherited: ReadonlyMap<string, Write>;
  readonly pullRequest: PullRequest | undefined;
  /** The sequence before which somebody else last switched the branch, unless only to another name for its commit. */
  readonly switchedBefore: number | undefined;
  readonly idleSwitches: ReadonlyMap<Action, ReadonlySet<ShellEffect>>;
  /** The agent's writes that git was told to throw away. */
  readonly thrownAway: ReadonlyMap<Write, Discard>;
  /** By root. */
  readonly vacated: ReadonlyMap<string, Readonly<Vacated>>;
}

const byVerb = (rows: Record<string, (context: Context) => void>): Map<string, (context: Context) => void> =>
  new Map(Object.entries(rows).flatMap(([verbs, handler]) => verbs.split(" ").map((verb) => [verb, handler])));

const CHANGES = byVerb({
  commit,
  push,
  reset,
  stash,
  worktree,
  branch: nameBranch,
  "add rm mv": stage,
  "restore clean": discard,
  "checkout switch": checkOut,
  "clone init": beginRepository,
  "merge pull rebase cherry-pick revert am filter-branch filter-repo": integrate,
});
const OBSERVATIONS = byVerb({ status: seeStatus, "log show": seeLog, "branch rev-parse": seeBranchName });

/** How many steps on either side a step's handler may consult, which keeps a very long line linear. */
const NEIGHBOURS = 32;
/** One command in another folder is a look. So many in a row are a move. */
const COMMANDS_TO_MOVE = 3;
const TAKE_UP_WORK = setOf("checkout switch pull merge rebase cherry-pick");
const KEEP_STATUS = setOf("push fetch tag branch remote config worktree clone add");
/** The verb, and not "the last commit" or "commit history". */
const ASKS_TO_COMMIT =
  /(?<!\b(?:the|this|that|last|latest|first|which|not|never|don['’]t) )\bcommit\b(?! (?:history|log|range|messages|`?[0-9a-f]{7}))/i;
const CLIENTS = /(?:git|gh|glab)(?:\.exe)?$/;
const APPENDERS = setOf("echo printf cat tee Add-Content");
const OTHER_GIT_CLIENTS = setOf("jj gt sl hub git-town lazygit cz");

function handlerOf({ effect, verb }: Step): ((context: Context) => void) | undefined {
  return (effect.type === "inspect" ? OBSERVATIONS : CHANGES).get(verb);
}

/** Whether it matters how a step ended. Of `git diff` it doesn't, which spares a search of its long output. */
function isFollowed(step: Step): boolean {
  return step.effect.type === "git" || step.effect.type === "write" || isForge(step) || handlerOf(step) !== undefined;
}

/** Follows a conversation's edits and commands. What git printed counts first, and what is in doubt is forgotten. */
export class RepositoryTracker {
  readonly #checkouts = new Checkouts();
  #directory: string | undefined;
  /** Where the agent's last `cd` led. Some harnesses then give that as their own directory. */
  #entered: string | undefined;
  /** How many commands have run there, while it is a folder that the work has not followed the shell into. */
  #commandsAstray: number | undefined;
  #loggedBranch: string | undefined;
  readonly #switches = new UnseenSwitches();
  #visit: { checkout?: Checkout | undefined; commands: number } = { commands: 0 };
  readonly #inherited = new Inherited();
  readonly #pullRequests = new PullRequests();
  readonly #isCreation: (write: Write) => boolean;
  readonly #isFirstTouch: (write: Write) => boolean;

  /**
   * @param isCreation Whether a write made its file. One that writes it whole may have found it there.
   * @param isFirstTouch Whether nothing before a write showed its file to be there.
   */
  constructor(
    isCreation = ({ change }: Write): boolean => change === "created",
    isFirstTouch = (_: Write): boolean => true,
  ) {
    this.#isCreation = isCreation;
    this.#isFirstTouch = isFirstTouch;
  }

  /** Goes on where an earlier packet left off. */
  resume(earlier: LeftOff, session: string | undefined): void {
    if (session !== undefined) {
      this.noteLocation(session);
      this.#settle(earlier.directory);
    }
    this.#checkouts.current.branch = earlier.branch;
    this.#inherited.takeIn(earlier, this.#checkouts);
  }

  /** Takes in what a log says of its own surroundings. It repeats them long after, so only a change is news. */
  noteLocation(directory: string | undefined, branch?: string): void {
    const place = directory && directory !== this.#directory && resolvePath(undefined, directory);
    if (place && place !== this.#directory) {
      this.#checkouts.startIn(place);
      this.#checkouts.retake(place);
      this.#directory = place;
      const known = this.#checkouts.holding(place);
      if (place === this.#entered && !known?.isWorktree && !known?.wasWorkedIn) this.#commandsAstray = 0;
      else this.#settle();
    }
    // Logs also say "HEAD" outside any repository.
    if (branch && branch !== this.#loggedBranch && branch !== DETACHED)
      this.#checkouts.at(this.#directory).seeBranch(branch);
    this.#loggedBranch = branch ?? this.#loggedBranch;
  }

  /**
   * For edits made by tools. Those made through the shell are taken from `noteRun`, in their place in the line.
   * @param path From `resolvePath`, though perhaps without a directory.
   * @param program The command that made it.
   */
  noteEdit(path: string, write?: Write, program = ""): void {
    const absolute = this.#checkouts.expand(path[0] === "/" ? path : resolvePath(this.#directory, path));
    const isOutside = this.#commandsAstray !== undefined && !this.#checkouts.holding(absolute);
    if (isOutside && contains(this.#directory ?? ".", absolute)) this.#settle();
    const checkout = /(?:^|\/)\.git\/(?!wt\/)/.test(absolute) ? undefined : this.#checkouts.holding(absolute);
    if (!checkout) return;
    const isNew = write !== undefined && this.#isCreation(write);
    const mayBeNew = write?.change === "edited" && APPENDERS.has(program) && this.#isFirstTouch(write);
    checkout.addEdit(absolute, write, { isNew, mayBeNew, isStaged: program === "git" }, this.#checkouts.stretch);
    if (checkout !== this.#visit.checkout) this.#visit = { commands: 0 };
    this.#checkouts.workIn(checkout);
  }

  noteRun(run: Run, origin: Action): void {
    const checkouts = this.#checkouts;
    const start = run.directory === undefined ? this.#directory : resolvePath(this.#directory, run.directory);
    if (start !== undefined) checkouts.startIn(start);
    const onlyLooks = run.effects.every(
      ({ type, words }) => type === "read" || (type === "inspect" && !CLIENTS.test(words[0] ?? "")),
    );
    const steps = onlyLooks ? [] : readSteps(run.effects, start, run.failed);
    const entered = steps.findLast(({ effect }) => effect.type === "cd")?.directory;
    if (entered !== undefined) this.#entered = checkouts.expand(entered);
    else if (this.#commandsAstray !== undefined && ++this.#commandsAstray >= COMMANDS_TO_MOVE) this.#settle();
    if (onlyLooks) {
      this.#noteVisit(start, false);
      return;
    }
    const output = keepShape(new GitOutput(run.output));
    const usesGit = steps.some(({ verb }) => verb !== "");
    const usesFiles = usesGit || run.effects.some(({ type, words }) => type === "check" && words[0] !== "gh");
    this.#noteVisit(steps.at(-1)?.directory, usesFiles);
    if (usesGit && output.has("notARepository")) {
      // The folders below may then each be a repository of their own.
      if (steps.every(({ directory, verb }) => directory === start && verb !== "init")) checkouts.remove(start ?? "");
      return;
    }
    if (usesGit && steps.some(isFollowed)) judgeSteps(steps, output, run.failed);
    const banners = usesGit && steps.some(({ verb }) => CHANGES.has(verb)) ? output.all("committed").slice() : [];
    let written = 0;
    steps.forEach((step, index) => {
      const { effect, verb, words, directory, outcome } = step;
      if (effect.span !== steps[index - 1]?.effect.span) noteCopies(step, checkouts);
      if (effect.type === "write") this.#noteWrite(step, effect, run.writes?.[written++]);
      else if (verb === "" && !isForge(step)) this.#noteProgram(step, output, usesGit);
      else if (isFollowed(step)) {
        const handler = isForge(step) ? this.#pullRequests.note : handlerOf(step);
        const checkout = checkouts.at(directory && checkouts.expand(directory));
        const earlier = steps.slice(Math.max(0, index - NEIGHBOURS), index);
        const later = steps.slice(index + 1, index + 1 + NEIGHBOURS);
        const { inProgress } = checkout;
        // Spreading the step would take longer than handling it does.
        handler?.({
          effect,
          verb,
          words,
          directory,
          outcome,
          isPresumed: step.isPresumed,
          earlier,
          later,
          output,
          banners,
          isVouched: run.isVouched === true && !effect.isConditional,
          hidesOutput: run.hidesOutput === true,
          origin,
          checkout,
          checkouts,
        });
        if (effect.type === "git" && !KEEP_STATUS.has(verb)) {
          checkout.status = undefined;
          checkout.perhapsEdited.clear();
        }
        const committed =
          effect.type === "git" &&
          checkout.commits.at(-1)?.origin === origin &&
          checkout.head === checkout.commits.at(-1);
        const returns = TAKE_UP_WORK.has(verb) && outcome === "succeeded" && this.#isWayBack(checkout);
        if (committed || returns || (effect.type === "git" && checkout.inProgress && !inProgress))
          checkouts.workIn(checkout);
      }
    });
  }

  /** Dates any switch out of sight that this call, or else the end of the history, has brought to light. */
  dateSwitch(action?: Action): void {
    if (action) this.#switches.noteAction(this.#checkouts.current, action);
    else this.#switches.date(this.#checkouts.current, Number.POSITIVE_INFINITY);
  }

  noteUsersTurn(): void {
    this.#switches.noteUsersTurn();
  }

  /** People commit from their own terminals once the agent has reported back. */
  noteHandBack(): void {
    this.#checkouts.stretch++;
  }

  /** A helper's own calls are not seen. Where it was told to commit and names a new hash, it has likely done so. */
  noteHelper(brief: string, report: string): void {
    if (!ASKS_TO_COMMIT.test(brief)) return;
    this.#checkouts.stretch++;
    const checkout = this.#checkouts.current;
    const known = [checkout.head, ...checkout.recentCommits()].flatMap((commit) => commit?.hash ?? []);
    const isNew = ([hash]: RegExpExecArray): boolean => !known.some((other) => isSameHash(hash, other));
    if (!new GitOutput(report).all("hash").some(isNew)) return;
    checkout.forget();
    checkout.doubtUnpushed();
    checkout.move(checkout.movedBy ?? HELPER);
  }

  state(): Repository {
    const [checkout, others] = [this.#checkouts.current, this.#checkouts.others()];
    const changedSince = [...checkout.edits.keys()].filter((path) => !this.#inherited.isPlaceholder(path));
    return {
      checkout,
      others,
      commits: [...others, checkout].flatMap(({ commits }) => commits),
      changedSince,
      hasUnlisted: changedSince.length < checkout.edits.size,
      inherited: this.#inherited.writes,
      pullRequest: this.#pullRequests.last,
      switchedBefore: this.#switches.before,
      idleSwitches: this.#checkouts.idleSwitches,
      thrownAway: this.#checkouts.thrownAway.byWrite,
      vacated: this.#checkouts.vacated,
    };
  }

  /** The work moves, as a rule to the harness's own directory. */
  #settle(place = this.#directory ?? "."): void {
    const checkout = this.#checkouts.at(place);
    // A worktree that is named after its branch may lie several folders down.
    if (checkout.kind === "guessed") [checkout.root, checkout.kind] = [place, "worktree"];
    this.#checkouts.workIn(checkout);
    this.#commandsAstray = undefined;
  }

  /** Whether the work is in a worktree, and this is the main checkout of its repository. */
  #isWayBack({ commits, isWorktree }: Checkout): boolean {
    const { current } = this.#checkouts;
    return current.isWorktree && !isWorktree && commits === current.commits;
  }

  #noteVisit(directory: string | undefined, usesFiles: boolean): void {
    const checkout = directory === undefined ? undefined : this.#checkouts.holding(this.#checkouts.expand(directory));
    const returns = checkout !== undefined && this.#isWayBack(checkout);
    // Whatever needs no particular folder runs in the main one, wherever the work is.
    if (returns && !usesFiles) return;
    this.#visit = { checkout, commands: checkout === this.#visit.checkout ? this.#visit.commands + 1 : 1 };
    if ((returns || checkout?.isWorktree) && this.#visit.commands >= COMMANDS_TO_MOVE) this.#checkouts.workIn(checkout);
  }

  #noteWrite(
    { effect, directory, outcome, words }: Step,
    write: { path: string; change: FileChange },
    made: Write | undefined,
  ): void {
    const named = resolvePath(directory, write.path);
    const path = this.#checkouts.expand(named);
    const checkout = this.#checkouts.holding(path);
    const byGit = effect.program === "git";
    // `git rm -r .` only empties one.
    if (write.change === "deleted" && outcome === "succeeded" && !byGit) this.#checkouts.removeWorktreesIn(path);
    // Removing what the conversation wrote may leave no change, and `rm -rf` mostly clears away ignored files.
    const tidiesUp =
      write.change === "deleted" &&
      !byGit &&
      (checkout?.edits.has(path) || hasLetter(words, "f") || hasLetter(words, "r"));
    if (outcome === "succeeded" && !tidiesUp)
      this.noteEdit(path, made?.path === named ? made : undefined, effect.program);
    else if (checkout) {
      checkout.status = undefined;
      if (tidiesUp) checkout.forget((edited) => contains(path, edited));
      else if (effect.isConditional) checkout.addDoubtfulEdit(path);
    }
  }

  /** Any other program may change files, and a release script or another client may commit and push. */
  #noteProgram({ effect, directory }: Step, output: GitOutput, usesGit: boolean): void {
    const mayWrite =
      effect.type === "check"
        ? effect.category === "format" || /fix|write/.test(effect.key)
        : effect.type === "other" || effect.type === "outside";
    const checkout = mayWrite ? this.#checkouts.holding(this.#checkouts.expand(directory ?? ".")) : undefined;
    if (!checkout) return;
    if (checkout.status?.paths.length === 0) checkout.status = undefined;
    const isClient = OTHER_GIT_CLIENTS.has(effect.program);
    const publishes = effect.type === "outside" && /^(?:package|release)/.test(effect.label);
    if (effect.type !== "check" && (isClient || (!usesGit && output.has("committed")))) {
      checkout.forget();
      checkout.move("commit");
    } else if (commitsVersion(effect)) checkout.move("commit", false);
    if (isClient || publishes || (!usesGit && output.has("pushedRef"))) checkout.doubtUnpushed();
  }
}
