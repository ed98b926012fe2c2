import type { LineRange } from "../../span.ts";
import { asArray, asNumber, asRecord, asText, type JsonRecord } from "../../transcript/json.ts";
import type { CallPart } from "../../transcript/transcript.ts";
import type { FileHint } from "../event.ts";
import type { ShellEffect } from "../shell/effect.ts";
import { readPatch } from "../shell/patch.ts";
import { resolvePath } from "../shell/paths.ts";
import type { Intent, Write } from "./action.ts";
import { ARGUMENTS, firstString, roleOf, type ToolRole } from "./table.ts";

const NONE: readonly never[] = [];
const MOVERS = new Set(["mv", "Move-Item"]);

function linesRead(input: JsonRecord): LineRange | undefined {
  const { 0: from, 1: to } = asArray(input.view_range);
  const first = asNumber(input.offset ?? input.start_line ?? from);
  const count = asNumber(input.limit);
  const last = count === undefined ? asNumber(input.end_line ?? to) : Math.max(first ?? 1, 1) + count - 1;
  return last !== undefined && last > 0 ? { first: Math.max(first ?? 1, 1), last } : undefined;
}

/** For a tool that takes several files at once. */
function filesIn({ files }: JsonRecord): string[] {
  return asArray(files).flatMap((file) => firstString(asRecord(file), ARGUMENTS.path) ?? []);
}

function patchWrites(patch: string, directory: string | undefined): Write[] {
  return readPatch(patch).map(({ path, change, added }) => ({
    path: resolvePath(directory, path),
    change,
    added: added.map(({ start, end }) => patch.slice(start, end)).join("\n"),
    removed: "",
  }));
}

function fileWrites(role: ToolRole, path: string, input: JsonRecord): Write[] {
  const edits = Array.isArray(input.edits) ? input.edits.map(asRecord) : undefined;
  const joined = (keys: readonly string[]): string =>
    edits ? edits.map((edit) => firstString(edit, keys) ?? "").join("\n") : (firstString(input, keys) ?? "");
  const change = role === "write" ? "created" : "edited";
  return [{ path, change, added: joined(ARGUMENTS.added), removed: joined(ARGUMENTS.removed) }];
}

/** An argument vector such as `["bash", "-lc", "make test"]` stands for its script. */
function commandOf(input: JsonRecord): string | undefined {
  if (typeof input.command === "string") return input.command;
  const words = asArray(input.command ?? asRecord(input.action).command).map(asText);
  if (words.length === 0) return firstString(input, ARGUMENTS.command);
  return words.length === 3 && /^-l?c$/.test(words[1] as string) ? words[2] : words.join(" ");
}

export function shellIntent(
  command: string,
  effects: readonly ShellEffect[],
  startDirectory: string | undefined,
  isFolder: Setting["isFolder"],
): Intent {
  const reads: FileHint[] = [];
  let writes: Write[] = [];
  let directory = startDirectory;
  // A move lists its sources first, in their targets' order.
  let sources: string[] = [];
  for (let at = 0; at < effects.length; at++) {
    const effect = effects[at] as ShellEffect;
    if (sources.length > 0 && effect.span !== effects[at - 1]?.span) sources = [];
    if (effect.type === "cd") directory = resolvePath(directory, effect.directory);
    if (effect.type === "read" && !effect.isConditional)
      reads.push({ path: resolvePath(directory, effect.path), lines: effect.lines });
    if (effect.type === "write") {
      const { change, nameInside, isConditional } = effect;
      const named = resolvePath(directory, effect.path);
      const path = nameInside !== undefined && isFolder(named) ? `${named}/${nameInside}` : named;
      if (change === "deleted" && effect.words.some((word) => MOVERS.has(word))) sources.push(path);
      writes.push({
        path,
        change,
        added: "",
        removed: "",
        movedFrom: change === "created" ? sources.shift() : undefined,
        isConditional,
      });
    }
  }
  if (command.includes("*** Begin Patch")) writes = patchWrites(command, directory);
  return { role: "run", target: command, effects, reads, writes, startDirectory, directory };
}

/** What earlier calls have settled. Some editors change whichever file was opened last. */
export interface Setting {
  readonly directory: string | undefined;
  readonly openFile: string | undefined;
  readonly readShell: (command: string) => readonly ShellEffect[];
  readonly isFolder: (path: string) => boolean;
}

/** What a tool does, where its name doesn't say, and the argument that it acts on. */
export interface Declaration {
  readonly does: ToolRole;
  readonly argument?: string | undefined;
}

export function intentOf(
  call: CallPart,
  { directory: sessionDirectory, openFile, readShell, isFolder }: Setting,
  declared?: Declaration,
): Intent {
  const input = asRecord(call.input);
  const role = declared?.does ?? roleOf(call.name, input);
  const freeText = typeof call.input === "string" ? call.input : undefined;
  const given = declared?.argument === undefined ? undefined : firstString(input, [declared.argument]);
  const workdir = firstString(input, ARGUMENTS.directory);
  const directory = workdir === undefined ? sessionDirectory : resolvePath(sessionDirectory, workdir);
  if (role === "run") {
    const command = given ?? commandOf(input) ?? freeText ?? "";
    return shellIntent(command, readShell(command), directory, isFolder);
  }

  const path = given ?? firstString(input, ARGUMENTS.path);
  let target = path ?? "";
  let reads: readonly FileHint[] = NONE;
  let writes: readonly Write[] = NONE;
  const files = path === undefined && (role === "read" || role === "edit") ? filesIn(input) : NONE;
  if (files.length > 0) {
    target = files.join(", ");
    const paths = files.map((file) => resolvePath(directory, file));
    if (role === "read") reads = paths.map((file) => ({ path: file }));
    else writes = paths.flatMap((file) => fileWrites(role, file, input));
  } else if (role === "read" && path !== undefined)
    reads = [{ path: resolvePath(directory, path), lines: linesRead(input) }];
  else if (role === "edit" || role === "write") {
    const patch = path === undefined ? (freeText ?? firstString(input, ARGUMENTS.patch)) : undefined;
    const file = path === undefined ? openFile : resolvePath(directory, path);
    if (patch !== undefined) writes = patchWrites(patch, directory);
    else if (file !== undefined) writes = fileWrites(role, file, input);
  } else target = given ?? firstString(input, ARGUMENTS.subject) ?? path ?? freeText ?? "";
  return { role, target, effects: NONE, reads, writes, startDirectory: directory, directory };
}
