import type { Command } from "commander";
import { ContextLedgerError } from "../../errors.ts";
import { addOptionFlags, resolveOptions } from "../config.ts";

async function serveRecall(
  log: string | undefined,
  { earlier }: { earlier?: string },
  command: Command,
): Promise<void> {
  if (log === "-") throw new ContextLedgerError("invalid-option", "Standard input carries the protocol: name a file");
  const options = await resolveOptions(command);
  const { createRecallServer } = await import("../../hosts/mcp.ts");
  const { StdioServerTransport } = await import("@modelcontextprotocol/sdk/server/stdio.js");
  await createRecallServer(command.parent?.version() ?? "", { log, earlier }, options).connect(
    new StdioServerTransport(),
  );
}

export function addMcpCommand(program: Command): void {
  const command = program
    .command("mcp")
    .description("Serve a recall tool over standard input and output, by the Model Context Protocol")
    .argument("[log]", "The log to recall from (default: that of the conversation that calls)")
    .option("--earlier <log>", "The log that the conversation was handed over from");
  addOptionFlags(command, ["maskSecrets", "tools"]).action(serveRecall);
}
