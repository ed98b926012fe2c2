import { createInterface } from "node:readline";
import { type Command, Option } from "commander";
import { ContextLedgerError } from "../../errors.ts";
import type { AgentName } from "../../hosts/handoff/agents.ts";
import { RECALL_TOOLS } from "../../hosts/own-copy.ts";
import type { Options } from "../../options.ts";
import { addOptionFlags, PACKET_OPTIONS, resolveOptions } from "../config.ts";
import { note, noteWarnings, oneLine, print } from "../terminal.ts";

const GOAL_COLUMNS = 70;

/** The list goes to standard error, so that `--print` can still be piped. */
async function pickLog(options: Options): Promise<string> {
  const offers = await (await import("../../hosts/handoff/handoff.ts")).conversationsOnOffer(options);
  if (offers.length === 0) {
    throw new ContextLedgerError(
      "unreadable-file",
      `No agent's conversation was found for ${process.cwd()}. Name a log`,
    );
  }
  const { default: truncate } = await import("cli-truncate");
  for (const [at, { host, modifiedMs, goal, path }] of offers.entries()) {
    const time = new Date(modifiedMs).toLocaleString("sv").slice(0, -":00".length);
    const row = `${at + 1}  ${time}  ${host.padEnd(11)}  ${truncate(oneLine(goal), GOAL_COLUMNS)}`;
    process.stderr.write(process.stdin.isTTY ? `${row}\n` : `${row}\n   ${oneLine(path)}\n`);
  }
  if (offers.length === 1 && !process.stdin.isTTY) return offers[0]?.path as string;
  process.stderr.write("Hand over which? [1] ");
  const lines = createInterface({ input: process.stdin });
  const { value: answer } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  if (!process.stdin.isTTY) process.stderr.write("\n");
  const chosen = answer === undefined ? undefined : offers[Number(answer.trim() || 1) - 1];
  if (chosen) return chosen.path;
  throw new ContextLedgerError("invalid-option", `Answer with a number from 1 to ${offers.length}, or name a log`);
}

/** Commander drops the `--`, which alone tells a log from the first of the agent's arguments. */
function splitOperands(command: Command): { logs: string[]; agentArgs: string[] } {
  const { rawArgs = [] } = command.parent as { rawArgs?: string[] };
  const agentArgs = rawArgs.includes("--") ? rawArgs.slice(rawArgs.indexOf("--") + 1) : [];
  return { logs: command.args.slice(0, command.args.length - agentArgs.length), agentArgs };
}

async function handOff(command: Command): Promise<void> {
  const { to, print: prints, budget } = command.opts<{ to?: AgentName; print?: boolean; budget?: Options["budget"] }>();
  const { logs, agentArgs } = splitOperands(command);
  const refuse = (message: string): never => {
    throw new ContextLedgerError("invalid-option", message);
  };
  if (!to && !prints) refuse("Name the next agent with --to, or ask for the text alone with --print");
  if (logs.length > 1) refuse("Name one log. The agent's own arguments go after --");
  if (logs[0] === "-" && !prints) refuse("The next agent's recall needs the log as a file");

  const given = await resolveOptions(command);
  const recallTool = given.recallTool ?? (to && !prints ? RECALL_TOOLS[to] : undefined);
  const options = { ...given, recallTool, packetBudget: budget ?? given.packetBudget };
  const { prepareHandoff } = await import("../../hosts/handoff/handoff.ts");
  const { startAgent } = await import("../../hosts/handoff/start.ts");
  const log = logs[0] ?? (await pickLog(options));
  const handoff = await prepareHandoff(log, options, !prints);
  noteWarnings(handoff.warnings);
  if (prints || !to) return print(handoff.text);
  note(`Starting ${to} in ${handoff.directory}`);
  process.exitCode = await startAgent(to, handoff, agentArgs);
}

export function addHandoffCommand(program: Command): void {
  const command = program
    .command("handoff")
    .description("Start another agent on a conversation's task, with its packet and recall")
    .usage("[options] [log] [-- arguments for the agent...]")
    .argument("[log...]", "A log, or opencode:SESSION (default: pick from this project's recent conversations)")
    .addOption(new Option("--to <agent>", "The agent to start").choices(Object.keys(RECALL_TOOLS)))
    .option("--print", "Print the agent's first message instead");
  const keys = PACKET_OPTIONS.filter((key) => key !== "logPath");
  addOptionFlags(command, keys).action(() => handOff(command));
}
