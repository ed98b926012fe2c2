import type { ResultPart } from "../../transcript/transcript.ts";
import { isJsonFailure, unwrapRun } from "../output/json-result.ts";
import { NEVER_STARTED } from "../shell/complaints.ts";
import { withDoubtedScripts } from "../shell/inline-scripts.ts";
import { readRun } from "../shell/read-run.ts";
import { writesFirst } from "../shell/writes-first.ts";
import { type Action, checksIn, type Outcome, outputText } from "./action.ts";
import { shellIntent } from "./intent.ts";

const REFUSAL =
  /^(?:Error: )?(?:The user (?:doesn't want to (?:proceed|take)|rejected|denied|has denied)|\[Request interrupted by user|(?:exec command |patch )?rejected by user|aborted by user|\[Operation Cancelled\]|Permission .{0,200}?denied by (?:the )?user)/;
const INTERRUPTION = /^(?:\[Request interrupted by user|aborted by user)/m;
/** How tools report failure in formats that have no flag for it. */
const FAILURE = /^(?:Error:|<tool_use_error>|apply_patch verification failed|collab spawn failed: )/;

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

export function outcomeOf(
  action: Action,
  result: Omit<ResultPart, "type" | "callId">,
  exitCode: number | undefined,
): Outcome {
  if (result.wasInterrupted) return "interrupted";
  const opening = result.text.slice(0, 256);
  if (REFUSAL.test(opening)) return action.role === "script" && INTERRUPTION.test(opening) ? "interrupted" : "refused";
  // The exit code is then the signal's.
  if (exitCode && INTERRUPTION.test(`${opening}\n${result.text.slice(-256)}`)) return "interrupted";
  const hasFailed = result.failed || (exitCode === undefined ? readsAsFailure(action, result.text) : exitCode !== 0);
  return hasFailed && !foundNothing(action, opening, exitCode) ? "failed" : "ok";
}

/** Takes out of a command line what its output says was not done. */
export function reconcile(action: Action, isFolder: (path: string) => boolean): void {
  const { target: line, outcome, exitCode, outputs } = action;
  const output = outputText(action);
  const asRun = readRun(line, action.effects, output, outcome === "failed");
  const effects = withDoubtedScripts(asRun ?? action.effects, output) ?? asRun;
  if (effects) {
    const { reads, writes, directory } = shellIntent(line, effects, action.startDirectory, isFolder);
    Object.assign(action, { effects, reads, writes, directory, checks: checksIn(effects) });
  }
  if (outcome !== "failed") return;
  // Without an exit code, the harness may have refused the call.
  action.wroteFirst ||= exitCode !== undefined && writesFirst(line, action.effects, output);
  action.wroteFirst &&= !NEVER_STARTED.test(outputs[0]?.text ?? "");
}
