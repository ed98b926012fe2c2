import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { ContextLedgerError } from "../errors.ts";

export interface ProgramRun {
  readonly program: string;
  readonly args: readonly string[];
  /** Added to this process's own. */
  readonly env?: Readonly<Record<string, string>>;
  readonly cwd?: string;
  /** In place of this process's standard input. */
  readonly input?: string;
}

/** Runs a program in this terminal until it exits, and gives its exit code. */
export async function runProgram({ program, args, env, cwd, input }: ProgramRun): Promise<number> {
  const child = spawn(program, args, {
    cwd,
    env: { ...process.env, ...env, ...(cwd && { PWD: cwd }) },
    stdio: [input === undefined ? "inherit" : "pipe", "inherit", "inherit"],
  });
  child.stdin?.on("error", () => {}).end(input);
  // A terminal sends Ctrl-C to the program itself, which may well carry on after it.
  process.on("SIGINT", () => process.stdin.isTTY || child.kill("SIGINT"));
  for (const signal of ["SIGTERM", "SIGHUP"] as const) process.on(signal, () => child.kill(signal));
  const [code, signal] = await once(child, "exit").catch(({ code: cause }: NodeJS.ErrnoException) => {
    const reason = cause === "ENOENT" ? "it is not on PATH" : cause;
    throw new ContextLedgerError("invalid-option", `Can't run ${program}: ${reason}`);
  });
  return code ?? 128 + constants.signals[signal as NodeJS.Signals];
}
