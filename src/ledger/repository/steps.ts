import type { ShellEffect } from "../shell/effect.ts";
import { readGit } from "../shell/git.ts";
import { enter, resolvePath } from "../shell/paths.ts";
import { hasFlag, hasLetter, programName, type Words } from "../shell/words.ts";
import { type GitOutput, pushedRefs, SAYS } from "./git-output.ts";

/** One effect of a command line, with where it ran and how it ended. */
export interface Step {
  readonly effect: ShellEffect;
  /** Git's verb, or "" for another program. */
  readonly verb: string;
  /** For git, from the verb on. */
  readonly words: Words;
  readonly directory: string | undefined;
  /** By the exit code and by what the commands after it printed. A step's own output can still say more. */
  outcome: "succeeded" | "failed" | "unknown";
  /** An exit code vouches for its success, which is otherwise presumed from the lack of complaints. */
  isProven: boolean;
}

/** Whether the step may have worked without saying so, because it was told to be quiet or its output went elsewhere. */
export function isSilenced(step: Step): boolean {
  return isQuiet(step) || step.effect.filters !== undefined;
}

export function isQuiet({ words }: Step): boolean {
  return hasLetter(words, "q") || hasFlag(words, "--quiet");
}

/** Output that shows that a verb was reached, and so that the `&&` chain before it succeeded. */
const SIGNS_OF_RUNNING = new Map<string, (output: GitOutput) => boolean>([
  ["commit", (output) => output.has(SAYS.committed)],
  ["push", (output) => output.has(SAYS.pushFailed) || output.has(SAYS.nothingToPush) || pushedRefs(output).length > 0],
  ["merge", (output) => output.has(SAYS.conflict) || output.has(SAYS.merged)],
  ["rebase", (output) => output.has(SAYS.conflict) || output.has(SAYS.rebased)],
  ["pull", (output) => output.has(SAYS.conflict) || output.has(SAYS.rebased)],
]);

export function readSteps(
  effects: readonly ShellEffect[],
  start: string | undefined,
  output: GitOutput,
  failed: boolean,
): Step[] {
  let current = start;
  const steps = effects.map((effect): Step => {
    if (effect.type === "cd") current = enter(current, effect.directory);
    const isPath = effect.type === "write" || effect.type === "read";
    const git = !isPath && programName(effect.words[0]) === "git" ? readGit(effect.words) : undefined;
    let directory = effect.within === undefined || isPath ? current : enter(current, effect.within);
    if (git?.directory !== undefined) directory = resolvePath(directory, git.directory);
    return {
      effect,
      verb: git?.verb ?? "",
      words: git?.words ?? effect.words,
      directory,
      outcome: "unknown",
      isProven: false,
    };
  });
  if (steps.some(({ verb }) => verb !== "")) judge(steps, output, failed);
  else for (const step of steps) step.outcome = failed ? "unknown" : "succeeded";
  return steps;
}

/** Works backwards, since the exit code speaks of the last command and each `&&` of the one before it. */
function judge(steps: readonly Step[], output: GitOutput, failed: boolean): void {
  const acting = steps.filter(({ effect }) => effect.type !== "cd");
  const isAlone = acting.every(({ effect }) => effect.span === acting[0]?.effect.span);
  const untroubled = !failed && !output.has(SAYS.trouble);
  const firstOfVerb = new Map(steps.toReversed().map((step) => [step.verb, step]));
  let exitedWell = !failed;
  for (let index = steps.length - 1; index >= 0; index--) {
    const step = steps[index] as Step;
    const { joiner, filters, span } = step.effect;
    step.isProven = exitedWell && !filters?.length && joiner !== "||";
    if (step.isProven || (untroubled && joiner !== "||")) step.outcome = "succeeded";
    else if (failed && isAlone) step.outcome = "failed";

    if (steps[index - 1]?.effect.span === span) continue;
    const wasReached = firstOfVerb.get(step.verb) === step && SIGNS_OF_RUNNING.get(step.verb)?.(output);
    exitedWell = joiner === "&&" && (exitedWell || Boolean(wasReached));
  }
}
