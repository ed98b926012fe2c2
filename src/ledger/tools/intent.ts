import type { ToolDeclaration } from "../../options.ts";
import type { LineRange } from "../../span.ts";
import { asArray, asNumber, asRecord, asText, type JsonRecord } from "../../transcript/json.ts";
import type { CallPart } from "../../transcript/transcript.ts";
import type { FileHint } from "../event.ts";
import { readPatch } from "../shell/patch.ts";
import { resolvePath } from "../shell/paths.ts";
import { readShell } from "../shell/read-shell.ts";
import type { Intent, Write } from "./action.ts";
import { ARGUMENTS, firstString, roleOf, type ToolRole } from "./table.ts";

const MOVERS = new Set(["mv", "Move-Item"]);

function linesRead(input: JsonRecord): LineRange | undefined {
  const [from, to] = asArray(input.view_range);
  const first = asNumber(input.offset ?? input.start_line ?? from);
  const count = asNumber(input.limit);
  const last = count === undefined ? asNumber(input.end_line ?? to) : Math.max(first ?? 1, 1) + count - 1;
  return last !== undefined && last > 0 ? { first: Math.max(first ?? 1, 1), last } : undefined;
}

function patchWrites(patch: string, directory: string | undefined): Write[] {
  return readPatch(patch).map(({ path, change, added, context }) => ({
    path: resolvePath(directory, path),
    change,
    added: added.map(({ start, end }) => patch.slice(start, end)).join("\n"),
    removed: "",
    context: context.join("\n"),
  }));
}

function fileWrites(role: ToolRole, path: string, input: JsonRecord): Write[] {
  const edits = Array.isArray(input.edits) ? input.edits.map(asRecord) : [input];
  const joined = (keys: readonly string[]): string => edits.map((edit) => firstString(edit, keys) ?? "").join("\n");
  const change = role === "write" ? "created" : "edited";
  return [{ path, change, added: joined(ARGUMENTS.added), removed: joined(ARGUMENTS.removed) }];
}

/** An argument vector such as `["bash", "-lc", "make test"]` stands for its script. */
function commandOf(input: JsonRecord): string | undefined {
  const words = asArray(input.command ?? asRecord(input.action).command).map(asText);
  if (words.length === 0) return firstString(input, ARGUMENTS.command);
  return words.length === 3 && /^-l?c$/.test(words[1] as string) ? words[2] : words.join(" ");
}

function shellIntent(command: string, startDirectory: string | undefined): Intent {
  const effects = readShell(command);
  const reads: FileHint[] = [];
  let writes: Write[] = [];
  let directory = startDirectory;
  // A move lists its sources first, in their targets' order.
  let sources: string[] = [];
  for (const [at, effect] of effects.entries()) {
    if (effect.span !== effects[at - 1]?.span) sources = [];
    if (effect.type === "cd") directory = resolvePath(directory, effect.directory);
    if (effect.type === "read") reads.push({ path: resolvePath(directory, effect.path), lines: effect.lines });
    if (effect.type === "write") {
      const [path, { change }] = [resolvePath(directory, effect.path), effect];
      if (change === "deleted" && effect.words.some((word) => MOVERS.has(word))) sources.push(path);
      writes.push({
        path,
        change,
        added: "",
        removed: "",
        movedFrom: change === "created" ? sources.shift() : undefined,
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
}

export function intentOf(
  call: CallPart,
  { directory: sessionDirectory, openFile }: Setting,
  declared?: ToolDeclaration,
): Intent {
  const input = asRecord(call.input);
  const role = declared?.does ?? roleOf(call.name, input);
  const freeText = typeof call.input === "string" ? call.input : undefined;
  const given = declared?.argument === undefined ? undefined : firstString(input, [declared.argument]);
  const workdir = firstString(input, ARGUMENTS.directory);
  const directory = workdir === undefined ? sessionDirectory : resolvePath(sessionDirectory, workdir);
  if (role === "run") return shellIntent(given ?? commandOf(input) ?? freeText ?? "", directory);

  const path = given ?? firstString(input, ARGUMENTS.path);
  const bare: Intent = {
    role,
    target: path ?? "",
    effects: [],
    reads: [],
    writes: [],
    startDirectory: directory,
    directory,
  };
  if (role === "read" && path !== undefined) {
    return { ...bare, reads: [{ path: resolvePath(directory, path), lines: linesRead(input) }] };
  }
  if (role === "edit" || role === "write") {
    const patch = path === undefined ? (freeText ?? firstString(input, ARGUMENTS.patch)) : undefined;
    const file = path === undefined ? openFile : resolvePath(directory, path);
    if (patch !== undefined) return { ...bare, writes: patchWrites(patch, directory) };
    return file === undefined ? bare : { ...bare, writes: fileWrites(role, file, input) };
  }
  return { ...bare, target: given ?? firstString(input, ARGUMENTS.subject) ?? path ?? freeText ?? "" };
}
