import { HARNESSES } from "../../harnesses/registry.ts";
import { asRecord, asString } from "../../transcript/json.ts";
import type { CallPart } from "../../transcript/transcript.ts";
import type { Origin } from "../origin.ts";
import { RESET_WORDS } from "../output/envelope.ts";
import { contains, resolvePath } from "../shell/paths.ts";
import type { Action } from "./action.ts";

const KEEPS_DIRECTORY = new Set(HARNESSES.flatMap(({ keepsDirectory = [] }) => keepsDirectory));
const OPENING_CD = /^cd (?:\.\/)?([\w@-][\w./@-]{0,200}?)\/?(?:[ ;\n]|$)/;
const TO_ROOT = /\bcd "?\$\(git rev-parse --show-toplevel\)/;
/** Outside a subshell. */
const GOES_ANYWHERE = /(?<!\()\b(?:pushd|popd|cd (?:-(?![-\w])|"?[$`~]))/;
const HUSHED_CD = /\bcd \S+ [2&]>/;

function hasSurelyMoved({ effects, outputs, target }: Action): boolean {
  const result = outputs[0]?.text ?? "";
  const mayNotLast = effects.some(
    ({ type, isConditional, inBackground }) => inBackground || (type === "cd" && isConditional),
  );
  return !mayNotLast && !HUSHED_CD.test(target) && !result.includes("cd:") && !result.includes(RESET_WORDS);
}

/** Whether a line opens by going to the root, or as if it were there: a shell can be set to start afresh. */
function startsAtRoot(command: string, session: string | undefined, left: string): boolean {
  const entered = OPENING_CD.exec(command)?.[1];
  return entered === undefined ? command.search(TO_ROOT) === 0 : resolvePath(session, entered) === left;
}

/** Follows a shell in which `cd` outlasts the call. A log states its folder with each step, and a request only once. */
export class ShellDirectory {
  #last: Action | undefined;
  /** Where the calls before the last had left it. */
  #before: string | undefined;

  /** Where a call starts, unless that is the session's own folder. */
  startOf({ step, message }: Origin, { name, input }: CallPart, session: string | undefined): string | undefined {
    const last = this.#last;
    if (!KEEPS_DIRECTORY.has(name)) return undefined;
    const isSameStep = last?.call.origin.step === step;
    const isStated = message.directory !== undefined && !isSameStep;
    const isKnown = last !== undefined && session !== undefined && last.sessionDirectory === session && !isStated;
    const left = isKnown ? this.#leftBy(last) : undefined;
    // Outside the project the shell is put back, not always with a notice. A log's folder may be one of its packages.
    const project = isSameStep ? resolvePath(session, "..") : session;
    this.#before = left && project && contains(project, left) ? left : undefined;
    return this.#before && startsAtRoot(asString(asRecord(input).command) ?? "", session, this.#before)
      ? undefined
      : this.#before;
  }

  note(action: Action): void {
    if (KEEPS_DIRECTORY.has(action.tool)) this.#last = action;
  }

  /** The folder is saved only by a line that succeeds. In doubt it is taken to be the session's. */
  #leftBy(action: Action): string | undefined {
    const { outcome, directory, startDirectory, target, input } = action;
    if ((outcome !== "ok" && outcome !== "pending") || input.run_in_background === true) return this.#before;
    if (GOES_ANYWHERE.test(target)) return undefined;
    if (directory === startDirectory) return this.#before;
    return hasSurelyMoved(action) ? directory : undefined;
  }
}
