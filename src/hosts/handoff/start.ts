import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { constants, tmpdir } from "node:os";
import { join } from "node:path";
import { ContextLedgerError } from "../../errors.ts";
import type { SizeLimit } from "../host-packet.ts";
import { OWN_COMMAND } from "../own-copy.ts";
import { AGENTS, type AgentName, type Launch } from "./agents.ts";
import type { Handoff } from "./handoff.ts";

/** Linux takes 128 KB in one argument, and Windows 32,767 characters in all. */
export const ARGUMENT_LIMIT: SizeLimit = {
  size: process.platform === "win32" ? 26_000 : 128_000,
  measure: (text) => Buffer.byteLength(text),
};

async function run({ program, args, env, input }: Launch, cwd: string): Promise<number> {
  const stdin = input === undefined ? "inherit" : "pipe";
  const child = spawn(program, args, {
    cwd,
    env: { ...process.env, ...env, PWD: cwd },
    stdio: [stdin, "inherit", "inherit"],
  });
  child.stdin?.on("error", () => {}).end(input);
  // The terminal sends Ctrl-C to the agent too, where it means less than "quit".
  const ignore = (): void => {};
  const passOn = (signal: NodeJS.Signals): boolean => child.kill(signal);
  process.on("SIGINT", ignore).on("SIGTERM", passOn).on("SIGHUP", passOn);
  try {
    const [code, signal] = (await once(child, "exit")) as [number | null, NodeJS.Signals];
    return code ?? 128 + constants.signals[signal];
  } catch (cause) {
    throw new ContextLedgerError("invalid-option", `${program} could not be started: is it on PATH?`, { cause });
  } finally {
    process.off("SIGINT", ignore).off("SIGTERM", passOn).off("SIGHUP", passOn);
  }
}

/** Runs the agent in this terminal until it exits, and gives its exit code. */
export async function startAgent(name: AgentName, handoff: Handoff, args: readonly string[]): Promise<number> {
  const server = { command: process.execPath, args: [OWN_COMMAND, "mcp", "--earlier", handoff.log] };
  const scratch = await mkdtemp(join(tmpdir(), "context-ledger-"));
  try {
    return await run(
      await AGENTS[name]({ prompt: handoff.text, args, earlierLog: handoff.log, server, scratch }),
      handoff.directory,
    );
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
