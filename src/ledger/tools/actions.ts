import { directoryIn, type Frame } from "../../harnesses/cline-frame.ts";
import { RETRACTED_CALL } from "../../harnesses/pi.ts";
import { keepShape } from "../../shapes.ts";
import { type Span, wholeOf } from "../../span.ts";
import type { Origin } from "../origin.ts";
import type { Action, Output } from "./action.ts";
import { ActionList, type ToolOptions } from "./action-list.ts";
import { directoryAt } from "./directory.ts";
import { reconcile } from "./outcome.ts";
import { Pairing } from "./pairing.ts";
import { ScriptActions } from "./script-actions.ts";
import { findTextCalls } from "./text-calls.ts";
import { addUserRun, announcesUserCall, isUserText } from "./user-runs.ts";

export interface Actions {
  readonly all: readonly Action[];
  /** The action behind each call and each result. An orphan result has none. */
  readonly byOrigin: Pick<ReadonlyMap<Origin, Action>, "get">;
  /** For a script's result, all the calls that it answers. */
  readonly shared: ReadonlyMap<Origin, readonly Action[]>;
  /** For a command's later output, the call that collected it. */
  readonly collectors: ReadonlyMap<Output, Action>;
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

/** Reads the calls of a history, whether native, written in text, scripted or the user's, and what came of each. */
export function readActions(
  origins: readonly Origin[],
  options: ToolOptions,
  mostWeight: number = Number.POSITIVE_INFINITY,
  firstDirectory?: string,
): Actions {
  const { calls, passedOver, results, frames } = findTextCalls(origins);
  const actions = new ActionList(origins.length, options, mostWeight);
  const pairing = new Pairing(actions, frames);
  const scripts = keepShape(new ScriptActions(origins, actions, pairing));
  actions.directory = firstDirectory;
  for (let sequence = 0; sequence < origins.length; sequence++) {
    const origin = origins[sequence] as Origin;
    const { part, text } = origin;
    const isText = part.type === "text";
    const written = isText ? calls.get(origin) : undefined;
    const callId = isText ? results.get(origin) : undefined;
    const isFramed = isText && frames.has(origin);
    const stated = isFramed ? directoryIn(text) : callId === undefined ? directoryAt(origin) : undefined;
    actions.directory = stated ?? actions.directory;
    if (written) {
      for (const call of written) pairing.expect(call.id, actions.add(origin, call, call, call.does));
      // The rest of the reply is the agent's prose.
      actions.set(origin, undefined);
    } else if (callId !== undefined) pairing.finish(origin, { type: "result", callId, text, failed: false });
    else if (part.type === "call") {
      if (part.id === RETRACTED_CALL || scripts.start(origin)) continue;
      const does = scripts.isUnread(origin) ? "script" : undefined;
      const speaker = sequence > 0 && announcesUserCall(origins[sequence - 1]) ? "user" : "agent";
      pairing.enqueue(part.id, actions.add(origin, part, wholeOf(text), does, speaker));
    } else if (part.type === "result") {
      if (!scripts.finish(origin, part)) pairing.finish(origin, part);
    } else if (isUserText(origin) && !isFramed) addUserRun(actions, origin, origins[sequence + 1]);
  }
  const { all, isFolder, directory, weight } = actions;
  for (const action of all) {
    action.reportsExit = pairing.reportsExit(action);
    if (action.role === "run") reconcile(action, isFolder);
  }
  const { shared } = scripts;
  return { all, byOrigin: actions, shared, collectors: pairing.collectors, frames, passedOver, directory, weight };
}
