import { readScriptResult, type ScriptResult } from "../../harnesses/code-mode/result.ts";
import { isScript } from "../../harnesses/code-mode/script.ts";
import { asRecord, asText } from "../../transcript/json.ts";
import type { Origin } from "../origin.ts";

export interface Result extends ScriptResult {
  readonly origin: Origin;
}

export interface ScriptRun {
  readonly source: string;
  /** Its own, and those of the calls that waited for it. */
  readonly results: Result[];
  hasAnswer: boolean;
  /** The calls that waited for it after others had been made, which it may have outdated meanwhile. */
  readonly lateWaits: Origin[];
}

/** By the call that holds the script. One with only some other answer, as where the user stopped it, is left out. */
export function findScriptRuns(origins: readonly Origin[]): ReadonlyMap<Origin, ScriptRun> {
  const runs = new Map<Origin, ScriptRun>();
  if (!origins.some(({ part }) => isScript(part))) return runs;
  const byCall = new Map<string, ScriptRun | undefined>();
  const byCell = new Map<string, ScriptRun>();
  let previous: ScriptRun | undefined;
  for (const origin of origins) {
    const { part } = origin;
    if (isScript(part)) runs.set(origin, { source: part.input, results: [], hasAnswer: false, lateWaits: [] });
    if (part.type === "call") {
      const awaited = byCell.get(asText(asRecord(part.input).cell_id));
      if (awaited !== previous) awaited?.lateWaits.push(origin);
      previous = runs.get(origin) ?? awaited;
      byCall.set(part.id, previous);
    }
    const run = part.type === "result" ? byCall.get(part.callId) : undefined;
    if (!run) continue;
    run.hasAnswer = true;
    const result = readScriptResult(origin.text);
    if (result) run.results.push({ origin, ...result });
    if (result?.cell) byCell.set(result.cell, run);
  }
  return new Map([...runs].filter(([, { results, hasAnswer }]) => results.length > 0 || !hasAnswer));
}
