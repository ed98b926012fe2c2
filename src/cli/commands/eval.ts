import type { Command } from "commander";
import { ContextLedgerError } from "../../errors.ts";
import { settingsSchema } from "../../eval/settings-schema.ts";
import { trialFlagsSchema } from "../../eval/tasks/settings.ts";
import { parseWith } from "../../options.ts";
import { addOptionFlags, resolveOptions } from "../config.ts";
import { type EvalFlags, flagsSchema } from "../eval/flags.ts";
import { addFlags, readFlags } from "../flags.ts";

/** A flag that would be passed over in silence is an error. */
function findConflict(flags: EvalFlags, hasLogs: boolean): string | undefined {
  const { gate, model, baseline, writeBaseline, outcomes, modelName, modelCases, facts, sources } = flags;
  if ([gate, model, baseline, writeBaseline].filter(Boolean).length > 1)
    return "Give only one of --gate, --model, --baseline and --write-baseline";
  if (hasLogs && (baseline || writeBaseline)) return "A baseline is for the fixtures, and takes no logs";
  if (outcomes && !gate) return "--outcomes needs --gate";
  if ((modelName || modelCases) && !model) return "--model-name and --model-cases need --model";
  return (facts || sources) && !hasLogs ? "--facts and --sources need logs" : undefined;
}

async function run(paths: string[], { json }: { json?: boolean }, command: Command): Promise<void> {
  const flags = { ...readFlags(command, flagsSchema), json };
  const conflict = findConflict(flags, paths.length > 0);
  if (conflict) throw new ContextLedgerError("invalid-option", conflict);
  // The file's budget and trigger are for compact, and mean something else here.
  const settings = readFlags(command, settingsSchema);
  const { engine, tools, recallTool, tokenizer } = await resolveOptions(command);
  const { runEval } = await import("../eval/run.ts");
  await runEval(paths, flags, { engine, tools, recallTool, tokenizer, ...settings });
}

async function runTasks(_flags: unknown, command: Command): Promise<void> {
  // `eval` takes the flags that it knows, wherever they stand.
  const { json = false, ...flags } = command.optsWithGlobals();
  const { runTaskTrials } = await import("../eval/tasks.ts");
  await runTaskTrials(parseWith(trialFlagsSchema, flags), json);
}

export function addEvalCommand(program: Command): void {
  const command = program
    .command("eval")
    .description("Compare ways to compact on fixtures or your logs, or judge a policy against the default")
    .argument("[paths...]", "Logs or folders of them (default: the generated fixtures)")
    .option("--json", "Print every run as JSON");
  addFlags(addFlags(command, settingsSchema), flagsSchema);
  addOptionFlags(command, ["engine", "tools", "recallTool", "tokenizer"]).action(run);

  const tasks = command
    .command("tasks")
    .description("Measure whether an agent finishes half-done tasks after each kind of handover")
    .option("--json", "Print every run as JSON");
  addFlags(tasks, trialFlagsSchema).action(runTasks);
}
