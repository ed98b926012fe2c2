import type { Failure } from "./blame.ts";
import { endOfBlock, endOfSubshell, hasHead, type Stride, strideOf } from "./blocks.ts";
import type { Command, Script } from "./parse.ts";

/** Whether `|| exit` follows a pipeline. `set -e` tells nothing: it has no effect where a harness runs `eval … &&`. */
function exitsAfter(script: Script, strides: readonly Stride[], at: number): boolean {
  if (script[at + 1]?.joiner !== "||") return false;
  const last = script[Math.max(at + 1, endOfBlock(strides, at + 1) - 2)];
  return last?.joiner !== "&&" && hasHead(last, "exit");
}

function skip(command: Command): void {
  Object.assign(command, { done: "nothing", substitutions: undefined, group: undefined });
}

/**
 * Marks the commands that did nothing: those that failed at once, and those that a failure kept from running.
 * Gives whether the script is known to have ended in failure.
 * @param mayHaveQuit False for a line that ended well, and so went on.
 */
export function markIdle(script: Script, failures: ReadonlyMap<Command, Failure>, mayHaveQuit = true): boolean {
  function run(command: Command): Failure | undefined {
    for (const inner of command.substitutions ?? []) markIdle(inner, failures);
    const failure = failures.get(command);
    if (failure === undefined) return command.group && markIdle(command.group, failures) ? "ran" : undefined;
    if (failure === "idle") command.done = "redirections";
    else if (failure !== "ran") [command.done, command.group] = ["nothing", undefined];
    return failure;
  }

  const strides = script.map(strideOf);
  let hasFailed = false;
  let resumesAt = 0;
  for (const [at, pipeline] of script.entries()) {
    const { joiner, commands, inBackground } = pipeline;
    if (at >= resumesAt && hasFailed && joiner === "&&") resumesAt = endOfBlock(strides, at);
    if (at < resumesAt) {
      commands.forEach(skip);
      continue;
    }
    pipeline.followsFailure = hasFailed;
    // A pipeline ends as its last command does, and only that one can run in the shell itself.
    const failure = commands.map(run).at(-1);
    hasFailed = failure !== undefined && !inBackground && (failure === "fatal" || !hasHead(pipeline, "!"));
    if (hasFailed && (failure === "fatal" || exitsAfter(script, strides, at)))
      resumesAt = endOfSubshell(strides, at) ?? (mayHaveQuit ? script.length : at);
  }
  return hasFailed;
}
