import { type Failure, headOf } from "./blame.ts";
import type { Command, Pipeline, Script } from "./parse.ts";
import { hasLetter, setOf } from "./words.ts";

const OPENERS = setOf("for select while until if case {");
const CLOSERS = setOf("done fi esac }");
const BODIES = setOf("then do");

/** How many blocks a command opens, or -1 where it closes one. */
function nesting(command: Command): number {
  return CLOSERS.has(command.words[0] ?? "") ? -1 : headOf(command).filter((word) => OPENERS.has(word)).length;
}

function depthAfter({ commands }: Pipeline, depth: number): number {
  return commands.reduce((sum, command) => Math.max(0, sum + nesting(command)), depth);
}

/** The index after a pipeline, or after the block that it opens. */
function endOfBlock(script: Script, from: number): number {
  let [at, depth] = [from, 0];
  do depth = depthAfter(script[at++] as Pipeline, depth);
  while (depth > 0 && at < script.length);
  return at;
}

/** A block that is piped or put in the background has a shell of its own. Gives the end of the first around a place. */
function endOfSubshell(script: Script, from: number): number | undefined {
  for (let at = from + 1; at < script.length; at = endOfBlock(script, at)) {
    const { commands, inBackground } = script[at] as Pipeline;
    if (nesting(commands[0] as Command) < 0 && (commands.length > 1 || inBackground)) return at;
  }
  return undefined;
}

function hasHead(pipeline: Pipeline | undefined, word: string): boolean {
  return pipeline?.commands[0] !== undefined && headOf(pipeline.commands[0]).includes(word);
}

/** Whether the failure of a pipeline ends its shell, by `set -e` or by `|| exit`. */
function exitsAfter(script: Script, at: number, stopsOnError: boolean): boolean {
  const next = script[at + 1];
  if (next?.joiner === "||")
    return script.slice(at + 1, endOfBlock(script, at + 1)).some((each) => hasHead(each, "exit"));
  return stopsOnError && next?.joiner === ";" && !BODIES.has(next.commands[0]?.words[0] ?? "");
}

function skip(command: Command): void {
  Object.assign(command, { isIdle: true, outputs: undefined, substitutions: undefined, group: undefined });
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
    command.isIdle = failure !== "ran";
    if (failure === "unstarted" || failure === "fatal") command.outputs = command.group = undefined;
    return failure;
  }

  let hasFailed = false;
  let stopsOnError = false;
  let resumesAt = 0;
  for (const [at, pipeline] of script.entries()) {
    const { joiner, commands, inBackground } = pipeline;
    if (at >= resumesAt && hasFailed && joiner === "&&") resumesAt = endOfBlock(script, at);
    if (at < resumesAt) {
      commands.forEach(skip);
      continue;
    }
    const words = commands[0]?.words ?? [];
    if (words[0] === "set") stopsOnError = hasLetter(words, "e") || (stopsOnError && !words.includes("+e"));
    // A pipeline ends as its last command does, and only that one can run in the shell itself.
    const failure = commands.map(run).at(-1);
    hasFailed = failure !== undefined && !inBackground && (failure === "fatal" || !hasHead(pipeline, "!"));
    if (hasFailed && (failure === "fatal" || exitsAfter(script, at, stopsOnError)))
      resumesAt = endOfSubshell(script, at) ?? (mayHaveQuit ? script.length : at);
  }
  return hasFailed;
}
