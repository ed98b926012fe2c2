import { join } from "node:path";
import { ContextLedgerError } from "../../errors.ts";
import { type Agent, attempt, write } from "./agent.ts";
import { handOver, historyTokens, WRITINGS } from "./handover.ts";
import { type Prepared, prepare } from "./prepare.ts";
import type { TrialResult } from "./results.ts";
import type { Arm } from "./settings.ts";
import type { Store } from "./store.ts";
import { missingPrograms, type Task } from "./task.ts";

const LEAST_BUDGETS_IN_HISTORY = 10;

export interface Trials {
  readonly agent: Agent;
  readonly tasks: readonly Task[];
  readonly arms: readonly Arm[];
  readonly runs: number;
  readonly budget: number;
  readonly policy: string;
  readonly concurrency: number;
  readonly store: Store;
  readonly onProgress: (done: number, total: number, name: string) => void;
}

export interface TrialReport {
  /** Those asked for, whether from this call or an earlier one. */
  readonly results: readonly TrialResult[];
  /** Runs that have no result because the agent command failed. The next call tries them again. */
  readonly failures: readonly string[];
}

type RunId = Pick<TrialResult, "task" | "arm" | "policy" | "run">;

interface Run {
  readonly id: RunId;
  readonly prepared: Prepared;
}

function nameOf({ task, arm, policy, run }: RunId): string {
  return `${task}/${[arm, policy && encodeURIComponent(policy), run].filter(Boolean).join(".")}`;
}

/** Policies share a note, so that they differ in nothing else. */
function writingFile({ task, arm, run }: RunId): string {
  return `${task}/${WRITINGS[arm]}.${run}.txt`;
}

async function prepareAll({ tasks, budget, store, onProgress }: Trials): Promise<Prepared[]> {
  const all: Prepared[] = [];
  for (const task of tasks) {
    onProgress(all.length, tasks.length, `preparing ${task.name}`);
    const prepared = await prepare(task, join(store.folder, task.name, "start"));
    store.requireSame(`${task.name}/task.sha256`, `another ${task.name}`, [task.steps, task.services, task.checks]);
    const most = Math.floor(historyTokens(prepared.history) / LEAST_BUDGETS_IN_HISTORY);
    if (budget > most) {
      const reason = `A history must be ${LEAST_BUDGETS_IN_HISTORY} times the budget`;
      throw new ContextLedgerError("invalid-option", `${task.name}: ${reason}, so --budget can be at most ${most}`);
    }
    all.push(prepared);
  }
  return all;
}

/** Gives a line for each run in which the agent command failed. */
async function forEachRun(runs: readonly Run[], trials: Trials, work: (run: Run) => Promise<void>): Promise<string[]> {
  const queue = runs.entries();
  const failures: string[] = [];
  async function worker(): Promise<void> {
    for (const [at, run] of queue) {
      trials.onProgress(at, runs.length, nameOf(run.id));
      await work(run).catch((error: unknown) => {
        if (!(error instanceof ContextLedgerError && error.code === "model-failure")) throw error;
        failures.push(`${nameOf(run.id)}: ${error.message}`);
      });
    }
  }
  await Promise.all(runs.slice(0, trials.concurrency).map(worker));
  return failures;
}

export async function runTrials(trials: Trials): Promise<TrialReport> {
  const { agent, tasks, arms, budget, policy, store } = trials;
  for (const task of tasks) {
    const missing = missingPrograms(task).join(" and ");
    const advice = "Install it, or choose other tasks with --task";
    if (missing) throw new ContextLedgerError("invalid-option", `${task.name} needs ${missing} on the PATH. ${advice}`);
  }
  const done = new Set(store.results().map(nameOf));
  const runs = (await prepareAll(trials)).flatMap((prepared) =>
    arms.flatMap((arm) =>
      Array.from({ length: trials.runs }, (_, at): Run => {
        const hasPacket = arm === "packet" || arm === "note-packet";
        return { prepared, id: { task: prepared.task.name, arm, policy: hasPacket ? policy : undefined, run: at + 1 } };
      }),
    ),
  );
  // Checked when there is something to keep, so that a mistyped command doesn't claim the folder.
  const claim = (): void => store.requireSame("trial.sha256", "another agent or budget", [agent.command, budget]);
  if (store.read("trial.sha256") !== undefined) claim();

  const pending = runs.filter(({ id }) => !done.has(nameOf(id)));
  const lacksWriting = ({ id }: Run): boolean => id.arm in WRITINGS && store.read(writingFile(id)) === undefined;
  const unwritten = await forEachRun(pending.filter(lacksWriting), trials, async ({ id, prepared }) => {
    const text = await write(agent, WRITINGS[id.arm] ?? "summary", prepared, budget);
    claim();
    store.write(writingFile(id), text);
  });
  const ready = pending.filter((run) => !lacksWriting(run));
  const unfinished = await forEachRun(ready, trials, async ({ id, prepared }) => {
    const handover = handOver(id.arm, prepared.history, store.read(writingFile(id)) ?? "", trials);
    const { outcome, record } = await attempt(agent, prepared, handover);
    claim();
    store.write(`${nameOf(id)}.json`, JSON.stringify(record, null, 2));
    store.add({ ...id, ...outcome });
  });

  const wanted = new Set(runs.map(({ id }) => nameOf(id)));
  const results = store.results().filter((result) => wanted.has(nameOf(result)));
  return { results, failures: [...unwritten, ...unfinished] };
}
