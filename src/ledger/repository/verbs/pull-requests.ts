import { flagValue, hasFlag, operands, setOf } from "../../shell/words.ts";
import { SAYS } from "../git-output.ts";
import type { PullRequest } from "../state.ts";
import type { Context } from "./context.ts";

/** By number, each with the branch that it was opened from. */
export type PullRequests<Origin> = Map<number, { readonly request: PullRequest<Origin>; readonly branch?: string }>;

const VALUED = setOf("-R --repo -t --subject -b --body -c --comment --json -q --jq");
const STATE_AFTER = new Map<string, PullRequest<unknown>["state"]>([
  ["PR merged", "merged"],
  ["PR closed", "closed"],
  ["PR reopened", "open"],
]);
const SHOWN_STATE = /(?:^state:\t|"state": ?")(OPEN|MERGED|CLOSED)\b/gm;
const REFUSAL = /^(?:X |GraphQL: |failed to |pull request create failed|a pull request for branch .* already exists)/gm;

/** Serves `gh pr` and `glab mr`. */
export function pullRequest<Origin>(context: Context<Origin>, known: PullRequests<Origin>): void {
  const { step, tree, output, origin } = context;
  const [, action, target] = operands(step.words, VALUED);
  const label = step.effect.type === "outside" ? step.effect.label : "";
  if (output.has(REFUSAL)) return;
  if (label === "PR opened") open(context, known);
  if (step.outcome !== "succeeded") return;
  if (action === "checkout") {
    const branch = output.all(SAYS.switched).at(-1)?.[1];
    tree.checkOut(branch, undefined);
  }

  const fromBranch = [...known.values()].findLast(({ branch }) => branch === (target ?? tree.branch));
  const number = Number(/(?:^#?|\/)(\d{1,9})$/.exec(target ?? "")?.[1] ?? fromBranch?.request.number);
  const earlier = known.get(number);
  const shown = action === "view" && earlier ? output.all(SHOWN_STATE) : [];
  const state =
    shown.length === 1 ? (shown[0]?.[1]?.toLowerCase() as PullRequest<Origin>["state"]) : STATE_AFTER.get(label);
  if (state && state !== earlier?.request.state && !Number.isNaN(number)) {
    known.set(number, { ...earlier, request: { ...earlier?.request, number, state, origin } });
  }
  if (state !== "merged") return;
  tree.history.doubtUnpushed();
  // Deleting the checked-out branch moves to the default one, whose name is not shown.
  if (hasFlag(step.words, "-d", "--delete-branch")) tree.checkOut(undefined, undefined);
}

function open<Origin>({ step, tree, output, origin }: Context<Origin>, known: PullRequests<Origin>): void {
  const [, url, digits] = output.all(SAYS.pullRequest).find((match) => !known.has(Number(match[2]))) ?? [];
  if (url === undefined) return;
  const head = flagValue(step.words, "--head", "-H", "--source-branch");
  known.set(Number(digits), {
    request: { number: Number(digits), url, state: "open", origin },
    branch: head ?? tree.branch,
  });
  // Left to find the branch itself, gh insists that the remote has the checked-out commit, or pushes it.
  if (head === undefined && step.words[1] === "pr") tree.history.markPushed(tree.tip);
  tree.history.doubtUnpushed();
  if (tree.history.lastPush?.ok === false) tree.history.lastPush = undefined;
}
