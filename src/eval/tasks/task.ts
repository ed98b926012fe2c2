import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, delimiter, dirname, join, resolve } from "node:path";
import { parse, TomlError } from "smol-toml";
import * as z from "zod/mini";
import { ContextLedgerError } from "../../errors.ts";
import { decodeText } from "../../input/decode.ts";
import { placed, unreadableFile } from "../../node/file-error.ts";
import { CHECKS } from "./settings.ts";

const STEP = /^(user|agent|thinking|run|fail|read|write|edit|include): /m;

const scriptSchema = z.strictObject({
  history: z.string(),
  services: z.optional(z.record(z.string().check(z.regex(/^[\w-]+$/)), z.string())),
});

const taskSchema = z.extend(scriptSchema, {
  language: z.string(),
  needs: z.array(z.string()),
  checks: z.record(z.enum(CHECKS), z.string().check(z.regex(/\S/))),
  // The rest tests the task itself: words that lie in only one kind of place, a solution, and ways to spoil it.
  facts: z.optional(z.record(z.string(), z.enum(["user", "agent", "thinking", "output"]))),
  reference: z.optional(z.string()),
  faults: z.optional(z.partialRecord(z.enum(CHECKS), z.string())),
});

export interface Step {
  readonly kind: "user" | "agent" | "thinking" | "run" | "fail" | "read" | "write" | "edit";
  readonly text: string;
}

interface Script {
  readonly steps: readonly Step[];
  /** Shell scripts, by command name, that stand for systems outside the repository. */
  readonly services: Readonly<Record<string, string>>;
}

export interface Task extends Script, Omit<z.infer<typeof taskSchema>, "history" | "services"> {
  readonly name: string;
  readonly repository: string;
}

function readToml<Schema extends z.ZodMiniType>(path: string, schema: Schema): z.infer<Schema> {
  const malformed = (message: string): unknown => placed(new ContextLedgerError("malformed-input", message), path);
  let table: unknown;
  try {
    table = parse(decodeText(readFileSync(path)).replaceAll("\r\n", "\n"));
  } catch (error) {
    if (error instanceof TomlError) throw malformed(`Line ${error.line} is not valid TOML`);
    throw placed(error instanceof ContextLedgerError ? error : unreadableFile(error), path);
  }
  const result = schema.safeParse(table);
  if (result.success) return result.data;
  const [issue] = result.error.issues as [z.core.$ZodIssue];
  const key = [...issue.path, ...(issue.code === "unrecognized_keys" ? issue.keys.slice(0, 1) : [])].join(".");
  throw malformed(`"${key}" is missing, empty, unknown or of the wrong type`);
}

/** `paths` are the file's own, and those of the files that include it. */
function parseScript(file: z.infer<typeof scriptSchema>, ...paths: [string, ...string[]]): Script {
  const refuse = (message: string): Error => new ContextLedgerError("malformed-input", `${paths[0]}: ${message}`);
  const [opening = "", ...pieces] = file.history.split(STEP);
  if (opening.trim() !== "") throw refuse('The history must start with a step, such as "user: "');
  const steps: Step[] = [];
  const services = { ...file.services };
  for (let at = 0; at < pieces.length; at += 2) {
    const [kind, text] = [pieces[at] as Step["kind"] | "include", (pieces[at + 1] as string).trimEnd()];
    if (kind !== "include") {
      steps.push({ kind, text });
      continue;
    }
    const path = resolve(dirname(paths[0]), text);
    if (paths.includes(path)) throw refuse(`${text} includes itself`);
    const included = parseScript(readToml(path, scriptSchema), path, ...paths);
    steps.push(...included.steps);
    Object.assign(services, included.services);
  }
  return { steps, services };
}

function loadTask(folder: string): Task {
  const [path, repository] = [join(folder, "task.toml"), join(folder, "repo")];
  const { history, services, ...task } = readToml(path, taskSchema);
  if (!existsSync(repository)) throw new ContextLedgerError("unreadable-file", `${repository}: No such folder`);
  return { ...task, ...parseScript({ history, services }, path), name: basename(folder), repository };
}

/** The tasks in a folder's subfolders, or only the named ones. */
export function loadTasks(folder: string, names?: readonly string[]): Task[] {
  let all: string[];
  try {
    all = readdirSync(folder).filter((name) => existsSync(join(folder, name, "task.toml")));
  } catch (error) {
    throw placed(unreadableFile(error), folder);
  }
  if (all.length === 0) throw new ContextLedgerError("empty-input", `${folder}: No subfolder has a task.toml`);
  const unknown = names?.find((name) => !all.includes(name));
  if (unknown !== undefined)
    throw new ContextLedgerError("invalid-option", `Unknown task "${unknown}"; expected one of ${all.join(", ")}`);
  return all.filter((name) => names?.includes(name) ?? true).map((name) => loadTask(resolve(folder, name)));
}

export function missingPrograms({ needs }: Task): string[] {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return ["sh", "git", "awk", ...needs].filter((name) => !folders.some((folder) => existsSync(join(folder, name))));
}
