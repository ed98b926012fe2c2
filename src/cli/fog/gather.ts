import { type FogOptions, measureHistory } from "../../compact/measure-fog.ts";
import { ContextLedgerError } from "../../errors.ts";
import { Copies } from "../../fog/copies.ts";
import type { Tally } from "../../fog/counts.ts";
import { type FogReport, FogTotals } from "../../fog/report.ts";
import { DEFAULT_WINDOW_STEPS, type PlacedSighting } from "../../fog/sightings.ts";
import { listLogs } from "../../node/list-logs.ts";
import { readLedgerOrLog } from "../../node/read-fog.ts";
import { counted } from "../grid.ts";
import { Progress } from "../progress.ts";
import { note } from "../terminal.ts";

export interface GatheredFog extends FogReport {
  readonly logs: number;
  readonly ledgerRows: number;
  /** Files and lines that were not used, each with its cause. */
  readonly skipped: readonly string[];
  /** Rows that were counted with another window can't be added to the rest. */
  readonly otherWindows: readonly FogReport[];
}

/** Adds up every log and ledger under the paths. A stray file in a folder is noted; a named one is an error. */
export async function gatherFog(paths: readonly string[], options: FogOptions): Promise<GatheredFog> {
  const files = await listLogs(paths);
  const totals = new Map<number, FogTotals>();
  const found = { logs: 0, ledgerRows: 0, skipped: [] as string[] };
  const copies = new Copies();
  let filesRead = 0;

  function add(tally: Tally, sightings?: readonly PlacedSighting[]): void {
    if (!totals.has(tally.windowSteps)) totals.set(tally.windowSteps, new FogTotals(tally.windowSteps));
    totals.get(tally.windowSteps)?.add(tally, sightings);
  }

  async function addFile(path: string): Promise<void> {
    const read = await readLedgerOrLog(path);
    if ("tallies" in read) {
      for (const tally of read.tallies) add(tally);
      found.ledgerRows += read.tallies.length;
      const [first] = read.damagedLines;
      if (first)
        found.skipped.push(`${path}: ${counted(read.damagedLines.length, "damaged line")}, from line ${first}`);
    } else {
      // Only a request went through the loop. A log shows its own compactions.
      const { tally, sightings } = read.request
        ? measureHistory(read, options)
        : copies.without(read.messages, measureHistory(read, { ...options, trigger: undefined }));
      add(tally, sightings);
      found.logs++;
    }
    filesRead++;
  }

  const progress = new Progress();
  for (const [done, { path, isNamed }] of files.entries()) {
    progress.show(done, files.length, path);
    await addFile(path)
      .catch((error) => {
        if (isNamed || !(error instanceof ContextLedgerError) || error.code === "invalid-option") throw error;
        found.skipped.push(error.message);
      })
      .finally(() => progress.clear());
  }
  for (const reason of found.skipped) note(`skipped ${reason}`);
  if (filesRead === 0) throw new ContextLedgerError("empty-input", `No log or fog ledger is in ${paths.join(", ")}`);

  const wanted = options.windowSteps ?? DEFAULT_WINDOW_STEPS;
  const main = totals.get(wanted) ?? [...totals.values()][0] ?? new FogTotals(wanted);
  const otherWindows = [...totals.values()].filter((other) => other !== main).map((other) => other.report());
  if ([...totals.keys()].some((size) => size !== wanted))
    note("A ledger's rows keep the window they were counted with");
  return { ...main.report(), ...found, otherWindows };
}
