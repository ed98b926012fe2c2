import type { Options } from "../../options.ts";
import { wholeOf } from "../../span.ts";
import { asRecord, asText } from "../../transcript/json.ts";
import type { CallPart, ResultPart } from "../../transcript/transcript.ts";
import { createEvent, type EventKind } from "../event.ts";
import type { Origin } from "../origin.ts";
import { unwrapResult } from "../output/envelope.ts";
import type { Action, Intent, Outcome } from "./action.ts";
import { intentOf } from "./intent.ts";
import { ARGUMENTS } from "./table.ts";

const REFUSAL =
  /^(?:Error: )?(?:The user (?:doesn't want to (?:proceed|take)|rejected|denied|has denied)|\[Request interrupted by user|(?:exec command |patch )?rejected by user|aborted by user|Permission .{0,200}?denied by (?:the )?user)/;
/** How tools report failure in formats that have no flag for it. */
const FAILURE = /^(?:Error:|<tool_use_error>|apply_patch verification failed)/;
const STATED_DIRECTORY =
  /<cwd>([^<\n]{1,500})<\/cwd>|^[ -]{0,4}(?:Primary w|Current w|W)orking directory: (.{1,500})$/m;

function kindOf({ role, reads, writes, effects }: Intent): EventKind {
  if (role === "outside" || effects.some(({ type }) => type === "outside")) return "effect";
  if (role === "todo") return "task";
  return reads.length + writes.length > 0 ? "file-reference" : "tool-call";
}

function outcomeOf(action: Action, result: ResultPart, exitCode: number | undefined): Outcome {
  const opening = result.text.slice(0, 256);
  if (REFUSAL.test(opening)) return "refused";
  if (result.failed || (exitCode ?? 0) !== 0) return "failed";
  return exitCode === undefined && action.role !== "read" && FAILURE.test(opening) ? "failed" : "ok";
}

function directoryAt({ message, part, text }: Origin): string | undefined {
  if (message.directory !== undefined || part.type !== "text" || message.role === "assistant") return message.directory;
  const [, tagged, labelled] = STATED_DIRECTORY.exec(text) ?? [];
  return tagged ?? (message.role === "system" ? labelled?.trim() : undefined);
}

export interface Actions {
  readonly all: readonly Action[];
  /** The action behind each call and each result. An orphan result has none. */
  readonly byOrigin: ReadonlyMap<Origin, Action>;
  /** The session's working directory, where the history states it. */
  readonly directory: string | undefined;
}

/** Pairs each call with its result, and each long-running command with the calls that collect its output. */
export function readActions(
  origins: readonly Origin[],
  { tools, recallTool }: Pick<Options, "tools" | "recallTool">,
): Actions {
  const declarations = new Map(Object.entries(tools ?? {}));
  if (recallTool !== undefined) declarations.set(recallTool, { does: "ignore" });
  const all: Action[] = [];
  const byOrigin = new Map<Origin, Action>();
  const open = new Map<string, Action[]>();
  const running = new Map<string, Action>();
  let directory: string | undefined;
  let openFile: string | undefined;

  function start(origin: Origin, call: CallPart): void {
    const intent = intentOf(call, { directory, openFile }, declarations.get(call.name));
    if (intent.role !== "run") openFile = (intent.reads[0] ?? intent.writes[0])?.path ?? openFile;
    const event = createEvent(origin, wholeOf(origin.text), kindOf(intent), "agent");
    // Spreading the intent would take longer than working it out did.
    const { role, target, effects, reads, writes, startDirectory } = intent;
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
      call: event,
      outputs: [],
      outcome: "pending",
    };
    all.push(action);
    byOrigin.set(origin, action);
    const waiting = open.get(call.id);
    if (waiting) waiting.push(action);
    else open.set(call.id, [action]);
  }

  function finish(origin: Origin, result: ResultPart): void {
    let action = open.get(result.callId)?.pop();
    if (!action) return;
    if (action.role === "poll") {
      const { input } = action;
      action.outcome = "ok";
      action = running.get(asText(ARGUMENTS.process.map((key) => input[key]).find((id) => id !== undefined))) ?? action;
    }
    const { body, exitCode, runningAs } = unwrapResult(result.text);
    action.outputs.push({ origin, body });
    action.outcome = outcomeOf(action, result, result.exitCode ?? (action.role === "read" ? undefined : exitCode));
    byOrigin.set(origin, action);
    if (runningAs !== undefined && action.role === "run") {
      action.outcome = "running";
      running.set(runningAs, action);
    }
  }

  for (const origin of origins) {
    directory = directoryAt(origin) ?? directory;
    if (origin.part.type === "call") start(origin, origin.part);
    else if (origin.part.type === "result") finish(origin, origin.part);
  }
  return { all, byOrigin, directory };
}
