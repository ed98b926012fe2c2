import { matchesOf } from "../../matches.ts";
import type { CheckEffect } from "../shell/effect.ts";
import { baseName, contains, resolvePath } from "../shell/paths.ts";
import { type Action, outputText, runsGit } from "../tools/action.ts";
import type { OutputEvents } from "./output-events.ts";
import { succeeded } from "./verdict.ts";

/** npm and pnpm print the package and the script's name, and below that its commands. */
const ECHO = /^> (\S{1,214})@\S{0,64} .{1,500}\r?\n> (.{1,2000})/gm;
/** A command after which the script's success doesn't vouch for the rest, or for where it ran. */
const UNSETTLING = /[;|]|&(?!\d)|^\(?(?:cd|pushd) /;

/** A task that ended well, and the package that one of its commands ran in. */
interface Echo {
  readonly task: Action;
  readonly name: string;
}

/** The name that a package in a folder goes by, perhaps behind the first word of its workspace's. */
function namesFor(directory: string, workspace: string): string[] {
  const folder = baseName(directory);
  return [folder, `${baseName(workspace).split("-", 1)[0]}-${folder}`];
}

/** The commands that tasks and commit hooks have printed as they ran them. */
export class TaskEchoes {
  readonly #actions: readonly Action[];
  readonly #stashed: ReadonlyMap<Action, unknown>;
  readonly #outputs: OutputEvents;
  /** By command. */
  #runs: Map<string, Echo[]> | undefined;

  /** @param stashed The calls that ran without the agent's edits. */
  constructor(actions: readonly Action[], stashed: ReadonlyMap<Action, unknown>, outputs: OutputEvents) {
    this.#actions = actions;
    this.#stashed = stashed;
    this.#outputs = outputs;
  }

  /** Whether one has run a check word for word since, in the check's own package. */
  hasPassedSince({ call, directory: start }: Action, { key, within = "." }: CheckEffect): boolean {
    const directory = resolvePath(start, within);
    this.#runs ??= this.#read();
    return (this.#runs.get(key) ?? []).some(
      ({ task, name }) =>
        task.call.origin.sequence > call.origin.sequence &&
        contains(task.directory ?? ".", directory) &&
        namesFor(directory, task.directory ?? ".").includes(name) &&
        this.#outputs.findings(task).verdict !== "failed",
    );
  }

  #read(): Map<string, Echo[]> {
    const runs = new Map<string, Echo[]>();
    for (const task of this.#actions) {
      if (!(task.checks.length > 0 || runsGit(task, "commit")) || this.#stashed.has(task) || !succeeded(task)) continue;
      for (const [, name = "", script = ""] of matchesOf(ECHO, outputText(task))) {
        const commands = script.trimEnd().split(" && ");
        if (commands.some((command) => UNSETTLING.test(command))) continue;
        for (const command of commands) {
          const known = runs.get(command) ?? [];
          known.push({ task, name: baseName(name) });
          runs.set(command, known);
        }
      }
    }
    return runs;
  }
}
