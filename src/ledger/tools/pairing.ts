import { MISSING_RESULT, UNREAD } from "../../harnesses/cline.ts";
import { type Frame, isOnlyFeedback, nativeFrame } from "../../harnesses/cline-frame.ts";
import { HARNESSES } from "../../harnesses/registry.ts";
import type { Span } from "../../span.ts";
import type { ResultPart } from "../../transcript/transcript.ts";
import type { Origin } from "../origin.ts";
import { unwrapResult } from "../output/envelope.ts";
import { unwrapRun } from "../output/json-result.ts";
import type { Unwrapped } from "../output/report.ts";
import { resolvePath } from "../shell/paths.ts";
import { type Action, isNested, lacksExitCode, type Output } from "./action.ts";
import type { ActionList } from "./action-list.ts";
import { directoryEntered } from "./directory.ts";
import { outcomeOf } from "./outcome.ts";
import { handleIn } from "./table.ts";

const FLAGS_FAILURE = new Set(HARNESSES.flatMap(({ flagsFailure = [] }) => flagsFailure));
const NO_SUCH_WORK = /unknown (?:process|session)|no (?:task|shell|process) found|not found/i;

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

/** Pairs each call with its result, and each long-running command with the calls that collect its output. */
export class Pairing {
  /** By handle. */
  readonly running: Map<string, Action> = new Map();
  readonly collectors: Map<Output, Action> = new Map();
  readonly #actions: ActionList;
  readonly #frames: Map<Origin, Frame>;
  readonly #open = new Map<string, Action[]>();
  /** A tool that has been seen to report one failure reports them all. */
  readonly #reporting = new Set(FLAGS_FAILURE);

  constructor(actions: ActionList, frames: Map<Origin, Frame>) {
    this.#actions = actions;
    this.#frames = frames;
  }

  /** Some servers give every call one id. Those of one step are answered in order. */
  enqueue(callId: string, action: Action): void {
    const waiting = this.#open.get(callId);
    if (waiting?.[0]?.call.origin.step === action.call.origin.step) waiting.push(action);
    else this.expect(callId, action);
  }

  expect(callId: string, action: Action): void {
    this.#open.set(callId, [action]);
  }

  take(callId: string): Action | undefined {
    return this.#open.get(callId)?.shift();
  }

  finish(origin: Origin, result: ResultPart): void {
    const call = result.text === MISSING_RESULT ? undefined : this.take(result.callId);
    if (!call) return;
    const frame = origin.part.type === "result" ? nativeFrame(call.tool, result.text) : this.#frames.get(origin);
    if (frame) this.#frames.set(origin, frame);
    const printedText = frame ? only(result.text, frame.body) : result.text;
    const unwrap = call.role === "run" && !FLAGS_FAILURE.has(call.tool) ? unwrapRun : unwrapResult;
    this.settle(call, origin, result, unwrap(printedText, call.tool), frame);
  }

  /** Returns the action that the result went to: for a poll, the command that it collects. */
  settle(call: Action, origin: Origin, result: ResultPart, unwrapped: Unwrapped, frame?: Frame): Action {
    const { body, readable: text = origin.text, exitCode: printed, runningAs, wasCancelled, isUnseen } = unwrapped;
    const exitCode = result.exitCode ?? (call.role === "read" ? undefined : printed);
    const said = frame ? { ...result, text: result.text.slice(frame.body.start, frame.body.end) } : result;
    const isOpen = isOnlyFeedback(frame);
    if (isOpen) this.#open.get(result.callId)?.unshift(call);
    const stated = isOpen ? "pending" : frame?.outcome;
    const outcome = wasCancelled && call.role === "run" ? "interrupted" : (stated ?? outcomeOf(call, said, exitCode));
    // A poll that fails by itself says nothing of the command.
    const collects = call.role === "poll" && (outcome === "ok" || exitCode !== undefined);
    const action = (collects && this.running.get(handleIn(call.input))) || call;
    const output = { origin, text, body, runningAs, isUnseen };
    action.outputs.push(output);
    action.outcome = outcome;
    if (frame && outcome === "ok" && action.reads.length > 1) action.reads = withoutUnread(action, result.text);
    action.exitCode = exitCode;
    this.#actions.set(origin, action);
    if (action !== call) this.collectors.set(output, call);
    if (collects || (call.role === "poll" && NO_SUCH_WORK.test(result.text.slice(0, 200)))) call.outcome = "ok";
    if (outcome === "failed" && (result.failed || exitCode !== undefined)) this.#reporting.add(action.tool);
    if (runningAs !== undefined && action.role === "run") {
      action.outcome = "running";
      this.running.set(runningAs, action);
    }
    // The result of a launch is no result of the command, even where its handle isn't found.
    const isLaunch = call.role === "run" && (call.input.run_in_background ?? call.input.is_background) === true;
    if (isLaunch && outcome === "ok" && exitCode === undefined) action.outcome = "running";
    if (outcome === "ok") this.#actions.directory = directoryEntered(call, result.text) ?? this.#actions.directory;
    return action;
  }

  /** Known only once every result is in. */
  reportsExit(action: Action): boolean {
    const isFlagged = this.#reporting.has(action.tool) && !lacksExitCode(action);
    return action.exitCode !== undefined || isFlagged || isNested(action);
  }
}
