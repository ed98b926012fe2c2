import type { Command } from "commander";
import * as z from "zod/mini";
import { option } from "../../options.ts";
import { addOptionFlags, resolveOptions } from "../config.ts";
import { addFlags, readFlags } from "../flags.ts";
import { resolveLogPath } from "../input.ts";
import { print, printJson } from "../terminal.ts";

const flagsSchema = z.strictObject({
  windowSteps: option(z.int().check(z.positive()), "How many steps after a compaction count as its window (28)"),
});

async function printFog(paths: string[], { json }: { json?: boolean }, command: Command): Promise<void> {
  const options = { ...(await resolveOptions(command)), ...readFlags(command, flagsSchema) };
  const [{ gatherFog }, { describeFog }] = await Promise.all([import("../fog/gather.ts"), import("../fog/report.ts")]);
  const gathered = await gatherFog(paths.length > 0 ? paths : [await resolveLogPath(undefined)], options);
  if (json) printJson(gathered);
  else print([gathered, ...gathered.otherWindows].map(describeFog).join("\n\n"));
}

export function addFogCommand(program: Command): void {
  const command = program
    .command("fog")
    .description("Report what goes wrong after compactions, against all other steps")
    .argument("[paths...]", "Logs, fog ledgers or folders of them (default: this project's newest log)")
    .option("--json", "Print the counts, rates and intervals as JSON");
  addFlags(command, flagsSchema);
  addOptionFlags(command, ["trigger", "budget", "packetBudget", "margin", "tools", "recallTool"]).action(printFog);
}
