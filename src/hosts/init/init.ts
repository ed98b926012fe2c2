import { homedir } from "node:os";
import { diffArrays } from "diff";
import { maskSecrets } from "../../ledger/secrets.ts";
import { getPolicy } from "../../rank/policies.ts";
import { applyChanges, type Change, planChanges } from "./changes.ts";
import { setUpClaudeCode } from "./claude-code.ts";
import { setUpCodex } from "./codex.ts";
import { findLauncher, linkFile } from "./launcher.ts";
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
  const verb = after === undefined ? "remove" : before === undefined ? "create" : "update";
  return `${dryRun ? `Would ${verb}` : `${verb.replace(/^./, (letter) => letter.toUpperCase())}d`} ${path}`;
}

/** The lines that come and go, but not for a comma alone. Settings can hold keys, so they are masked. */
function changedLines({ before = "", after = "" }: Change): string[] {
  const bare = (line: string): string => line.replace(/,$/, "");
  const parts = diffArrays(before.split(/\r?\n/), after.split(/\r?\n/), { comparator: (a, b) => bare(a) === bare(b) });
  return parts
    .filter(({ added, removed }) => added || removed)
    .flatMap(({ added, value }) => value.filter(Boolean).map((line) => `  ${added ? "+" : "-"} ${maskSecrets(line)}`));
}

/** Sets a host up or undoes that, and gives a line for each thing that the user should know. */
export async function initHost(host: InitHost, flags: InitFlags, choices: SetupRequest["choices"]): Promise<string[]> {
  getPolicy(choices.policy);
  const { remove = false, dryRun } = flags;
  const project = flags.global ? undefined : process.cwd();
  const launcher = findLauncher(project);
  const notes = new Set<string>();
  const { edits, nextStep } = await SETUPS[host]({ project, launcher, remove, choices, notes });
  const links = project === undefined ? [] : [linkFile(host, project, launcher.isLinked && !remove)];
  const changes = await planChanges([...edits, ...links]);
  if (changes.length === 0) return [remove ? "Nothing was removed." : "Already set up; nothing changed.", ...notes];
  if (!dryRun) await applyChanges(changes, [project ?? homedir(), homedir()]);

  const lines = changes.flatMap((change) => [headline(change, dryRun), ...(dryRun ? changedLines(change) : [])]);
  if (launcher.isLinked && !remove) {
    notes.add("Teammates must run init once too, unless you add context-ledger to the project and run this again.");
  }
  return [...lines, ...notes, ...(dryRun || remove ? [] : [nextStep])];
}
