import { readSteps, type Step } from "../repository/steps.ts";
import { looksAround, type ShellEffect } from "../shell/effect.ts";
import { folderOf, resolvePath, UNKNOWN_DIRECTORY } from "../shell/paths.ts";
import { setOf } from "../shell/words.ts";
import { type Action, lacksOutput, outputText } from "../tools/action.ts";
import { listedByGit, listedByLs, missedBy, omittedByLs, type Sighting, seenByTool } from "./sightings.ts";

const NONE: readonly Sighting[] = [];
/** Each is looked for in every listing of its folder. */
const MOST_PER_FOLDER = 200;
/** Filters that leave the lines that they pass as they are. */
const SIEVES = setOf("head tail cat sort grep rg");

function lists({ type, program, words }: ShellEffect): boolean {
  return program === "ls" || (type === "inspect" && program === "git" && words.includes("status"));
}

/** Whether a line may have begun where an earlier `cd` left the shell, since neither the call nor a log says. */
function mayStartAstray({ startDirectory, sessionDirectory, call }: Action): boolean {
  return startDirectory === sessionDirectory && call.origin.message.directory === undefined;
}

/** Whether some of a line may have run in another place than its steps say. */
function mayRunElsewhere({ target, effects }: Action): boolean {
  return /\bdocker exec\b/.test(target) || effects.some(({ type, isConditional }) => type === "cd" && isConditional);
}

/** Whether the exit code says that a read has worked. */
function isVouchedFor({ span, filters, isConditional }: ShellEffect, action: Action): boolean {
  const decidesExit = span === action.effects.at(-1)?.span && !filters && !isConditional;
  return decidesExit && action.outcome === "ok" && action.reportsExit;
}

/** Reads results for news of the files that were written. No other result is searched. */
export class Lookout {
  readonly #written = new Set<string>();
  readonly #folders = new Map<string, Set<string>>();
  #hasWandered = false;

  follow(path: string): void {
    this.#written.add(path);
    const folder = folderOf(path);
    const files = this.#folders.get(folder) ?? new Set<string>();
    if (files.size < MOST_PER_FOLDER) this.#folders.set(folder, files.add(path));
  }

  /** To be given every action in turn, after its writes. */
  sightingsBy(action: Action): readonly Sighting[] {
    const sightings = action.role === "run" ? this.#seenInShell(action) : seenByTool(action);
    this.#hasWandered ||= action.directory !== action.startDirectory;
    return sightings.length === 0 ? NONE : sightings.filter(({ path }) => this.#written.has(path));
  }

  #listedByLs(step: Step, action: Action, output: string): Sighting[] {
    const listed = listedByLs(step, output, (path) => this.#written.has(path) || this.#folders.has(path));
    if (action.outcome !== "ok" || lacksOutput(action)) return listed;
    return listed.concat(omittedByLs(step, output, (folder) => this.#folders.get(folder)));
  }

  #seenInShell(action: Action): readonly Sighting[] {
    const { effects, reads, writes, target, outcome } = action;
    const mayTell = outcome === "failed" || effects.some(lists) || reads.some(({ path }) => this.#written.has(path));
    if (!mayTell || this.#written.size === 0 || mayRunElsewhere(action)) return NONE;
    // The commonest cause of a missing file is a shell that is not where it was thought to be.
    const start = this.#hasWandered && mayStartAstray(action) ? UNKNOWN_DIRECTORY : action.startDirectory;
    const steps = readSteps(effects, start, false);
    const output = outputText(action);
    const missed = missedBy(steps, output);
    // What several commands print runs together. Any of them may print a name, and any script a status.
    const printers = steps.filter(({ effect }) => effect.type !== "cd" && effect.type !== "write");
    const statuses = printers.filter(({ verb, effect }) => verb === "status" || effect.type === "other");
    // A later command may outdate what was seen.
    const lastChange = effects.findLastIndex((effect) => !looksAround(effect));

    return steps.flatMap((step, at): Sighting[] => {
      const { effect, directory, verb } = step;
      // A launcher may move a command, or reword its output.
      if (at <= lastChange || !target.startsWith(effect.program, effect.span.start)) return [];
      const absent = missed.get(step);
      if (absent) return absent.map((path) => ({ path, isThere: false }));
      if (effect.filters?.some(([program = ""]) => !SIEVES.has(program))) return [];
      if (verb === "status" && statuses.length === 1) return listedByGit(step, steps[at + 1], output);
      if (effect.program === "ls" && printers.length === 1) return this.#listedByLs(step, action, output);
      // A line's reads are replayed before its writes.
      const isRead = effect.type === "read" && writes.length > 0 && isVouchedFor(effect, action);
      return isRead ? [{ path: resolvePath(directory, effect.path), isThere: true }] : [];
    });
  }
}
