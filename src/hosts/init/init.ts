import { homedir } from "node:os";
import { maskSecrets } from "../../ledger/secrets.ts";
import { getPolicy } from "../../rank/policies.ts";
import { applyChange, type Change, planChanges } from "./changes.ts";
import { setUpClaudeCode } from "./claude-code.ts";
import { setUpCodex } from "./codex.ts";
import { findLauncher } from "./launcher.ts";
import { setUpOpenCode } from "./opencode.ts";
import type { SetupRequest } from "./setup.ts";

const SETUPS = { opencode: setUpOpenCode, "claude-code": setUpClaudeCode, codex: setUpCodex };

export type InitHost = keyof typeof SETUPS;

export interface InitFlags {
  readonly global?: boolean;
  readonly remove?: boolean;
  readonly dryRun?: boolean;
}

function headline({ path, before, after }: Change, dryRun: boolean | undefined): string {
  const verb = after === "" ? "remove" : before === "" ? "create" : "update";
  return `${dryRun ? `Would ${verb}` : `${verb.replace(/^./, (letter) => letter.toUpperCase())}d`} ${path}`;
}

/** The lines of one text that the other lacks. Settings can hold keys, so these are masked. */
function linesOnlyIn(text: string, other: string, sign: string): string[] {
  const left = new Map<string, number>();
  const keyOf = (line: string): string => line.trimEnd().replace(/,$/, "");
  for (const key of other.split("\n").map(keyOf)) left.set(key, (left.get(key) ?? 0) + 1);
  return text.split("\n").flatMap((line) => {
    const count = left.get(keyOf(line)) ?? 0;
    left.set(keyOf(line), count - 1);
    return count > 0 || line.trim() === "" ? [] : `  ${sign} ${maskSecrets(line.trimEnd())}`;
  });
}

/** Sets a host up or undoes that, and yields a line for each thing that the user should know. */
export async function* initHost(
  host: InitHost,
  flags: InitFlags,
  choices: SetupRequest["choices"],
): AsyncGenerator<string> {
  getPolicy(choices.policy);
  const { remove = false, dryRun } = flags;
  const project = flags.global ? undefined : process.cwd();
  const launcher = findLauncher(project);
  const { edits, nextStep } = SETUPS[host]({ project, launcher, remove, choices });
  const changes = await planChanges(edits);
  if (changes.length === 0) return yield remove ? "There is nothing to remove." : "Already set up; nothing changed.";

  for (const change of changes) {
    if (!dryRun) await applyChange(change, project ?? homedir());
    yield headline(change, dryRun);
    if (dryRun)
      yield* [...linesOnlyIn(change.before, change.after, "-"), ...linesOnlyIn(change.after, change.before, "+")];
  }
  if (dryRun || remove) return;
  if (project !== undefined && !launcher.portable) {
    yield "These files name a path on this machine. To share them, add context-ledger to the project and run this again.";
  }
  yield nextStep;
}
