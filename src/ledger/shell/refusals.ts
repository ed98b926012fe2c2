import { areAllToBlame, type Culprit, type Failure, headOf, type Suspect, spells } from "./blame.ts";
import type { Refusal } from "./complaints.ts";
import type { ShellEffect } from "./effect.ts";
import { readGit } from "./git.ts";
import { programName, setOf } from "./words.ts";
import { WRITERS } from "./writes.ts";

const TRANSFERS = setOf("mv cp");
/** A glob gives only files that are there, but braces and substitutions can give any path. */
const UNFORESEEABLE = /[{`]|\$\(/;

function failureOf({ command, words }: Suspect, { speaker, path }: Refusal): Failure | undefined {
  if (speaker === "") {
    // A check with no program to run is still a check that failed.
    if (headOf(command).includes(path)) return WRITERS.has(programName(words[0])) ? "idle" : "ran";
    return command.outputs?.some((output) => output.path === path) ? "unstarted" : undefined;
  }
  if (programName(words[0]) !== speaker || !words.slice(1).some((word) => spells(word, path))) return undefined;
  return speaker === "cd" ? "idle" : "ran";
}

export function blameRefusals(refusals: readonly Refusal[], suspects: readonly Suspect[]): Culprit[] {
  return refusals.flatMap((refusal) => {
    const { speaker, path } = refusal;
    const mayExpandToPath = ({ words }: Suspect): boolean =>
      words[0] === speaker && words.some((word) => UNFORESEEABLE.test(word));
    const found = suspects.filter((suspect) => failureOf(suspect, refusal) ?? mayExpandToPath(suspect));
    const times = refusals.filter((other) => other.speaker === speaker && other.path === path).length;
    return (areAllToBlame(found, times) ? found : []).flatMap((suspect): Culprit[] => {
      const failure = failureOf(suspect, refusal);
      return failure ? [[suspect.command, failure]] : [];
    });
  });
}

/** @param speakers The commands, such as `sed` or `git rm`, of which one has said that it did nothing. */
export function blameTotalFailure(speakers: readonly string[], suspects: readonly Suspect[]): Culprit[] {
  const found = suspects.filter(({ words }) => {
    const program = programName(words[0]);
    return speakers.includes(program === "git" ? `git ${readGit(words).verb}` : program);
  });
  // `find -exec` and `sh -c` run programs that they name.
  const isRival = ({ words }: Suspect): boolean =>
    words.slice(1).some((word) => speakers.some((speaker) => `${word} `.startsWith(`${speaker} `)));
  return areAllToBlame(found, 1) && !suspects.some(isRival) ? found.map(({ command }) => [command, "idle"]) : [];
}

/** A command that is refused one file goes on with the next. */
export function withoutRefusedWrites(effects: readonly ShellEffect[], refusals: readonly Refusal[]): ShellEffect[] {
  const refused = new Set(refusals.map(({ speaker, path }) => `${speaker}:${path}`));
  // The shell has the same words for a script that it can't run as for a file that it can't write.
  for (const { words } of effects) refused.delete(`:${words[0]}`);
  function wasRefused(effect: ShellEffect): boolean {
    if (effect.type !== "write") return false;
    const { program, path, words, change } = effect;
    if (change !== "deleted" && refused.has(`:${path}`)) return true;
    // A complaint names one end of a move, and neither happened. Of a redirection's file, only the shell complains.
    if (TRANSFERS.has(program)) return words.some((word) => refused.has(`${program}:${word}`));
    return program !== "cat" && program !== "ls" && refused.has(`${program}:${path}`);
  }
  return effects.map((effect) => (wasRefused(effect) ? { ...effect, type: "other" } : effect));
}
