import { readScriptResult, type ScriptResult } from "../../harnesses/code-mode/result.ts";
import { isScript } from "../../harnesses/code-mode/script.ts";
import { asRecord, asText } from "../../transcript/json.ts";
import type { Origin } from "../origin.ts";

export interface Result extends ScriptResult {
  readonly origin: Origin;
}

export interface ScriptRun {
  readonly source: string;
  /** Its own, and those of the calls that waited for it. Never none. */
  readonly results: Result[];
}

/** By the call that holds the script. One that never reported, as where the user stopped it, is left out. */
export function findScriptRuns(origins: readonly Origin[]): ReadonlyMap<Origin, ScriptRun> {
  const runs = new Map<Origin, ScriptRun>();
  if (!origins.some(({ part }) => isScript(part))) return runs;
  const byCall = new Map<string, Result[] | undefined>();
  const byCell = new Map<string, Result[]>();
  for (const origin of origins) {
    const { part } = origin;
    if (isScript(part)) runs.set(origin, { source: part.input, results: [] });
    if (part.type === "call")
      byCall.set(part.id, runs.get(origin)?.results ?? byCell.get(asText(asRecord(part.input).cell_id)));
    const results = part.type === "result" ? byCall.get(part.callId) : undefined;
    const result = results && readScriptResult(origin.text);
    if (!result) continue;
    results.push({ origin, ...result });
    if (result.cell) byCell.set(result.cell, results);
  }
  return new Map([...runs].filter(([, { results }]) => results.length > 0));
}
