import { MISSING_RESULT, UNREAD } from "../../harnesses/cline.ts";
import { directoryIn, type Frame, isOnlyFeedback, nativeFrame } from "../../harnesses/cline-frame.ts";
import { isScript } from "../../harnesses/code-mode/script.ts";
import { workspaceIn } from "../../harnesses/gemini-cli.ts";
import { RETRACTED_CALL } from "../../harnesses/pi.ts";
import { HARNESSES } from "../../harnesses/registry.ts";
import { readUserRun } from "../../harnesses/user-shell.ts";
import type { Options } from "../../options.ts";
import { type Span, wholeOf } from "../../span.ts";
import { asRecord } from "../../transcript/json.ts";
import type { CallPart, ResultPart } from "../../transcript/transcript.ts";
import { createEvent, type EventKind } from "../event.ts";
import type { Origin } from "../origin.ts";
import { unwrapResult, withoutBlankEdges } from "../output/envelope.ts";
import { isJsonFailure, unwrapRun } from "../output/json-result.ts";
import type { Unwrapped } from "../output/report.ts";
import { NEVER_STARTED } from "../shell/complaints.ts";
import type { CheckEffect, ShellEffect } from "../shell/effect.ts";
import { contains, resolvePath } from "../shell/paths.ts";
import { readRun } from "../shell/read-run.ts";
import { shellReader } from "../shell/read-shell.ts";
import { writesFirst } from "../shell/writes-first.ts";
import { tooHeavy, weightOf } from "../weight.ts";
import { type Action, type Intent, isNested, lacksExitCode, type Outcome, type Output, outputText } from "./action.ts";
import { folderTest } from "./folders.ts";
import { type Declaration, intentOf, shellIntent } from "./intent.ts";
import { findScriptRuns, type ScriptRun } from "./script-runs.ts";
import { type Portion, scriptedCalls } from "./scripted-calls.ts";
import { handleIn } from "./table.ts";
import { findTextCalls, type TextCall } from "./text-calls.ts";

const REFUSAL =
  /^(?:Error: )?(?:The user (?:doesn't want to (?:proceed|take)|rejected|denied|has denied)|\[Request interrupted by user|(?:exec command |patch )?rejected by user|aborted by user|\[Operation Cancelled\]|Permission .{0,200}?denied by (?:the )?user)/;
const INTERRUPTION = /^(?:\[Request interrupted by user|aborted by user)/m;
/** How tools report failure in formats that have no flag for it. */
const FAILURE = /^(?:Error:|<tool_use_error>|apply_patch verification failed|collab spawn failed: )/;
const STATED_DIRECTORY =
  /<cwd>([^<\n]{1,500})<\/cwd>|^[ -]{0,4}(?:(?:Primary w|Current w|W)orking d|Current Work(?:ing|space) D)irectory: (.{1,500})$/m;

const ENTERED_WORKTREE =
  /\b(?:worktree at|back in|working in) ((?:\/|[A-Za-z]:[\\/]).{1,500}?)(?: on branch \S+)?\.(?: |$)/m;
const NO_SUCH_WORK = /unknown (?:process|session)|no (?:task|shell|process) found|not found/i;

function kindOf({ role, reads, writes, effects }: Intent): EventKind {
  if (role === "outside" || effects.some(({ type }) => type === "outside")) return "effect";
  if (role === "todo") return "task";
  return reads.length + writes.length > 0 ? "file-reference" : "tool-call";
}

function checksIn(effects: readonly ShellEffect[]): CheckEffect[] {
  return effects.filter((effect) => effect.type === "check");
}

/** Some programs exit with 1 to say that there was nothing to report. */
function foundNothing({ effects }: Action, opening: string, exitCode: number | undefined): boolean {
  const acting = effects.filter(({ type }) => type !== "cd");
  const [program = "", subject] = acting.length === 1 ? (acting[0]?.words ?? []) : [];
  if (program === "gh" && subject === "pr") return /^no (?:required )?checks reported/m.test(opening);
  if (exitCode !== 1 || !/^(?:[ef]?grep|rg|pgrep)$/.test(program)) return false;
  const { body } = unwrapRun(opening);
  return body.start === body.end;
}

/** A file, a page or a command's output may hold an error of another's. */
function readsAsFailure({ role }: Action, text: string): boolean {
  const acts = role === "edit" || role === "write" || role === "outside";
  return (role !== "read" && FAILURE.test(text)) || (acts && isJsonFailure(text));
}

function outcomeOf(action: Action, result: Omit<ResultPart, "type" | "callId">, exitCode: number | undefined): Outcome {
  if (result.wasInterrupted) return "interrupted";
  const opening = result.text.slice(0, 256);
  if (REFUSAL.test(opening)) return action.role === "script" && INTERRUPTION.test(opening) ? "interrupted" : "refused";
  // The exit code is then the signal's.
  if (exitCode && INTERRUPTION.test(`${opening}\n${result.text.slice(-256)}`)) return "interrupted";
  const hasFailed = result.failed || (exitCode === undefined ? readsAsFailure(action, result.text) : exitCode !== 0);
  return hasFailed && !foundNothing(action, opening, exitCode) ? "failed" : "ok";
}

/** Takes out of a command line what its output says was not done. */
function reconcile(action: Action, isFolder: (path: string) => boolean): void {
  const { target: line, outcome, exitCode, outputs } = action;
  const output = outputText(action);
  const effects = readRun(line, action.effects, output, outcome === "failed");
  if (effects) {
    const { reads, writes, directory } = shellIntent(line, effects, action.startDirectory, isFolder);
    Object.assign(action, { effects, reads, writes, directory, checks: checksIn(effects) });
  }
  if (outcome !== "failed") return;
  // Without an exit code, the harness may have refused the call.
  action.wroteFirst ||= exitCode !== undefined && writesFirst(line, action.effects, output);
  action.wroteFirst &&= !NEVER_STARTED.test(outputs[0]?.text ?? "");
}

function directoryAt({ message, part, text }: Origin): string | undefined {
  if (message.directory !== undefined || part.type !== "text" || message.role === "assistant") return message.directory;
  const isHarness = message.role === "system" || /^<system-reminder>\s*# Environment/.test(text);
  if (!isHarness && !text.includes("<cwd>")) return workspaceIn(text);
  const [, tagged, labelled] = STATED_DIRECTORY.exec(text) ?? [];
  return tagged ?? (isHarness ? labelled?.replace(/ \(was .*/, "").trim() : undefined);
}

/** One call may name several files, and get only some of them. */
function withoutUnread({ reads, startDirectory }: Action, text: string): Action["reads"] {
  const unread = new Set([...text.matchAll(UNREAD)].map(([, a, b]) => resolvePath(startDirectory, a ?? b ?? "")));
  return reads.filter(({ path }) => !unread.has(path));
}

/** The text with all but a span blanked, so that offsets stay as they are. */
function only(text: string, { start, end }: Span): string {
  const from = text.lastIndexOf("\n", start) + 1;
  // Leading spaces may carry meaning.
  const first = text.slice(from, start).trim() === "" ? Math.min(from, start) : start;
  return "\n".repeat(first) + text.slice(first, end);
}

function isUserText(origin: Origin | undefined): origin is Origin {
  return origin?.part.type === "text" && origin.message.role === "user";
}

const MOST_UNNAMED = 8;
const SCRIPT: Declaration = { does: "script" };
const USER_SHELL = "user_shell";
const FLAGS_FAILURE = new Set(HARNESSES.flatMap(({ flagsFailure = [] }) => flagsFailure));
const KEEPS_DIRECTORY = new Set(HARNESSES.flatMap(({ keepsDirectory = [] }) => keepsDirectory));

/** The calls of one step run in turn, and the history states only the folder that the first began in. */
function directoryAfter(before: Action | undefined, { step }: Origin, { name }: CallPart): string | undefined {
  if (before?.call.origin.step !== step || before.tool !== name || !KEEPS_DIRECTORY.has(name)) return undefined;
  const { directory, sessionDirectory } = before;
  // The stated folder may itself be one package of the project.
  return directory && sessionDirectory && contains(resolvePath(sessionDirectory, ".."), directory)
    ? directory
    : undefined;
}

export interface Actions {
  readonly all: readonly Action[];
  /** The action behind each call and each result. An orphan result has none. */
  readonly byOrigin: Pick<ReadonlyMap<Origin, Action>, "get">;
  /** For a script's result, all the calls that it answers. */
  readonly shared: ReadonlyMap<Origin, readonly Action[]>;
  /** For a result that went to the command whose output it holds, the call that collected it. */
  readonly collectors: ReadonlyMap<Origin, Action>;
  /** The texts and results that Cline made, taken apart. */
  readonly frames: ReadonlyMap<Origin, Frame>;
  /** The calls in the agent's text that never ran. */
  readonly passedOver: ReadonlyMap<Origin, readonly Span[]>;
  /** The session's working directory, where the history states it. */
  readonly directory: string | undefined;
  /** In statements. */
  readonly weight: number;
}

export function startingDirectory({ all: [first], directory }: Actions): string | undefined {
  return first ? first.sessionDirectory : directory;
}

/** Pairs each call with its result, and each long-running command with the calls that collect its output. */
export function readActions(
  origins: readonly Origin[],
  { tools, recallTool }: Pick<Options, "tools" | "recallTool">,
  mostWeight: number = Number.POSITIVE_INFINITY,
  firstDirectory?: string,
): Actions {
  const declarations = new Map(Object.entries(tools ?? {}));
  if (recallTool !== undefined) declarations.set(recallTool, { does: "ignore" });
  const readShell = shellReader();
  const all: Action[] = [];
  const isFolder = folderTest(all);
  const bySequence = new Array<Action | undefined>(origins.length);
  const open = new Map<string, Action[]>();
  const running = new Map<string, Action>();
  const collectors = new Map<Origin, Action>();
  /** A tool that has been seen to report one failure reports them all. */
  const reporting = new Set(FLAGS_FAILURE);
  const { calls, passedOver, results, frames } = findTextCalls(origins);
  const scripts = findScriptRuns(origins);
  const lateWaits = new Set([...scripts.values()].flatMap((run) => run.lateWaits));
  const portions = new Map<Origin, [Action, Portion][]>();
  const shared = new Map<Origin, Action[]>();
  let directory = firstDirectory;
  /** The commands of scripts that may still run, with no known handle. */
  let unnamed: Action[] = [];
  let openFile: string | undefined;
  let weight = 0;

  function addAction(origin: Origin, call: CallPart, span: Span, declared: Declaration | undefined): Action {
    const setting = { directory: directoryAfter(all.at(-1), origin, call) ?? directory, openFile, readShell, isFolder };
    const intent = intentOf(call, setting, declared);
    weight += weightOf(intent);
    if (weight > mostWeight) throw tooHeavy("calls, with their commands and files,", mostWeight);
    if (intent.role !== "run") openFile = (intent.reads[0] ?? intent.writes[0])?.path ?? openFile;
    const event = createEvent(origin, span, kindOf(intent), origin.message.role === "user" ? "user" : "agent");
    // Spreading the intent would take longer than working it out did.
    const { role, target, effects, reads, writes, startDirectory } = intent;
    // An object literal that holds another literal takes V8's slow path.
    const outputs: Output[] = [];
    const action: Action = {
      role,
      target,
      effects,
      reads,
      writes,
      startDirectory,
      directory: intent.directory,
      tool: call.name,
      input: asRecord(call.input),
      checks: checksIn(effects),
      call: event,
      outputs,
      outcome: "pending",
      exitCode: undefined,
      wroteFirst: effects.at(-1)?.type === "check",
      reportsExit: false,
      sessionDirectory: directory,
    };
    all.push(action);
    bySequence[origin.sequence] = action;
    return action;
  }

  function start(origin: Origin, call: CallPart): void {
    if (call.id === RETRACTED_CALL) return;
    const run = scripts.get(origin);
    if (run) return void startScripted(origin, run);
    const declared = isScript(call) || lateWaits.has(origin) ? SCRIPT : declarations.get(call.name);
    const action = addAction(origin, call, wholeOf(origin.text), declared);
    const waiting = open.get(call.id);
    // Some servers give every call one id. Those of one step are answered in order.
    if (waiting?.[0]?.call.origin.step === origin.step) waiting.push(action);
    else open.set(call.id, [action]);
  }

  function finish(origin: Origin, result: ResultPart): void {
    const call = result.text === MISSING_RESULT ? undefined : open.get(result.callId)?.shift();
    if (!call) return;
    const frame = origin.part.type === "result" ? nativeFrame(call.tool, result.text) : frames.get(origin);
    if (frame) frames.set(origin, frame);
    const printedText = frame ? only(result.text, frame.body) : result.text;
    const unwrap = call.role === "run" && !FLAGS_FAILURE.has(call.tool) ? unwrapRun : unwrapResult;
    settle(call, origin, result, unwrap(printedText, call.tool), frame);
  }

  function settle(call: Action, origin: Origin, result: ResultPart, unwrapped: Unwrapped, frame?: Frame): Action {
    const { body, readable: text = origin.text, exitCode: printed, runningAs, wasCancelled, isUnseen } = unwrapped;
    const exitCode = result.exitCode ?? (call.role === "read" ? undefined : printed);
    const said = frame ? { ...result, text: result.text.slice(frame.body.start, frame.body.end) } : result;
    const isOpen = isOnlyFeedback(frame);
    if (isOpen) open.get(result.callId)?.unshift(call);
    const stated = isOpen ? "pending" : frame?.outcome;
    const outcome = wasCancelled && call.role === "run" ? "interrupted" : (stated ?? outcomeOf(call, said, exitCode));
    // A poll that fails by itself says nothing of the command.
    const collects = call.role === "poll" && (outcome === "ok" || exitCode !== undefined);
    const action = (collects && running.get(handleIn(call.input))) || call;
    action.outputs.push({ origin, text, body, runningAs, isUnseen });
    action.outcome = outcome;
    if (frame && outcome === "ok" && action.reads.length > 1) action.reads = withoutUnread(action, result.text);
    action.exitCode = exitCode;
    bySequence[origin.sequence] = action;
    if (action !== call) collectors.set(origin, call);
    if (collects || (call.role === "poll" && NO_SUCH_WORK.test(result.text.slice(0, 200)))) call.outcome = "ok";
    if (outcome === "failed" && (result.failed || exitCode !== undefined)) reporting.add(action.tool);
    if (runningAs !== undefined && action.role === "run") {
      action.outcome = "running";
      running.set(runningAs, action);
    }
    // The result of a launch is no result of the command, even where its handle isn't found.
    const isLaunch = call.role === "run" && (call.input.run_in_background ?? call.input.is_background) === true;
    if (isLaunch && outcome === "ok" && exitCode === undefined) action.outcome = "running";
    if (outcome === "ok" && (call.tool === "EnterWorktree" || call.tool === "ExitWorktree"))
      directory = ENTERED_WORKTREE.exec(result.text)?.[1] ?? directory;
    return action;
  }

  function startScripted(origin: Origin, run: ScriptRun): void {
    for (const call of scriptedCalls(origin, run)) {
      const action = addAction(origin, call, call, call.does ? { does: call.does } : declarations.get(call.name));
      for (const portion of call.portions)
        if (!portions.get(portion.origin)?.push([action, portion])) portions.set(portion.origin, [[action, portion]]);
    }
  }

  /** A script may print a command's handle in any form, so only a poll tells what it was. */
  function nameHandle(handle: string): void {
    const owner = unnamed.findLast((action) => outputText(action).includes(handle));
    if (!owner || running.has(handle)) return;
    running.set(handle, owner);
    unnamed = unnamed.filter((action) => action !== owner);
  }

  function finishScripted(origin: Origin, { callId }: ResultPart): void {
    // That is the `wait` for a script that had yielded.
    const wait = open.get(callId)?.shift();
    if (wait) wait.outcome = "ok";
    const answered = (portions.get(origin) ?? []).map(([call, portion]) => {
      const text = origin.text.slice(portion.body.start, portion.body.end);
      if (call.role === "poll") nameHandle(handleIn(call.input));
      const action = settle(call, origin, { type: "result", callId, text, failed: portion.failed === true }, portion);
      if (portion.mayRun && action.role === "run") action.outcome = "running";
      if (portion.mayRun && call.role === "run") unnamed = [...unnamed.slice(-MOST_UNNAMED), call];
      return action;
    });
    shared.set(origin, answered);
  }

  function addUserRun(origin: Origin, next: Origin | undefined): void {
    const run = readUserRun(origin.text, isUserText(next) ? next.text : "");
    if (!run) return;
    const { command, commandSpan, exitCode, complains, wasInterrupted } = run;
    const call: CallPart = { type: "call", id: "", name: USER_SHELL, input: { command } };
    const action = addAction(origin, call, commandSpan, { does: "run" });
    const source = run.isSplit && next ? next : origin;
    const printed = run.outputs
      .map(({ start, end }) => withoutBlankEdges(source.text, start, end))
      .filter(({ start, end }) => start < end);
    if (printed.length === 0) printed.push({ start: source.text.length, end: source.text.length });
    for (const body of printed) action.outputs.push({ origin: source, text: source.text, body });
    action.outcome = outcomeOf(action, { text: outputText(action), failed: complains, wasInterrupted }, exitCode);
    action.exitCode = exitCode;
    bySequence[source.sequence] = action;
  }

  function startWritten(reply: Origin, written: readonly TextCall[]): void {
    for (const call of written)
      open.set(call.id, [addAction(reply, call, call, call.does ? { does: call.does } : declarations.get(call.name))]);
    // The rest of the reply is the agent's prose.
    bySequence[reply.sequence] = undefined;
  }

  origins.forEach((origin, sequence) => {
    const isText = origin.part.type === "text";
    const written = isText ? calls.get(origin) : undefined;
    const callId = isText ? results.get(origin) : undefined;
    const isFramed = isText && frames.has(origin);
    directory =
      (isFramed ? directoryIn(origin.text) : callId === undefined ? directoryAt(origin) : undefined) ?? directory;
    if (written) startWritten(origin, written);
    else if (callId !== undefined) finish(origin, { type: "result", callId, text: origin.text, failed: false });
    else if (origin.part.type === "call") start(origin, origin.part);
    else if (origin.part.type === "result") (portions.has(origin) ? finishScripted : finish)(origin, origin.part);
    else if (isUserText(origin) && !isFramed) addUserRun(origin, origins[sequence + 1]);
  });
  for (const action of all) {
    const isFlagged = reporting.has(action.tool) && !lacksExitCode(action);
    action.reportsExit = action.exitCode !== undefined || isFlagged || isNested(action);
    if (action.role === "run") reconcile(action, isFolder);
  }
  const byOrigin = { get: ({ sequence }: Origin) => bySequence[sequence] };
  return { all, byOrigin, shared, collectors, frames, passedOver, directory, weight };
}
