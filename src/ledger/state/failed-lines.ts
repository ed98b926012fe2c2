import { textOf } from "../event.ts";
import { CUT_SHORT } from "../output/cuts.ts";
import { repliesOf } from "../output/receipts.ts";
import { isGitRefusal } from "../output/tools/git.ts";
import type { GitOutput } from "../repository/git-output.ts";
import { NEVER_STARTED, refusalsIn } from "../shell/complaints.ts";
import type { ShellEffect } from "../shell/effect.ts";
import { setOf } from "../shell/words.ts";
import { type Action, lacksOutput } from "../tools/action.ts";
import { isRemote } from "./covers.ts";
import type { Findings } from "./verdict.ts";

export type Certainty = "done" | "perhaps" | "not done";

/** None of them is what made a line fail. */
const HARMLESS = setOf("echo printf true sleep exit set export tail head tee cat");
const HUSHES = /^(?:-[qso]|--(?:quiet|silent|output|json|loglevel))/;
/** Each deed is held against every other command of its line, so those of a longer one go unsaid. */
const MOST_COMMANDS = 32;

function isGitBlamed(verb: string, output: GitOutput, { failures }: Findings): boolean {
  if (verb === "push" || output.has("pushFailed")) return verb === "push" && output.has("pushFailed");
  if (verb === "commit") return output.has("trouble") && !output.has("committed");
  return failures.some(([line]) => line && isGitRefusal(textOf(line)));
}

/** Whether the output tells of a failure that may be this command's. */
function isBlamed(effect: ShellEffect, output: GitOutput, findings: Findings): boolean {
  const { program, words } = effect;
  if (effect.type === "git") return isGitBlamed(effect.verb, output, findings);
  if (effect.type === "check")
    return findings.testimony.some(({ category, verdict }) => category === effect.category && verdict === "failed");
  const isUnknown = refusalsIn(output.text).some(({ speaker, path }) => speaker === "" && path === words[0]);
  return (
    isUnknown ||
    ((effect.type === "outside" || program === "curl") && !!repliesOf(program, words).refusal?.test(output.text))
  );
}

/** Whether all that a command printed is in the result. */
function isShownWhole({ filters, words }: ShellEffect, action: Action, output: string): boolean {
  return !filters && !words.some((word) => HUSHES.test(word)) && !lacksOutput(action) && output.search(CUT_SHORT) < 0;
}

/** What became of a deed in a line that failed or was interrupted, perhaps only further on. */
export function certaintyOf(deed: ShellEffect, action: Action, output: GitOutput, findings: Findings): Certainty {
  const { effects, outcome, exitCode } = action;
  if (effects.length > MOST_COMMANDS) return "not done";
  const at = effects.indexOf(deed);
  const mayFail = ({ span, program }: ShellEffect): boolean => span !== deed.span && !HARMLESS.has(program);
  const later = effects.slice(at + 1).filter(mayFail);
  const mayFailLater =
    later.some(({ joiner }) => joiner !== "||") || deed.filters?.some(([program = ""]) => !HARMLESS.has(program));
  if (!mayFailLater || NEVER_STARTED.test(action.outputs[0]?.text ?? "")) return "not done";

  const earlier = effects.slice(0, at + 1);
  const chainStart = earlier.findLastIndex(({ joiner }) => joiner !== "&&");
  const guards = effects.slice(Math.max(0, chainStart), at);
  const isAtFault = (effect: ShellEffect): boolean => isBlamed(effect, output, findings);
  const isBlamedLater = later.some(isAtFault);
  if (guards.some((guard) => isAtFault(guard) && (!isBlamedLater || guard.type === "git"))) return "not done";
  const { receipt } = repliesOf(deed.program, deed.words);
  if (receipt?.test(output.text)) {
    const printsAlike = (other: ShellEffect): boolean =>
      other.span !== deed.span &&
      (other.type === "outside" || other.words.some((word) => word.startsWith("--dry-run"))
        ? repliesOf(other.program, other.words).receipt === receipt
        : other.words.includes("view"));
    // One that `&&` put after it would not have run without it.
    const isChained = !deed.filters && later.every(({ joiner }) => joiner === "&&");
    const isOwn = !earlier.some(printsAlike) && (isChained || !later.some(printsAlike));
    return isOwn && !isAtFault(deed) ? "done" : "perhaps";
  }
  if (outcome === "interrupted" || isAtFault(deed)) return "not done";
  if (isBlamedLater) return "perhaps";
  // Without an exit code, the harness may have refused the call.
  const mayBeRefused = outcome === "failed" && exitCode === undefined && !/\btimed out\b/i.test(output.text);
  const lacksReceipt = receipt !== undefined && isShownWhole(deed, action, output.text);
  const mayBeWaiting = guards.some((guard) => guard.type === "check" && isRemote(guard));
  return mayBeRefused || lacksReceipt || mayBeWaiting ? "not done" : "perhaps";
}
