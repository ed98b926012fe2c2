import { hasFlag, operands, setOf } from "../../shell/words.ts";
import { pushedRefs, SAYS } from "../git-output.ts";
import { findByHash } from "../history.ts";
import { isQuiet, isSilenced } from "../steps.ts";
import { DETACHED } from "../work-tree.ts";
import type { Context } from "./context.ts";

const VALUED = setOf("-o --push-option --repo");

export function push<Origin>(context: Context<Origin>): void {
  const { step, tree, output, origin, earlier, later } = context;
  const { history } = tree;
  if (hasFlag(step.words, "--delete", "-d")) return;
  const sources = sourcesOf(context);
  const isWanted = (source: string): boolean =>
    sources.includes(source) || (sources.includes("HEAD") && (tree.branch ?? source) === source);
  // Hooks push refs of their own, and another push in the same line reports in the same output.
  const reported = pushedRefs(output).filter(({ source }) => isWanted(source) || hasFlag(step.words, "--all"));
  const refs = reported.filter(({ isTag }) => !isTag);
  const isRetried = later.some(({ verb }) => verb === "push");
  const ref = isRetried ? refs[0] : refs.at(-1);
  const current = tree.branch === DETACHED ? undefined : tree.branch;
  const branch = ref?.target ?? (sources[0] === "HEAD" ? current : sources[0]);

  if (ref ? !ref.accepted : output.has(SAYS.pushFailed) && step.outcome !== "succeeded") {
    history.lastPush = { ok: false, branch, origin };
    return;
  }
  if (!ref && !pushedInSilence(context) && !output.has(SAYS.nothingToPush)) {
    const waitedOnCommit =
      step.effect.joiner === "&&" &&
      earlier.some(({ verb }) => verb === "commit") &&
      !output.has(SAYS.committed) &&
      output.has(SAYS.trouble);
    if (!waitedOnCommit) history.doubtUnpushed();
    return;
  }
  if (ref && tree.branch === undefined && sources[0] === "HEAD" && ref.source !== "HEAD") tree.rename(ref.source);
  const names = refs.length > 0 ? refs.filter(({ accepted }) => accepted).map(({ source }) => source) : sources;
  for (const name of names) history.markPushed(tree.tipOf(name) ?? findByHash(tree.tip, name));
  const tip = ref && tree.tipOf(ref.source);
  if (tip?.kind === "made" && refs.length === 1 && !isRetried) tip.hash ??= ref?.hash;
  // What was pushed may hold other commits in ways that the conversation never showed.
  history.doubtUnpushed();
  const isBranch =
    ref !== undefined || names.some((name) => name === "HEAD" || name === current || history.tips.has(name));
  if (isBranch) history.lastPush = { ok: true, branch, origin };
}

/** Some formats have no flag for failure, so output that holds no sign of success must be another command's. */
function pushedInSilence<Origin>({ step, output, earlier, later }: Context<Origin>): boolean {
  if (!step.isProven && !(step.outcome === "succeeded" && isQuiet(step))) return false;
  if (!output.has(SAYS.beyondRemoteNotes)) return true;
  const sharesOutput = [...earlier, ...later].some(({ effect }) => effect.type !== "cd");
  return sharesOutput && isSilenced(step) && !output.has(SAYS.complaint);
}

/** The local refs that the command names, with "HEAD" for the checked-out one. */
function sourcesOf<Origin>({ step }: Context<Origin>): string[] {
  const refspecs = operands(step.words, VALUED).slice(1);
  if (refspecs.length === 0) return hasFlag(step.words, "--tags") ? [] : ["HEAD"];
  return refspecs.map((refspec) => {
    if (/--show-current|--abbrev-ref/.test(refspec)) return "HEAD";
    return (refspec.split(":", 1)[0] ?? "").replace(/^\+?(?:refs\/heads\/)?/, "");
  });
}
