import { readScriptResult, recordsIn, type ScriptResult } from "../../harnesses/code-mode/result.ts";
import { isScript, readScript, type Script, type ScriptCall } from "../../harnesses/code-mode/script.ts";
import { type Span, wholeOf } from "../../span.ts";
import { asNumber, asRecord, asText } from "../../transcript/json.ts";
import type { CallPart } from "../../transcript/transcript.ts";
import type { Origin } from "../origin.ts";
import { withoutBlankEdges } from "../output/envelope.ts";
import { unwrapStream } from "../output/json-result.ts";
import type { Unwrapped } from "../output/report.ts";
import type { ToolRole } from "./table.ts";

/** The part of a script's result that came from one of its calls. */
export interface Portion extends Unwrapped {
  readonly origin: Origin;
  readonly failed?: boolean;
  /** A command may outlast the wait for it, and the script left out its handle. */
  readonly mayRun?: boolean;
}

export interface ScriptedCall extends CallPart, Span {
  /** Set for the script itself, where it holds more than its calls account for. */
  readonly does?: ToolRole;
  readonly portions: readonly Portion[];
}

interface Result extends ScriptResult {
  readonly origin: Origin;
}

interface Reading {
  readonly call: ScriptCall;
  portions: readonly Portion[];
}

const COMMAND = /^(?:exec_command|write_stdin)$/;
const PATCH = "apply_patch";
const PATCH_FAILURE = /apply_patch verification failed|patch rejected/;
/** The script's own fault, which says nothing of how far it came. */
const THROWN = /^\w*Error\b/;
const YIELD_MS = { usual: 10_000, most: 30_000 };

function portionOf({ origin, body, error }: Result): Portion {
  const { start, end } = error ?? body;
  return { origin, body: withoutBlankEdges(origin.text, start, end), failed: error !== undefined };
}

function silence({ origin }: Result, isUnseen: boolean): Portion {
  return { origin, body: { start: origin.text.length, end: origin.text.length }, isUnseen };
}

/** Commands whose outputs run together are one command line, as long as they start in one folder and stay there. */
function joined(calls: readonly ScriptCall[]): ScriptCall | undefined {
  const [first] = calls;
  if (!first || calls.length === 1) return first;
  const inputs = calls.map(({ name, input }) => asRecord(name === "exec_command" && input));
  const staysPut = inputs.every(
    ({ cmd, workdir }) => cmd && !/\bcd /.test(asText(cmd)) && workdir === inputs[0]?.workdir,
  );
  const input = { ...inputs[0], cmd: inputs.map(({ cmd }) => cmd).join("\n") };
  return staysPut ? { ...first, input, end: calls.at(-1)?.end ?? first.end } : undefined;
}

function rawPortions({ input }: ScriptCall, results: readonly Result[], isAlone: boolean): Portion[] {
  const waitedMs = Math.min(asNumber(asRecord(input).yield_time_ms) ?? YIELD_MS.usual, YIELD_MS.most);
  const mayRun = 1000 * results.reduce((sum, { seconds }) => sum + seconds, 0) >= waitedMs;
  return results.map((result) => {
    const { part } = result.origin;
    const exitCode = isAlone && part.type === "result" ? part.exitCode : undefined;
    return { ...portionOf(result), exitCode, mayRun: mayRun && exitCode === undefined };
  });
}

/** Gives each command the object that was printed for it. Where their numbers differ, none can be told. */
function pairRecords(commands: readonly Reading[], script: Script, results: readonly Result[]): boolean {
  const records = results.flatMap(({ origin }) =>
    recordsIn(origin.text, commands.length).map((record) => ({ origin, ...record })),
  );
  const wasCutShort = results.at(-1)?.status !== "completed" && !script.isConcurrent;
  if (records.length > commands.length ? script.isWhole : records.length < commands.length && !wasCutShort)
    return false;
  for (const [at, { origin, output, exitCode, session }] of records.slice(0, commands.length).entries())
    (commands[at] as Reading).portions = [
      { origin, ...unwrapStream(origin.text, output), exitCode, runningAs: session },
    ];
  return records.length > 0;
}

/** Of a script that ran to its end. The flag says whether all that it printed has gone to its calls. */
function readCompleted(readings: Reading[], script: Script, results: readonly Result[]): [Reading[], boolean] {
  const last = results.at(-1) as Result;
  const commands = readings.filter(({ call }) => COMMAND.test(call.name));
  const others = readings.filter(({ call }) => !COMMAND.test(call.name));
  const isAlone = readings.length === 1 && script.isWhole;
  for (const other of others) other.portions = isAlone ? results.map(portionOf) : [silence(last, false)];
  const printsNothingElse = isAlone || others.every(({ call }) => call.name === PATCH);
  if (commands.length === 0 || pairRecords(commands, script, results)) return [readings, printsNothingElse];

  const first = readings.indexOf(commands[0] as Reading);
  const standTogether = readings[first + commands.length - 1] === commands.at(-1);
  const call = script.isWhole && script.printsOutput && standTogether && joined(commands.map((each) => each.call));
  if (call) {
    const portions = rawPortions(call, results, commands.length === 1);
    return [readings.toSpliced(first, commands.length, { call, portions }), true];
  }
  for (const command of commands) command.portions = [silence(last, true)];
  return [readings, false];
}

/** Of one that threw or has yet to end: the calls that are seen to have run, and whether no other can have. */
function readUnfinished(readings: Reading[], script: Script, results: readonly Result[]): [Reading[], boolean] {
  const last = results.at(-1) as Result;
  const commands = readings.filter(({ call }) => COMMAND.test(call.name));
  pairRecords(commands, script, results);
  const error = last.error ? last.origin.text.slice(last.error.start, last.error.start + 200) : "Error";
  const isPatchError = PATCH_FAILURE.test(error);
  const suspects = readings.filter(
    ({ call, portions }) => portions.length === 0 && isPatchError === (call.name === PATCH),
  );
  const culprit = suspects.length === 1 && script.isWhole && !THROWN.test(error) ? suspects[0] : undefined;
  if (culprit) culprit.portions = [portionOf(last)];
  const reached = script.isConcurrent ? 0 : readings.findLastIndex(({ portions }) => portions.length > 0);
  for (const reading of readings.slice(0, Math.max(reached, 0)))
    if (reading.portions.length === 0) reading.portions = [silence(last, COMMAND.test(reading.call.name))];
  const [only] = readings;
  if (only && readings.length === 1 && script.isWhole && last.status === "running" && only.portions.length === 0)
    only.portions = [{ ...silence(last, true), mayRun: true }];
  const seen = readings.filter(({ portions }) => portions.length > 0);
  return [seen, script.isWhole && (seen.length === readings.length || (culprit !== undefined && !script.isConcurrent))];
}

function callsOf(origin: Origin, source: string, results: readonly Result[]): ScriptedCall[] {
  const script = readScript(source);
  const readings = script.calls.map((call): Reading => ({ call, portions: [] }));
  const last = results.at(-1) as Result;
  // A script may catch a patch's failure, and go on.
  const hidesFailure = script.calls.some(({ name }) => name === PATCH) && swallows(source, results);
  const isDone = last.status === "completed" && !hidesFailure;
  const [seen, isAccounted] = (isDone ? readCompleted : readUnfinished)(readings, script, results);
  const offset = origin.text.length - source.length;
  const calls = seen.map(({ call, portions }): ScriptedCall => {
    const { name, input, start, end } = call;
    return { type: "call", id: "", name, input, start: offset + start, end: offset + end, portions };
  });
  if (isAccounted && script.isWhole && calls.length > 0) return calls;
  const does = script.isWhole && (isDone || isAccounted) ? "other" : "script";
  return [...calls, { ...(origin.part as CallPart), ...wholeOf(origin.text), does, portions: results.map(portionOf) }];
}

function swallows(source: string, results: readonly Result[]): boolean {
  return /\b(?:allSettled|catch)\b/.test(source) && results.some(({ origin }) => PATCH_FAILURE.test(origin.text));
}

/** What the scripts in a history called. One that has no result of its own, such as one that was stopped, is left out. */
export function findScriptedCalls(origins: readonly Origin[]): Map<Origin, ScriptedCall[]> {
  const scripts = new Map<Origin, { source: string; results: Result[] }>();
  if (!origins.some(({ part }) => isScript(part))) return new Map();
  const byCall = new Map<string, Result[] | undefined>();
  const byCell = new Map<string, Result[]>();
  for (const origin of origins) {
    const { part } = origin;
    if (isScript(part)) scripts.set(origin, { source: part.input, results: [] });
    if (part.type === "call")
      byCall.set(part.id, scripts.get(origin)?.results ?? byCell.get(asText(asRecord(part.input).cell_id)));
    const results = part.type === "result" ? byCall.get(part.callId) : undefined;
    const result = results && readScriptResult(origin.text);
    if (!result) continue;
    results.push({ ...result, origin });
    if (result.cell) byCell.set(result.cell, results);
  }
  const answered = [...scripts].filter(([, { results }]) => results.length > 0);
  return new Map(answered.map(([origin, { source, results }]) => [origin, callsOf(origin, source, results)]));
}
