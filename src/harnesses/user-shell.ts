import { type Span, wholeOf } from "../span.ts";
import type { UserShell } from "./harness.ts";
import { HARNESSES } from "./registry.ts";

/** A command that the user ran in the harness, as with `!npm test`. */
export interface UserRun {
  readonly command: string;
  readonly commandSpan: Span;
  /** Whether the outputs lie in the text after the command's. */
  readonly isSplit: boolean;
  /** Standard output, then standard error where the harness keeps them apart. */
  readonly outputs: readonly Span[];
  readonly exitCode: number | undefined;
  /** Whether the harness or standard error tells of a failure. It stands in for a missing exit code. */
  readonly complains: boolean;
  readonly wasInterrupted: boolean;
}

const SHELLS = HARNESSES.flatMap(({ userShell }) => userShell ?? []);

const COMPLAINT = /^(?:error|fatal): |^\S{1,80}: .{0,300}(?:no such file|not found|permission denied)/im;
const COMPLAINT_CHARACTERS = 2000;
const ENTITIES: Readonly<Record<string, string>> = { "&amp;": "&", "&lt;": "<", "&gt;": ">" };

export function unescapeXml(text: string): string {
  return text.replace(/&(?:amp|lt|gt);/g, (entity) => ENTITIES[entity] ?? entity);
}

function spanOf(match: RegExpExecArray, group: string, offset: number): Span[] {
  const range = match.indices?.groups?.[group];
  return range ? [{ start: offset + range[0], end: offset + range[1] }] : [];
}

function readRun(shell: UserShell, text: string, nextText: string): UserRun | undefined {
  const opening = shell.command.exec(text);
  if (!opening) return undefined;
  const isSplit = text.slice(opening[0].length).trim() === "";
  const [source, offset] = isSplit ? [nextText, 0] : [text, opening[0].length];
  const result = shell.result.exec(source.slice(offset));
  // Whatever follows may have been typed, and must not pass for output.
  if (!result || source.slice(offset + result[0].length).trim() !== "") return undefined;
  const { command = "", unfinished } = opening.groups ?? {};
  const { errors = "", code, cancelled, killed } = result.groups ?? {};
  const unstatedCode = shell.statesFailure && (cancelled ?? killed ?? unfinished) === undefined ? 0 : undefined;
  return {
    command: shell.escapesXml ? unescapeXml(command) : command,
    commandSpan: spanOf(opening, "command", 0)[0] ?? wholeOf(text),
    isSplit,
    outputs: [...spanOf(result, "output", offset), ...spanOf(result, "errors", offset)],
    exitCode: code === undefined ? unstatedCode : Number(code),
    complains: killed !== undefined || (code === undefined && COMPLAINT.test(errors.slice(0, COMPLAINT_CHARACTERS))),
    wasInterrupted: cancelled !== undefined,
  };
}

/** Reads a text in the user's role that is wholly a harness's account of a command, with or without the next text. */
export function readUserRun(text: string, nextText: string): UserRun | undefined {
  for (const shell of SHELLS) {
    const run = readRun(shell, text, nextText);
    if (run) return run;
  }
  return undefined;
}
