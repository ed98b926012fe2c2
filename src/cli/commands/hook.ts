import { text } from "node:stream/consumers";
import { Argument, type Command } from "commander";
import { describeFailure } from "../../hosts/failure.ts";
import type { HookHost } from "../../hosts/hooks/hook.ts";
import type { Options } from "../../options.ts";
import { addOptionFlags, PACKET_OPTIONS, resolveOptions } from "../config.ts";
import { note, printJson } from "../terminal.ts";

async function readOptions(command: Command): Promise<Options> {
  const options = await resolveOptions(command);
  return { ...options, packetBudget: command.opts().budget ?? options.packetBudget };
}

/** Always succeeds: the host must go on, and both hosts show `systemMessage` to the user. */
async function answerHook(host: HookHost, flags: { sizeLimit: boolean }, command: Command): Promise<void> {
  try {
    const { answerEvent, parseEvent, SIZE_LIMITS } = await import("../../hosts/hooks/hook.ts");
    // Claude Code runs hooks wherever the agent last went, and the configuration lies in the project's folder.
    if (host === "claude-code" && process.env.CLAUDE_PROJECT_DIR) process.chdir(process.env.CLAUDE_PROJECT_DIR);
    const event = parseEvent(process.stdin.isTTY ? "" : await text(process.stdin));
    const answer = await answerEvent(
      event,
      () => readOptions(command),
      flags.sizeLimit ? SIZE_LIMITS[host] : undefined,
    );
    if (answer) printJson(answer);
  } catch (error) {
    const warning = describeFailure(error, "The host's own summary is used, with no packet.");
    note(warning);
    printJson({ systemMessage: `context-ledger: ${warning}` });
  }
}

export function addHookCommand(program: Command): void {
  const command = program
    .command("hook")
    .description("Answer a host's SessionStart event, read from standard input, with a packet after a compaction")
    .addArgument(new Argument("<host>", "The host that sent the event").choices(["claude-code", "codex"]))
    .option("--no-size-limit", "Use the whole budget, where the host's limit on added context is switched off");
  addOptionFlags(command, [...PACKET_OPTIONS.filter((key) => key !== "logPath"), "fogLedgerPath", "fogSignals"]).action(
    answerHook,
  );
}
