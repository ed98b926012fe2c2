import type { Action } from "../tools/action.ts";

export function changesDirectory({ directory, startDirectory }: Action): boolean {
  return directory !== startDirectory;
}

/** Whether a line may have begun where an earlier `cd` left the shell, since neither the call nor a log says. */
export function mayStartAstray({ startDirectory, sessionDirectory, call }: Action): boolean {
  return startDirectory === sessionDirectory && call.origin.message.directory === undefined;
}
