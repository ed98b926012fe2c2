import { leavesBranch, readForge } from "../shell/outside.ts";
import { flagValue, type Words } from "../shell/words.ts";
import type { Context, Step } from "./steps.ts";

export interface PullRequest {
  readonly number: number;
  /** The branch that it was opened for, or else the one that was checked out at the time. */
  readonly branch: string | undefined;
  readonly state: "opened" | "reopened" | "merged" | "closed";
}

export function isForge({ effect: { program }, words }: Step): boolean {
  return (program === "gh" && words[1] === "pr") || (program === "glab" && words[1] === "mr");
}

/** The branch that a pull request is opened for, less its owner. A body may open with "-H" too, but has spaces. */
function headIn(words: Words): string | undefined {
  const flags = words.filter((word) => !/^-H.*\s/s.test(word));
  return flagValue(flags, "--head", "-H", "--source-branch")?.replace(/^[^:]*:/, "");
}

/** Follows what `gh pr` and `glab mr` do, to the pull request and to the checkout. */
export class PullRequests {
  last: PullRequest | undefined;

  readonly note = ({ checkout, effect, words, outcome, isPresumed, output, earlier, later }: Context): void => {
    if (output.has("forgeRefusal", "notOpened")) return;
    const { action, target, number: named } = readForge(words);
    const done = effect.type === "outside" ? /^PR (opened|reopened|merged|closed)$/.exec(effect.label)?.[1] : undefined;
    const mayBeSkipped = isPresumed && effect.joiner === "&&" && earlier.at(-1)?.effect.type === "check";
    if (done !== "opened" && action !== "view" && (outcome !== "succeeded" || mayBeSkipped)) return;
    const last = this.last?.number;
    const number = done === "opened" ? Number(output.all("pullRequest").at(-1)?.[1]) : target ? named : last;
    const isOurs =
      number === last ||
      earlier.some((step) => step.effect.type === "outside" && readForge(step.words).number === number);
    const isSoleView =
      action === "view" && ![...earlier, ...later].some((step) => readForge(step.words).action === "view");
    const shown = isOurs && isSoleView ? output.all("pullRequestState") : [];
    const state = (done ?? (shown.length === 1 ? shown[0]?.[1]?.toLowerCase() : undefined)) as
      | PullRequest["state"]
      | undefined;
    const head = headIn(words);
    // The remote's name for a branch need not be the local one.
    const branch = head && checkout.recentCommits().some((commit) => commit.branch === head) ? head : checkout.branch;
    if (state && number) this.last = { number, state, branch };
    // Left to find the branch itself, gh insists that the remote has the checked-out commit, or pushes it.
    if (state === "opened" && number && words[0] === "gh" && head === undefined) {
      checkout.markPushed();
      checkout.lastPush = undefined;
    }
    if (state) checkout.doubtUnpushed();
    if (leavesBranch(effect)) checkout.switchTo(output.all("switched").at(-1)?.[1]);
  };
}
