import { matchesOf } from "../../matches.ts";
import type { CheckEffect } from "../shell/effect.ts";
import { baseName, contains } from "../shell/paths.ts";
import { type Action, outputText, runsGit } from "../tools/action.ts";
import type { OutputEvents } from "./output-events.ts";
import { succeeded } from "./verdict.ts";

/** npm and pnpm print the package and the script's name, and below that its commands. */
const ECHO = /^> (\S{1,214})@\S{0,64} .{1,500}\r?\n> (.{1,2000})/gm;
const HIDES_FAILURE = /[;|]|&(?!\d)/;

/** Of a workspace's scripts, only the package's name tells where each ran. */
function isNamedAfter(name: string, directory: string): boolean {
  const folder = baseName(directory);
  return baseName(name) === folder || name.endsWith(`-${folder}`);
}

/** Whether a task or a commit's hook ran a check word for word, in the check's own package, and ended well. */
export function passedInTask(task: Action, check: CheckEffect, directory: string, outputs: OutputEvents): boolean {
  if (!(task.checks.length > 0 || runsGit(task, "commit")) || !contains(task.directory ?? ".", directory)) return false;
  const output = succeeded(task) ? outputText(task) : "";
  const runsCheck = ([, name = "", script = ""]: RegExpExecArray): boolean => {
    const commands = script.trimEnd().split(" && ");
    const isVouched = !commands.some((command) => HIDES_FAILURE.test(command));
    return isVouched && commands.includes(check.key) && isNamedAfter(name, directory);
  };
  return (
    output.includes(check.key) && matchesOf(ECHO, output).some(runsCheck) && outputs.findings(task).verdict !== "failed"
  );
}
