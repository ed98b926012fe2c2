import { constants } from "node:os";
import { fileURLToPath } from "node:url";
import { ContextLedgerError } from "../../errors.ts";
import { type ArmScore, scoreArms } from "../../eval/tasks/results.ts";
import { ARMS, CHECKS, type TrialFlags } from "../../eval/tasks/settings.ts";
import { Store } from "../../eval/tasks/store.ts";
import { loadTasks } from "../../eval/tasks/task.ts";
import { runTrials } from "../../eval/tasks/trials.ts";
import { getPolicy } from "../../rank/policies.ts";
import { counted, type Grid, percent, plainGrid } from "../grid.ts";
import { Progress } from "../progress.ts";
import { figure, note, print, printJson } from "../terminal.ts";
import { loadPolicies } from "./files.ts";

const OWN_SETS = ["main", "held-back"];

function packagePath(path: string): string {
  return fileURLToPath(new URL(`../../../${path}`, import.meta.url));
}

/** Exiting, unlike dying of the signal, ends the agents and removes their folders. */
function exitOnSignal(signal: NodeJS.Signals): never {
  process.exit(128 + constants.signals[signal]);
}

export function trialGrid(scores: readonly ArmScore[]): Grid {
  const namesPolicies = new Set(scores.flatMap(({ policy }) => policy ?? [])).size > 1;
  return {
    titles: ["Arm", "Succeeded", "95%", "Finished", "Rule kept", "No repeat", "No dead end", "Steps", "Tokens"],
    rows: scores.map(({ arm, policy, runs, successes, interval, passed, meanSteps, meanHandoverTokens }) => [
      namesPolicies && policy ? `${arm} (${policy})` : arm,
      `${successes}/${runs}`,
      interval?.map((share) => percent(share, 0)).join("-") ?? "-",
      ...CHECKS.map((check) => String(passed[check])),
      meanSteps?.toFixed(1) ?? "-",
      figure(Math.round(meanHandoverTokens ?? 0)),
    ]),
  };
}

export async function runTaskTrials(flags: TrialFlags, json: boolean): Promise<void> {
  const { agent: command, tasks: set = "main", out = "task-trials", timeLimit: timeoutSeconds = 900 } = flags;
  if (command === undefined) throw new ContextLedgerError("invalid-option", "Give the agent's command with --agent");
  for (const path of flags.load ?? []) await loadPolicies(path);
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.off(signal, exitOnSignal).on(signal, exitOnSignal);

  const progress = new Progress();
  const { results, failures } = await runTrials({
    agent: { command, timeoutSeconds, recall: [process.execPath, packagePath("dist/cli/main.js"), "recall"] },
    tasks: loadTasks(OWN_SETS.includes(set) ? packagePath(`bench/tasks/${set}`) : set, flags.task),
    arms: ARMS.filter((arm) => flags.arm?.includes(arm) ?? true),
    runs: flags.runs ?? 1,
    budget: flags.budget ?? 2000,
    policy: getPolicy(flags.policy).name,
    concurrency: flags.concurrency ?? 1,
    store: new Store(out),
    onProgress: (done, total, name) => progress.show(done, total, name),
  }).finally(() => progress.clear());

  const arms = scoreArms(results);
  if (json) printJson({ arms, results, failures });
  else if (arms.length > 0) print(plainGrid(trialGrid(arms)));
  for (const failure of failures) note(failure);
  if (failures.length === 0) return;
  note(`No result for ${counted(failures.length, "run")}. Give the same command to try again`);
  process.exitCode = 1;
}
