import { hasFlag, operands, setOf } from "../shell/words.ts";
import { type Context, isQuiet, type Step } from "./steps.ts";

function pushesIn(steps: readonly Step[]): number {
  return steps.filter(({ verb }) => verb === "push").length;
}

export function push(context: Context): void {
  const { checkout, words, output, outcome, effect, earlier, later } = context;
  if (hasFlag(words, "--delete", "-d")) return;
  const [, refspec = hasFlag(words, "--tags") ? "" : "HEAD", ...others] = operands(
    words,
    setOf("-o --push-option --repo"),
  );
  const named = /--show-current|--abbrev-ref/.test(refspec)
    ? "HEAD"
    : refspec.replace(/^\+?(?:refs\/heads\/)?|:.*/g, "");
  const wanted = named === "HEAD" ? checkout.branch : named;
  // Hooks push refs of their own, and another push in the same line reports in the same output.
  const refs = output
    .all("pushedRef")
    .filter(({ 3: source = "" }) => wanted === undefined || [named, wanted, ...others].includes(source));
  const [before, after] = [pushesIn(earlier), pushesIn(later)];
  const ref = after > 0 ? refs[0] : refs.at(-1);
  const source = ref?.[3] === "HEAD" ? undefined : ref?.[3];
  if (ref ? ref[1] === "!" : after === 0 && output.has("pushFailed") && outcome !== "succeeded") {
    checkout.lastPush = { ok: false, branch: source ?? wanted };
    return;
  }
  // Some formats have no flag for failure, and there only a push that may be silent is believed without a report.
  const maySayNothing =
    (context.isVouched && !output.has("pushedRef")) ||
    (effect.filters === undefined && (isQuiet(context) || output.text.trim() === ""));
  const isSilent = outcome === "succeeded" && !context.isPresumed && maySayNothing && !output.has("complaint");
  const isOwn =
    named === "HEAD" || named === checkout.branch || checkout.recentCommits().some(({ branch }) => branch === named);
  if (ref || (isOwn && (isSilent || output.all("nothingToPush").length > before))) {
    if (wanted === undefined && source !== undefined) checkout.seeBranch(source);
    checkout.markPushed(source ?? wanted, ref !== undefined);
    checkout.lastPush = { ok: true, branch: source ?? wanted };
  } else if (
    effect.joiner === "&&" &&
    earlier.some(({ verb }) => verb === "commit") &&
    !output.has("committed") &&
    output.has("trouble")
  )
    return;
  else if (output.has("nothingToPush")) checkout.lastPush = undefined;
  checkout.doubtUnpushed();
}
