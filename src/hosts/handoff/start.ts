import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { constants, homedir, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { ContextLedgerError } from "../../errors.ts";
import { OWN_COMMAND } from "../own-copy.ts";
import { AGENTS, type AgentName, type Launch } from "./agents.ts";
import type { Handoff } from "./handoff.ts";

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

/** Agents attach the file behind an `@path` in a prompt. A quoted one, perhaps from a tool, must stay text. */
function withoutMentions({ text, directory }: Handoff): string {
  const isFile = (path: string): boolean =>
    path !== "" && existsSync(resolve(directory, path.replace(/^~/, homedir())));
  return text.replace(/(?<![\w\\])@(?="?([^\s"#,;)]+))/g, (mark, path: string) =>
    isFile(path.replace(/[.:!?]+$/, "")) ? `\\${mark}` : mark,
  );
}

/** Runs the agent in this terminal until it exits, and gives its exit code. */
export async function startAgent(name: AgentName, handoff: Handoff, args: readonly string[]): Promise<number> {
  const { log: earlierLog, sessionId, directory } = handoff;
  const server = { command: process.execPath, args: [OWN_COMMAND, "mcp", "--earlier", earlierLog] };
  const scratch = await mkdtemp(join(tmpdir(), "context-ledger-"));
  try {
    const start = { prompt: withoutMentions(handoff), args, earlierLog, sessionId, server, scratch };
    return await run(await AGENTS[name](start), directory);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
