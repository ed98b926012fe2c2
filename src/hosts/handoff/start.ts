import { existsSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { homedir, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { runProgram } from "../../node/run-program.ts";
import { OWN_COMMAND } from "../own-copy.ts";
import { AGENTS, type AgentName } from "./agents.ts";
import type { Handoff } from "./handoff.ts";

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
    return await runProgram({ ...(await AGENTS[name](start)), cwd: directory });
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
