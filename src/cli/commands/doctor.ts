import type { Command } from "commander";
import { gatewayConfigSchema } from "../config-schema.ts";
import { addFlags } from "../flags.ts";
import { oneLine, print } from "../terminal.ts";

async function doctor(_flags: unknown, command: Command): Promise<void> {
  const findings = await (await import("../gateway/doctor.ts")).examine(command);
  for (const { subject, state, fix } of findings) {
    print(`${fix ? "FAULT" : "ok   "}  ${oneLine(`${subject}: ${state}`)}`);
    if (fix) print(`       Fix: ${oneLine(fix)}`);
  }
  if (findings.some(({ fix }) => fix)) process.exitCode = 1;
}

export function addDoctorCommand(program: Command): void {
  const command = program
    .command("doctor")
    .description("Check the settings, the agents' hooks and the upstreams, and say how to fix each fault")
    .option("--config <file>", "Check this file, not ./context-ledger.json");
  addFlags(command, gatewayConfigSchema, ["upstream"]).action(doctor);
}
