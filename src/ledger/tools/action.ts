import { isScript } from "../../harnesses/code-mode/script.ts";
import type { Span } from "../../span.ts";
import type { JsonRecord } from "../../transcript/json.ts";
import type { FileHint, LedgerEvent } from "../event.ts";
import type { Origin } from "../origin.ts";
import { type CheckEffect, type FileChange, looksAround, type ShellEffect } from "../shell/effect.ts";
import type { ToolRole } from "./table.ts";

export interface Write {
  readonly path: string;
  readonly change: FileChange;
  /** The text put in and the text taken out, as far as the call shows them. */
  readonly added: string;
  readonly removed: string;
  /** The path that the file had before `mv`. */
  readonly movedFrom?: string | undefined;
  /** The command may have been passed over. */
  readonly isConditional?: boolean;
}

/** What a call set out to do. Paths are absolute where the directory is known. */
export interface Intent {
  readonly role: ToolRole;
  /** The command, path, pattern or title. */
  readonly target: string;
  readonly effects: readonly ShellEffect[];
  readonly reads: readonly FileHint[];
  readonly writes: readonly Write[];
  /** Where a command line starts, and where it has got to by its end. */
  readonly startDirectory: string | undefined;
  readonly directory: string | undefined;
}

export interface Output {
  readonly origin: Origin;
  /** The origin's text, or one with the same offsets in which a JSON result's lines can be read. */
  readonly text: string;
  /** The result without the harness's envelope. */
  readonly body: Span;
  /** The handle of the work, where the result says that it goes on. */
  readonly runningAs?: string | undefined;
  /** Whether there was output that the history lacks. */
  readonly isUnseen?: boolean | undefined;
}

/** `refused` never ran, `interrupted` was cut off by the user, `pending` has no result, and `running` has not ended. */
export type Outcome = "ok" | "failed" | "refused" | "interrupted" | "pending" | "running";

/** A tool call together with what came of it. */
export interface Action extends Intent {
  readonly tool: string;
  /** These are without what the output says was never done. */
  effects: Intent["effects"];
  reads: Intent["reads"];
  writes: Intent["writes"];
  directory: Intent["directory"];
  readonly input: JsonRecord;
  /** Those of its effects that are checks. */
  checks: readonly CheckEffect[];
  readonly call: LedgerEvent;
  /** Several, where a long command's output was collected by later calls. */
  readonly outputs: Output[];
  outcome: Outcome;
  exitCode: number | undefined;
  /** Whether a line's writes count as made, should it fail or be interrupted. */
  wroteFirst: boolean;
  /** Whether a failure would have shown. Some formats have no flag for it, and some tools print no exit code. */
  reportsExit: boolean;
  /** The harness's own working directory at the time. */
  readonly sessionDirectory: string | undefined;
}

export function checksIn(effects: readonly ShellEffect[]): CheckEffect[] {
  return effects.filter((effect) => effect.type === "check");
}

/** Whether the call's writes reached the disk. A failing command line has usually made its edits by then. */
export function tookEffect(action: Action): boolean {
  if (action.outcome === "ok") return true;
  const { outcome, effects, wroteFirst } = action;
  if (outcome !== "interrupted") return outcome === "failed" && wroteFirst;
  if (wroteFirst) return true;
  // What the user interrupts is slow, and a write before it is not.
  const slow = effects.findIndex(({ type }) => type === "other" || type === "outside" || type === "check");
  return slow > 0 && effects.slice(slow).every(({ type }) => type !== "write");
}

/** The writes that are sure to have been made. */
export function madeBy(action: Action): readonly Write[] {
  return tookEffect(action) ? action.writes.filter(({ isConditional }) => !isConditional) : [];
}

/** Whether the action puts the code to a test. Running a formatter proves nothing. */
export function isCheck({ checks, outcome }: Action): boolean {
  return checks.length > 0 && (outcome === "failed" || checks.some(({ category }) => category !== "format"));
}

/** Whether the user ran it, through the harness. */
export function isUsers({ call }: Action): boolean {
  return call.speaker === "user";
}

/** Whether a script made the call. A log then has its outcome, and little or none of its output. */
export function isNested({ call }: Action): boolean {
  return call.origin.message.role === "tool";
}

/** Whether a script ran it, and kept its exit code to itself. */
export function lacksExitCode({ call, exitCode }: Action): boolean {
  return exitCode === undefined && isScript(call.origin.part);
}

/** Whether its silence says nothing. */
export function lacksOutput(action: Action): boolean {
  return isNested(action) || action.outputs.some(({ isUnseen }) => isUnseen);
}

/** Whether it is a script that may have done anything, since its result doesn't list its calls. */
export function hidesCalls(action: Action): boolean {
  if (action.role !== "script" || action.outcome === "refused") return false;
  const result = action.outputs[0]?.origin.message;
  return isNested(action) || result?.role !== "tool" || !result.parts.some(({ type }) => type === "call");
}

export function holdsOutput(origin: Origin, action: Action | undefined): boolean {
  return origin.part.type === "result" || !!action?.outputs.some((output) => output.origin === origin);
}

export function wasStopped({ outcome }: Action): boolean {
  return outcome === "refused" || outcome === "interrupted";
}

export function runsGit({ effects }: Action, verb?: string): boolean {
  return effects.some((effect) => effect.type === "git" && (verb === undefined || effect.verb === verb));
}

export function afterLastCheck({ effects }: Action): readonly ShellEffect[] {
  return effects.slice(effects.findLastIndex(({ type }) => type === "check") + 1);
}

/** Whether the output shows that a command after the line's last check was kept from its work. */
export function stoppedShort(action: Action): boolean {
  return afterLastCheck(action).some(({ type, program }) => type === "other" && program === "");
}

/** Whether the action only looked around. */
export function onlyLooks({ role, effects }: Action): boolean {
  if (role !== "run") return role === "read" || role === "search";
  return effects.every(looksAround);
}

/** Whether the agent asked to run it with more than its usual permissions. It will likely have to again. */
export function leftSandbox({ input }: Action): boolean {
  return (
    input.sandbox_permissions === "require_escalated" ||
    input.with_escalated_permissions === true ||
    input.dangerouslyDisableSandbox === true
  );
}

export function bodyText({ text, body }: Output): string {
  return text.slice(body.start, body.end);
}

/** All that the action printed. */
export function outputText({ outputs }: Action): string {
  return outputs.length === 1 ? bodyText(outputs[0] as Output) : outputs.map(bodyText).join("\n");
}
