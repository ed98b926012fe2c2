import { isScript } from "../../harnesses/code-mode/script.ts";
import type { ResultPart } from "../../transcript/transcript.ts";
import type { Origin } from "../origin.ts";
import { type Action, outputText } from "./action.ts";
import type { ActionList } from "./action-list.ts";
import type { Pairing } from "./pairing.ts";
import { findScriptRuns, type ScriptRun } from "./script-runs.ts";
import { type Portion, scriptedCalls } from "./scripted-calls.ts";
import { handleIn } from "./table.ts";

const MOST_UNNAMED = 8;

/** Makes actions of the calls in scripts, and gives each its portion of the results. */
export class ScriptActions {
  readonly shared: Map<Origin, Action[]> = new Map();
  readonly #actions: ActionList;
  readonly #pairing: Pairing;
  readonly #runs: ReadonlyMap<Origin, ScriptRun>;
  readonly #lateWaits: ReadonlySet<Origin>;
  readonly #portions = new Map<Origin, [Action, Portion][]>();
  /** The commands that may still run, with no known handle. */
  #unnamed: Action[] = [];

  constructor(origins: readonly Origin[], actions: ActionList, pairing: Pairing) {
    this.#actions = actions;
    this.#pairing = pairing;
    this.#runs = findScriptRuns(origins);
    this.#lateWaits = new Set([...this.#runs.values()].flatMap((run) => run.lateWaits));
  }

  /** Whether a call that `start` left alone stands for a script all the same. */
  isUnread(origin: Origin): boolean {
    return isScript(origin.part) || this.#lateWaits.has(origin);
  }

  /** Returns false for a call that holds no script to read. */
  start(origin: Origin): boolean {
    const run = this.#runs.get(origin);
    if (!run) return false;
    const portions = this.#portions;
    for (const call of scriptedCalls(origin, run)) {
      const action = this.#actions.add(origin, call, call, call.does);
      for (const portion of call.portions)
        if (!portions.get(portion.origin)?.push([action, portion])) portions.set(portion.origin, [[action, portion]]);
    }
    return true;
  }

  /** Returns false for a result that is no script's. */
  finish(origin: Origin, { callId }: ResultPart): boolean {
    const portions = this.#portions.get(origin);
    if (!portions) return false;
    // That is the `wait` for a script that had yielded.
    const wait = this.#pairing.take(callId);
    if (wait) wait.outcome = "ok";
    const answered: Action[] = [];
    for (const [call, portion] of portions) answered.push(this.#settle(call, callId, portion));
    this.shared.set(origin, answered);
    return true;
  }

  #settle(call: Action, callId: string, portion: Portion): Action {
    const { origin, body, failed = false, mayRun, isUnseen } = portion;
    const text = origin.text.slice(body.start, body.end);
    if (call.role === "poll") this.#nameHandle(handleIn(call.input));
    const action = this.#pairing.settle(call, origin, { type: "result", callId, text, failed }, portion);
    // What a command printed before an unseen poll is not its result.
    if (isUnseen && action !== call) action.outcome = "pending";
    if (mayRun && action.role === "run") action.outcome = "running";
    if (mayRun && call.role === "run") this.#unnamed = [...this.#unnamed.slice(-MOST_UNNAMED), call];
    return action;
  }

  /** A script may print a command's handle in any form, so only a poll tells what it was. */
  #nameHandle(handle: string): void {
    const { running } = this.#pairing;
    const owner = this.#unnamed.findLast((action) => outputText(action).includes(handle));
    if (!owner || running.has(handle)) return;
    running.set(handle, owner);
    this.#unnamed = this.#unnamed.filter((action) => action !== owner);
  }
}
