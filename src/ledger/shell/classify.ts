import { readCheck } from "./checks.ts";
import type { Action } from "./effect.ts";
import { changesRepository, readGit } from "./git.ts";
import { scriptWrites } from "./inline-scripts.ts";
import { INSPECTORS, inspects } from "./inspections.ts";
import { manifestOf } from "./manifests.ts";
import { outsideLabel } from "./outside.ts";
import { resolvePath } from "./paths.ts";
import { readActions, VIEWERS } from "./reads.ts";
import { taskNames } from "./tasks.ts";
import { hasFlag, isLiteral, type Words } from "./words.ts";
import { WRITERS, writeActions } from "./writes.ts";

export interface Invocation {
  readonly program: string;
  readonly words: Words;
  readonly input: string | undefined;
  /** The commands that its output is piped through. */
  readonly filters: readonly Words[];
  /** Its exit code is lost in a pipe. */
  readonly piped: boolean;
}

const INSPECT: readonly Action[] = [{ type: "inspect" }];
const OTHER: readonly Action[] = [{ type: "other" }];

/** Whether a program does nothing but read or inspect, whatever its arguments. */
export function onlyShows(program: string): boolean {
  return INSPECTORS.has(program) || (VIEWERS.has(program) && !WRITERS.has(program));
}

/** What one command does, apart from its redirections. Never empty. */
export function classify({ program, words, input, filters, piped }: Invocation): readonly Action[] {
  if (INSPECTORS.has(program)) return INSPECT;
  if (program === "git") return classifyGit(words, input);
  if (hasFlag(words, "--help") || (words.length === 2 && hasFlag(words, "--version", "-h"))) return INSPECT;

  const written = writeActions(program, words, input);
  if (written) return written.length > 0 ? written : program === "tee" ? INSPECT : OTHER;
  const read = readActions(program, words, filters);
  if (read) return read.length > 0 ? read : INSPECT;

  // Installs often fail, and behind a pipe that would not show.
  const manifest = piped ? undefined : manifestOf(program, words);
  if (manifest) return [{ type: "write", path: manifest, change: "edited" }, ...OTHER];

  const scripted = scriptWrites(program, words, input);
  if (scripted.length > 0) return [...scripted, ...OTHER];

  const tasks = taskNames(program, words);
  const label = outsideLabel(program, words, tasks);
  if (label) return [{ type: "outside", label }];
  const check = readCheck(program, words, tasks);
  if (check) return [{ type: "check", category: check.category, key: check.key, piped }];
  return inspects(program, words) ? INSPECT : OTHER;
}

function classifyGit(words: Words, input: string | undefined): readonly Action[] {
  const git = readGit(words);
  if (!changesRepository(git)) return INSPECT;
  const actions: Action[] = [{ type: "git", verb: git.verb }];
  if (git.directory !== undefined && !isLiteral(git.directory)) return actions;
  for (const action of writeActions(`git ${git.verb}`, git.words, input) ?? []) {
    if (action.type === "write") actions.push({ ...action, path: resolvePath(git.directory, action.path) });
  }
  return actions;
}
