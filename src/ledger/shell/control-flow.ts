import { type Failure, headOf } from "./blame.ts";
import type { Command, Pipeline, Script } from "./parse.ts";
import { setOf } from "./words.ts";

const OPENERS = setOf("for select while until if case {");
const CLOSERS = setOf("done fi esac }");

/** How many blocks a command opens, or -1 where it closes one. */
function nesting(command: Command): number {
  return CLOSERS.has(command.words[0] ?? "") ? -1 : headOf(command).filter((word) => OPENERS.has(word)).length;
}

/** What a pipeline does to the depth of blocks. The search for a block's end may pass it many times. */
interface Stride {
  readonly change: number;
  /** The depth after it, where it begins in no block. */
  readonly least: number;
  /** It closes a block that is piped or put in the background, and so has a shell of its own. */
  readonly endsSubshell: boolean;
}

function strideOf({ commands, inBackground }: Pipeline): Stride {
  const nestings = commands.map(nesting);
  return {
    change: nestings.reduce((sum, each) => sum + each, 0),
    least: nestings.reduce((depth, each) => Math.max(0, depth + each), 0),
    endsSubshell: nestings[0] === -1 && (commands.length > 1 || inBackground),
  };
}

function depthAfter({ change, least }: Stride, depth: number): number {
  return Math.max(least, depth + change);
}

/** The index after a pipeline, or after the block that it opens. */
function endOfBlock(strides: readonly Stride[], from: number): number {
  let [at, depth] = [from, 0];
  do depth = depthAfter(strides[at++] as Stride, depth);
  while (depth > 0 && at < strides.length);
  return depth > 0 ? from + 1 : at;
}

/** The end of the first block around a place that has a shell of its own. */
function endOfSubshell(strides: readonly Stride[], from: number): number | undefined {
  for (let at = from + 1, depth = 0; at < strides.length; at++) {
    const stride = strides[at] as Stride;
    if (depth === 0 && stride.endsSubshell) return at;
    depth = depthAfter(stride, depth);
  }
  return undefined;
}

function hasHead(pipeline: Pipeline | undefined, word: string): boolean {
  return pipeline?.commands[0] !== undefined && headOf(pipeline.commands[0]).includes(word);
}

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
    // A pipeline ends as its last command does, and only that one can run in the shell itself.
    const failure = commands.map(run).at(-1);
    hasFailed = failure !== undefined && !inBackground && (failure === "fatal" || !hasHead(pipeline, "!"));
    if (hasFailed && (failure === "fatal" || exitsAfter(script, strides, at)))
      resumesAt = endOfSubshell(strides, at) ?? (mayHaveQuit ? script.length : at);
  }
  return hasFailed;
}
