import type { Command } from "commander";
import { ContextLedgerError } from "../../errors.ts";
import { addOptionFlags, resolveOptions } from "../config.ts";

async function serveRecall(log: string | undefined, _flags: unknown, command: Command): Promise<void> {
  if (log === "-") throw new ContextLedgerError("invalid-option", "Standard input carries the protocol: name a file");
  const options = await resolveOptions(command);
  const { createRecallServer } = await import("../../hosts/mcp.ts");
  const { StdioServerTransport } = await import("@modelcontextprotocol/sdk/server/stdio.js");
  await createRecallServer(command.parent?.version() ?? "", log, options).connect(new StdioServerTransport());
}

export function addMcpCommand(program: Command): void {
  const command = program
    .command("mcp")
    .description("Serve a recall tool over standard input and output, by the Model Context Protocol")
    .argument("[log]", "The log to recall from (default: this project's newest at each call)");
  addOptionFlags(command, ["maskSecrets", "tools"]).action(serveRecall);
}
