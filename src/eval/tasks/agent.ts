import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { countTokens } from "../../count-tokens.ts";
import { ContextLedgerError } from "../../errors.ts";
import { maskSecrets } from "../../ledger/secrets.ts";
import { type Handover, RECALL_COMMAND, type Writing, workPrompt, writingPrompt } from "./handover.ts";
import type { Prepared } from "./prepare.ts";
import type { TrialResult } from "./results.ts";
import { type ShellResult, shell } from "./shell.ts";
import { Workspace } from "./workspace.ts";

export interface Agent {
  readonly command: string;
  readonly timeoutSeconds: number;
  /** The words that start `context-ledger recall`. */
  readonly recall: readonly string[];
}

export interface Attempt {
  readonly outcome: Omit<TrialResult, "task" | "arm" | "policy" | "run">;
  /** What it takes to find out why a run failed. */
  readonly record: Readonly<Record<"prompt" | "reply" | "steps" | "calls", string>>;
}

function stepsPath({ backstage }: Workspace): string {
  return join(backstage, "steps");
}

/** A command that fails, on a rate limit or a mistyped name, says nothing about the handover. */
async function call(agent: Agent, role: Writing | "work", input: string, space: Workspace): Promise<ShellResult> {
  const env = { ...space.env, CONTEXT_LEDGER_ROLE: role, CONTEXT_LEDGER_STEPS: stepsPath(space) };
  const result = await shell(agent.command, { cwd: space.tree, env, input, timeoutSeconds: agent.timeoutSeconds });
  if (result.exitCode === 0 || result.timedOut) return result;
  const reason = maskSecrets(result.stderr).trim().split("\n").at(-1)?.slice(0, 200) || "no message";
  throw new ContextLedgerError("model-failure", `The agent exited with ${result.exitCode ?? "a signal"} (${reason})`);
}

/** The writer gets an empty folder, so that it can't do any of the work. */
export function write(agent: Agent, writing: Writing, { history }: Prepared, budget: number): Promise<string> {
  return Workspace.with({}, async (space) => {
    const { stdout, timedOut } = await call(agent, writing, writingPrompt(writing, history, budget), space);
    if (!timedOut && stdout.trim() !== "") return stdout.trim();
    throw new ContextLedgerError("model-failure", `The agent wrote no ${writing}${timedOut ? " in time" : ""}`);
  });
}

/** A run that reaches the time limit is judged on what it had done by then. */
export function attempt(agent: Agent, { task, snapshot }: Prepared, handover: Handover): Promise<Attempt> {
  return Workspace.with(task.services, async (space) => {
    await space.restore(snapshot);
    if (handover.recallFrom) {
      const log = join(space.backstage, "history.json");
      await writeFile(log, JSON.stringify(handover.recallFrom));
      await space.addCommand(RECALL_COMMAND, [...agent.recall, log]);
    }
    const prompt = workPrompt(handover, Object.keys(task.services));
    const start = performance.now();
    const { stdout: reply, timedOut } = await call(agent, "work", prompt, space);
    const seconds = Math.round((performance.now() - start) / 1000);
    const steps = await readFile(stepsPath(space), "utf8").catch(() => undefined);
    const record = { prompt, reply, steps: steps ?? "", calls: await readFile(space.calls, "utf8") };
    const checks = await space.check(task, snapshot);
    const stepCount = steps?.split("\n").filter(Boolean).length ?? null;
    return {
      outcome: { checks, steps: stepCount, seconds, timedOut, handoverTokens: countTokens(handover.text) },
      record,
    };
  });
}
