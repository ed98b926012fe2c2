import type { Options } from "../../options.ts";
import { keepShape } from "../../shapes.ts";
import type { Span } from "../../span.ts";
import { asRecord } from "../../transcript/json.ts";
import type { CallPart } from "../../transcript/transcript.ts";
import { createEvent, type EventKind, type Speaker } from "../event.ts";
import type { Origin } from "../origin.ts";
import { endsInCheck } from "../shell/effect.ts";
import { shellReader } from "../shell/read-shell.ts";
import { tooHeavy, weightOf } from "../weight.ts";
import { type Action, checksIn, type Intent, type Output } from "./action.ts";
import { folderTest } from "./folders.ts";
import { type Declaration, intentOf, type Setting } from "./intent.ts";
import { ShellDirectory } from "./shell-directory.ts";
import type { ToolRole } from "./table.ts";

export type ToolOptions = Pick<Options, "tools" | "recallTool">;

function kindOf({ role, reads, writes, effects }: Intent): EventKind {
  if (role === "outside" || effects.some(({ type }) => type === "outside")) return "effect";
  if (role === "todo") return "task";
  return reads.length + writes.length > 0 ? "file-reference" : "tool-call";
}

/** Makes an action of each call, in the setting that the earlier ones have left. */
export class ActionList {
  readonly all: Action[] = [];
  readonly isFolder: Setting["isFolder"] = folderTest(this.all);
  directory: string | undefined;
  weight = 0;
  readonly #bySequence: (Action | undefined)[];
  readonly #declarations: Map<string, Declaration>;
  readonly #mostWeight: number;
  readonly #readShell = shellReader();
  readonly #shell = keepShape(new ShellDirectory());
  #openFile: string | undefined;

  constructor(originCount: number, { tools, recallTool }: ToolOptions, mostWeight: number) {
    this.#bySequence = new Array(originCount);
    this.#declarations = new Map(Object.entries(tools ?? {}));
    if (recallTool !== undefined) this.#declarations.set(recallTool, { does: "ignore" });
    this.#mostWeight = mostWeight;
  }

  get({ sequence }: Origin): Action | undefined {
    return this.#bySequence[sequence];
  }

  set({ sequence }: Origin, action: Action | undefined): void {
    this.#bySequence[sequence] = action;
  }

  /** @param does The call's role, where its tool's name doesn't decide that. */
  add(origin: Origin, call: CallPart, span: Span, does: ToolRole | undefined, speaker: Speaker = "agent"): Action {
    const { all, isFolder } = this;
    const directory = this.#shell.startOf(origin, call, this.directory) ?? this.directory;
    const setting = { directory, openFile: this.#openFile, readShell: this.#readShell, isFolder };
    const intent = intentOf(call, setting, does ? { does } : this.#declarations.get(call.name));
    this.weight += weightOf(intent);
    if (this.weight > this.#mostWeight) throw tooHeavy("calls, with their commands and files,", this.#mostWeight);
    if (intent.role !== "run") this.#openFile = (intent.reads[0] ?? intent.writes[0])?.path ?? this.#openFile;
    const event = createEvent(origin, span, kindOf(intent), origin.message.role === "user" ? "user" : speaker);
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
      wroteFirst: endsInCheck(effects),
      reportsExit: false,
      sessionDirectory: this.directory,
    };
    all.push(action);
    this.#shell.note(action);
    this.set(origin, action);
    return action;
  }
}
