import { USER_CALL_NOTICE } from "../../harnesses/opencode-markers.ts";
import { readUserRun } from "../../harnesses/user-shell.ts";
import type { CallPart } from "../../transcript/transcript.ts";
import type { Origin } from "../origin.ts";
import { withoutBlankEdges } from "../output/envelope.ts";
import { outputText } from "./action.ts";
import type { ActionList } from "./action-list.ts";
import { outcomeOf } from "./outcome.ts";

const USER_SHELL = "user_shell";

export function isUserText(origin: Origin | undefined): origin is Origin {
  return origin?.part.type === "text" && origin.message.role === "user";
}

/** Whether the call that follows is the user's, though it stands in the agent's role. */
export function announcesUserCall(origin: Origin | undefined): boolean {
  return isUserText(origin) && origin.text === USER_CALL_NOTICE;
}

/** Adds the command that the user ran through the harness, if the text tells of one. */
export function addUserRun(actions: ActionList, origin: Origin, next: Origin | undefined): void {
  const run = readUserRun(origin.text, isUserText(next) ? next.text : "");
  if (!run) return;
  const { command, commandSpan, exitCode, complains, wasInterrupted } = run;
  const call: CallPart = { type: "call", id: "", name: USER_SHELL, input: { command } };
  const action = actions.add(origin, call, commandSpan, "run");
  const source = run.isSplit && next ? next : origin;
  const printed = run.outputs
    .map(({ start, end }) => withoutBlankEdges(source.text, start, end))
    .filter(({ start, end }) => start < end);
  if (printed.length === 0) printed.push({ start: source.text.length, end: source.text.length });
  for (const body of printed) action.outputs.push({ origin: source, text: source.text, body });
  action.outcome = outcomeOf(action, { text: outputText(action), failed: complains, wasInterrupted }, exitCode);
  action.exitCode = exitCode;
  actions.set(source, action);
}
