import { recordsIn } from "../../harnesses/code-mode/result.ts";
import { readScript, type Script, type ScriptCall } from "../../harnesses/code-mode/script.ts";
import { type Span, wholeOf } from "../../span.ts";
import { asNumber, asRecord, asText } from "../../transcript/json.ts";
import type { CallPart } from "../../transcript/transcript.ts";
import type { Origin } from "../origin.ts";
import { withoutBlankEdges } from "../output/envelope.ts";
import { unwrapStreams } from "../output/json-result.ts";
import type { Unwrapped } from "../output/report.ts";
import type { Result, ScriptRun } from "./script-runs.ts";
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

interface Reading {
  readonly call: ScriptCall;
  portions: readonly Portion[];
}

const COMMAND = /^(?:exec_command|write_stdin)$/;
const PATCH = "apply_patch";
const COMMAND_ERROR = /^(?:exec_command|write_stdin) failed|^(?:exec command )?rejected by user/;
/** A failure that a script was handed, and didn't end on. */
const CAUGHT = /apply_patch verification failed|patch rejected|"status":"rejected"|"isError":true/;
/** What an applied patch gives. */
const PATCH_RECEIPTS = /^(?:\{\}(?:\n|$))*/;
/** The script's own fault, which says nothing of how far it came. */
const THROWN = /^\w*Error\b/;
/** How long Codex waits for a command before it gives a handle. */
const YIELD_MS = { usual: 10_000, most: 30_000, leastForPoll: 5000 };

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

function yieldMsOf({ name, input }: ScriptCall): number {
  const { yield_time_ms: asked, chars } = asRecord(input);
  if (name === "exec_command") return Math.min(asNumber(asked) ?? YIELD_MS.usual, YIELD_MS.most);
  return Math.max(asNumber(asked) ?? 0, chars ? 0 : YIELD_MS.leastForPoll);
}

function rawPortions(call: ScriptCall, results: readonly Result[], isAlone: boolean, patches: number): Portion[] {
  const mayRun = 1000 * results.reduce((sum, { seconds }) => sum + seconds, 0) >= yieldMsOf(call);
  return results.map(({ origin, body }) => {
    const { part, text } = origin;
    const exitCode = isAlone && part.type === "result" ? part.exitCode : undefined;
    const start = body.start + (PATCH_RECEIPTS.exec(text.slice(body.start, body.start + 3 * patches))?.[0].length ?? 0);
    return {
      origin,
      body: withoutBlankEdges(text, start, body.end),
      exitCode,
      mayRun: mayRun && exitCode === undefined,
    };
  });
}

function recordedPortions({ origin }: Result, most: number): Portion[] {
  const records = recordsIn(origin.text, most);
  const streams = records.map(({ output }) => output);
  return unwrapStreams(origin.text, streams).map(({ body, readable }, at) => {
    return { origin, body, readable, exitCode: records[at]?.exitCode, runningAs: records[at]?.session };
  });
}

function isPrintedInOrder(commands: readonly Reading[]): boolean {
  const places = commands.map(({ call }) => call.printing?.place ?? Number.NaN);
  return places.every((place, at) => place >= (places[at - 1] ?? 0));
}

/** Gives each command the object that was printed for it. Where their numbers or orders differ, none can be told. */
function pairRecords(commands: readonly Reading[], script: Script, results: readonly Result[]): void {
  const printed = commands.filter(({ call }) => call.printing?.hasRecord);
  const portions = results.flatMap((result) => recordedPortions(result, printed.length));
  const wasCutShort = results.at(-1)?.status !== "completed";
  if (!isPrintedInOrder(printed) || (portions.length > printed.length && script.isWhole)) return;
  if (portions.length < printed.length && !wasCutShort) return;
  // A call that was not read may have printed sooner.
  if (!script.isWhole && script.isConcurrent) return;
  for (const [at, command] of printed.entries()) command.portions = portions.slice(at, at + 1);
}

/** Of a script that ran to its end. The flag says whether all that it printed has gone to its calls. */
function readCompleted(readings: Reading[], script: Script, results: readonly Result[]): [Reading[], boolean] {
  const last = results.at(-1) as Result;
  const commands = readings.filter(({ call }) => COMMAND.test(call.name));
  const others = readings.filter(({ call }) => !COMMAND.test(call.name));
  const isAlone = readings.length === 1 && script.isWhole;
  for (const other of others) other.portions = isAlone ? results.map(portionOf) : [silence(last, false)];
  const printsNothingElse = isAlone || others.every(({ call }) => call.name === PATCH);
  pairRecords(commands, script, results);
  const unpaired = commands.filter(({ portions }) => portions.length === 0);
  if (unpaired.length === 0) return [readings, printsNothingElse];

  const first = readings.indexOf(commands[0] as Reading);
  const standTogether = readings[first + unpaired.length - 1] === commands.at(-1);
  const isRaw = script.isWhole && standTogether && commands.every(({ call }) => call.printing?.hasOutput);
  const call = isRaw && joined(commands.map((each) => each.call));
  if (call) {
    const portions = rawPortions(call, results, commands.length === 1, first);
    return [readings.toSpliced(first, commands.length, { call, portions }), true];
  }
  for (const command of unpaired) command.portions = [silence(last, true)];
  return [readings, false];
}

/** The one call that can have thrown what ended the script. */
function culpritOf(readings: readonly Reading[], { origin, error }: Result): Reading | undefined {
  const message = error && origin.text.slice(error.start, error.start + 200);
  if (!message || THROWN.test(message)) return undefined;
  const isOfCommand = COMMAND_ERROR.test(message);
  const suspects = readings.filter(
    ({ call, portions }) => portions.length === 0 && isOfCommand === COMMAND.test(call.name),
  );
  return suspects.length === 1 ? suspects[0] : undefined;
}

/** Of one that threw, caught a failure or has yet to end: the calls that are seen to have run, and whether no other can have. */
function readUnfinished(readings: Reading[], script: Script, results: readonly Result[]): [Reading[], boolean] {
  const last = results.at(-1) as Result;
  const commands = readings.filter(({ call }) => COMMAND.test(call.name));
  pairRecords(commands, script, results);
  const culprit = script.isWhole ? culpritOf(readings, last) : undefined;
  if (culprit) culprit.portions = [portionOf(last)];
  const reached =
    script.isConcurrent || last.status === "completed"
      ? 0
      : readings.findLastIndex(({ portions }) => portions.length > 0);
  for (const reading of readings.slice(0, Math.max(reached, 0)))
    if (reading.portions.length === 0) reading.portions = [silence(last, COMMAND.test(reading.call.name))];
  const [only] = readings;
  if (only && readings.length === 1 && script.isWhole && last.status === "running" && only.portions.length === 0)
    only.portions = [{ ...silence(last, true), mayRun: true }];
  const seen = readings.filter(({ portions }) => portions.length > 0);
  return [seen, script.isWhole && (seen.length === readings.length || (culprit !== undefined && !script.isConcurrent))];
}

/** What a script called, as far as its text and its results show. */
export function scriptedCalls(origin: Origin, { source, results }: ScriptRun): ScriptedCall[] {
  const script = readScript(source);
  const readings = script.calls.map((call): Reading => ({ call, portions: [] }));
  const isDone = results.at(-1)?.status === "completed" && !caughtFailure(source, script, results);
  const read = isDone ? readCompleted : readUnfinished;
  const [seen, isAccounted] = results.length > 0 ? read(readings, script, results) : [readings, true];
  const offset = origin.text.length - source.length;
  const calls = seen.map(({ call, portions }): ScriptedCall => {
    const { name, input, start, end } = call;
    return { type: "call", id: "", name, input, start: offset + start, end: offset + end, portions };
  });
  if (isAccounted && script.isWhole && calls.length > 0) return calls;
  const does = script.isWhole && (isDone || isAccounted) ? "other" : "script";
  return [...calls, { ...(origin.part as CallPart), ...wholeOf(origin.text), does, portions: results.map(portionOf) }];
}

function caughtFailure(source: string, { calls }: Script, results: readonly Result[]): boolean {
  const mayCatch = /\b(?:allSettled|catch)\b/.test(source) || (calls.length > 1 && source.includes("mcp__"));
  return mayCatch && results.some(({ origin }) => CAUGHT.test(origin.text));
}
