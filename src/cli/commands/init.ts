import type { Command } from "commander";
import * as z from "zod/mini";
import type { InitFlags, InitHost } from "../../hosts/init/init.ts";
import { modeOption } from "../../hosts/opencode/mode.ts";
import { option, optionsSchema } from "../../options.ts";
import { printable } from "../../printable.ts";
import { addFlags, readFlags } from "../flags.ts";
import { print } from "../terminal.ts";
import { addInitWorkerCommand } from "./init-worker.ts";

const choicesSchema = z.strictObject({
  mode: modeOption,
  budget: option(z.int().check(z.positive()), "Most tokens in the packet"),
  policy: optionsSchema.shape.policy,
  plugin: z.optional(z.boolean()),
});

function addHost(init: Command, host: InitHost, description: string): Command {
  const command = init
    .command(host)
    .description(description)
    .option("--global", "For all your projects, not just this one")
    .option("--dry-run", "Show the changes without making them")
    .option("--remove", "Take out what init put in")
    .action(async (flags: InitFlags) => {
      const { initHost } = await import("../../hosts/init/init.ts");
      for (const line of await initHost(host, flags, readFlags(command, choicesSchema))) print(printable(line));
    });
  return addFlags(command, choicesSchema, ["budget", "policy"]);
}

export function addInitCommand(program: Command): void {
  const init = program.command("init").description("Set up a host, or a Worker for the gateway");
  addFlags(addHost(init, "opencode", "Add the plugin to OpenCode 1 or 2"), choicesSchema, ["mode"]);
  addHost(init, "claude-code", "Add the hook and the recall tool to Claude Code").option(
    "--plugin",
    "Replace compaction outright, through an undocumented interface, instead of adding the hook",
  );
  addHost(init, "codex", "Add the hook and the recall tool to Codex");
  addInitWorkerCommand(init);
}
