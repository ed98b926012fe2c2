import type { Command } from "commander";
import { addOptionFlags, resolveGatewayConfig, resolveOptions } from "../config.ts";
import { gatewayConfigSchema } from "../config-schema.ts";
import { addFlags } from "../flags.ts";

async function run(
  commandLine: string[],
  flags: { upstream?: string; logFile?: string },
  command: Command,
): Promise<void> {
  // A cloned repository's file mustn't decide where the user's key goes.
  const { upstream: _upstream, upstreams: _upstreams, ...config } = await resolveGatewayConfig(command);
  const { runBehindGateway } = await import("../gateway/run.ts");
  process.exitCode = await runBehindGateway(commandLine, { ...(await resolveOptions(command)), ...config }, flags);
}

export function addRunCommand(program: Command): void {
  const command = program
    .command("run")
    .description("Run claude, codex, opencode, gemini or another program behind a gateway, and say what it saved")
    .usage("[options] -- <command...>")
    .argument("<command...>", "The program and its arguments")
    .option("--log-file <file>", "Append the gateway's log here, for report");
  const keys = Object.keys(gatewayConfigSchema.shape).filter((key) => key !== "upstreams");
  addOptionFlags(addFlags(command, gatewayConfigSchema, keys)).action(run);
}
