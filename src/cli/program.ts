import { createRequire } from "node:module";
import { Command, CommanderError } from "commander";
import { ContextLedgerError } from "../errors.ts";
import { addCompactCommand } from "./commands/compact.ts";
import { addDoctorCommand } from "./commands/doctor.ts";
import { addEvalCommand } from "./commands/eval.ts";
import { addExplainCommand } from "./commands/explain.ts";
import { addFogCommand } from "./commands/fog.ts";
import { addHandoffCommand } from "./commands/handoff.ts";
import { addHookCommand } from "./commands/hook.ts";
import { addInitCommand } from "./commands/init.ts";
import { addMcpCommand } from "./commands/mcp.ts";
import { addPacketCommand } from "./commands/packet.ts";
import { addPreviewCommand } from "./commands/preview.ts";
import { addRecallCommand } from "./commands/recall.ts";
import { addReportCommand } from "./commands/report.ts";
import { addRunCommand } from "./commands/run.ts";
import { addServeCommand } from "./commands/serve.ts";
import { note } from "./terminal.ts";

/** A command's file only declares it. What it needs to run is imported in its action, so that start-up stays quick. */
const COMMANDS: readonly ((program: Command) => void)[] = [
  addPacketCommand,
  addCompactCommand,
  addExplainCommand,
  addRecallCommand,
  addHandoffCommand,
  addFogCommand,
  addEvalCommand,
  addRunCommand,
  addServeCommand,
  addReportCommand,
  addDoctorCommand,
  addPreviewCommand,
  addMcpCommand,
  addHookCommand,
  addInitCommand,
];

function createProgram(): Command {
  const { version, description } = createRequire(import.meta.url)("../../package.json");
  const program = new Command("context-ledger")
    .description(description)
    .version(version)
    .exitOverride()
    .configureOutput({ outputError: (message) => note(message.replace(/^error: /, "")) });
  for (const addCommand of COMMANDS) addCommand(program);
  return program;
}

/** Runs one command line. A failure becomes one line on standard error, and the process's exit code. */
export async function run(commandLine: readonly string[]): Promise<void> {
  try {
    await createProgram().parseAsync(commandLine, { from: "user" });
  } catch (error) {
    process.exitCode = error instanceof CommanderError ? error.exitCode : 1;
    if (error instanceof ContextLedgerError) note(error.message);
    else if (!(error instanceof CommanderError)) reportUnexpected(error);
  }
}

function reportUnexpected(error: unknown): void {
  if (process.env.CONTEXT_LEDGER_DEBUG) throw error;
  note(`Unexpected failure (${String(error)}). Set CONTEXT_LEDGER_DEBUG=1 to see where.`);
}
