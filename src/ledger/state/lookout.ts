import { readSteps, type Step } from "../repository/steps.ts";
import { looksAround, type ShellEffect } from "../shell/effect.ts";
import { contains, resolvePath, UNKNOWN_DIRECTORY } from "../shell/paths.ts";
import { type Action, outputText, type Write } from "../tools/action.ts";
import { listedByGit, listedByLs, mayHideAbsence, missedBy, missedByTool, type Sighting } from "./sightings.ts";
import { swapsFiles } from "./staleness.ts";

const NONE: readonly Sighting[] = [];

function lists({ type, program, words }: ShellEffect): boolean {
  return program === "ls" || (type === "inspect" && program === "git" && words.includes("status"));
}

/** Whether a line may have begun where an earlier `cd` left the shell, since neither the call nor a log says. */
function mayStartAstray({ startDirectory, sessionDirectory, call }: Action): boolean {
  return startDirectory === sessionDirectory && call.origin.message.directory === undefined;
}

/** Reads results for news of the files that were written. No other result is searched. */
export class Lookout {
  readonly #written = new Set<string>();
  /** The files that may not be there, and the folders that hold them. */
  readonly #doubted = new Set<string>();
  #hasWandered = false;

  follow({ path, change, isConditional }: Pick<Write, "path" | "change" | "isConditional">): void {
    this.#written.add(path);
    if (change === "deleted" || isConditional) this.#doubt(path);
  }

  /** To be given every action in turn, after its writes. */
  sightingsBy(action: Action): readonly Sighting[] {
    const sightings = action.role === "run" ? this.#seenInShell(action) : this.#seenByTool(action);
    for (const { path, isThere } of sightings) if (!isThere) this.#doubt(path);
    this.#hasWandered ||= action.directory !== action.startDirectory;
    return sightings;
  }

  #doubt(path: string): void {
    this.#doubted.add(path).add(resolvePath(path, ".."));
  }

  #seenByTool(action: Action): readonly Sighting[] {
    const path = action.outcome === "failed" ? missedByTool(action) : undefined;
    return path !== undefined && this.#written.has(path) ? [{ path, isThere: false }] : NONE;
  }

  #seenInShell(action: Action): readonly Sighting[] {
    const { effects, reads, writes, target, outcome } = action;
    const mayTell = outcome === "failed" || effects.some(lists) || reads.some(({ path }) => this.#written.has(path));
    if (!mayTell || this.#written.size === 0) return NONE;
    // The commonest cause of a missing file is a shell that is not where it was thought to be.
    const start = this.#hasWandered && mayStartAstray(action) ? UNKNOWN_DIRECTORY : action.startDirectory;
    const steps = readSteps(effects, start, false).slice(effects.findLastIndex(swapsFiles) + 1);
    const lastWrite = steps.findLastIndex(({ effect }) => effect.type === "write");
    const output = outputText(action);
    const missed = missedBy(steps, output);
    const looks = steps.filter(
      ({ effect }) => effect.type !== "cd" && effect.program !== "echo" && looksAround(effect),
    );
    const statuses = looks.filter(({ verb }) => verb === "status");

    const seenBy = (step: Step, at: number): Sighting[] => {
      const { effect, directory } = step;
      // Behind a launcher it may have run in a container.
      if (!target.startsWith(effect.program, effect.span.start)) return [];
      const absent = missed.get(step);
      if (absent) return absent.map((path) => ({ path, isThere: false }));
      if (step === statuses[0] && statuses.length === 1) return listedByGit(step, steps[at + 1], output);
      // What several commands list runs together.
      if (effect.program === "ls" && looks.length === 1)
        return listedByLs(step, output, (path) => this.#doubted.has(path));
      const isRead = effect.type === "read" && lastWrite >= 0 && outcome === "ok" && !effect.isConditional;
      return isRead && !mayHideAbsence(action) ? [{ path: resolvePath(directory, effect.path), isThere: true }] : [];
    };
    return steps.flatMap((step, at) =>
      seenBy(step, at).filter(
        ({ path }) =>
          this.#written.has(path) && (at > lastWrite || !writes.some((write) => contains(write.path, path))),
      ),
    );
  }
}
