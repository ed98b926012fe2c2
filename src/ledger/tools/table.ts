import type { ToolRole } from "../../harnesses/harness.ts";
import { HARNESSES } from "../../harnesses/registry.ts";
import { asText, type JsonRecord } from "../../transcript/json.ts";

export type { ToolRole };

const plain = (name: string): string => name.toLowerCase().replace(/[_-]/g, "");

const NAMES = HARNESSES.flatMap(({ tools = {} }) => Object.entries(tools)).flatMap(([role, names]) =>
  names.split(" ").map((name) => ({ name, role: role as ToolRole })),
);
const ROLES = new Map(NAMES.map(({ name, role }) => [plain(name), role]));
const listedRole = (name: string): ToolRole | undefined => ROLES.get(plain(shortName(name)));
/** A name nearly always comes as its harness spells it. */
const ROLES_AS_SPELLED = new Map(NAMES.map(({ name }) => [name, listedRole(name)]));

/** The names that harnesses give to each kind of argument, likeliest first. */
export const ARGUMENTS = {
  path: ["file_path", "filePath", "path", "absolute_path", "notebook_path", "target_file", "filename", "file"],
  command: ["command", "cmd"],
  directory: ["workdir", "cwd", "directory", "dir_path", "working_directory"],
  added: ["new_string", "newText", "newString", "new_str", "new_source", "content", "file_text", "replace", "text"],
  removed: ["old_string", "oldText", "oldString", "old_str", "search"],
  patch: ["input", "patchText", "patch", "diff"],
  subject: [
    "title",
    "pattern",
    "query",
    "url",
    "skill",
    "name",
    "subject",
    "description",
    "prompt",
    "message",
    "id",
    "regex",
  ],
  body: ["body", "description", "comment", "text", "message"],
  process: ["session_id", "task_id", "bash_id", "shell_id", "cell_id", "agent_id", "pid", "target", "to", "id"],
} as const;

const LOOKS = /^(?:get|list|search|read|fetch|find|query|view|show|describe|lookup|resolve)$/;
const CHANGES =
  /^(?:create|update|save|delete|add|post|send|reply|comment|merge|close|deploy|publish|assign|upload|transition)$/;

export function firstString(input: JsonRecord, keys: readonly string[]): string | undefined {
  for (let index = 0; index < keys.length; index++) {
    const value = input[keys[index] as string];
    if (typeof value === "string") return value;
  }
  return undefined;
}

/** The handle of the work that a call collects, stops or writes to. */
export function handleIn(input: JsonRecord): string {
  return asText(ARGUMENTS.process.map((key) => input[key]).find((id) => id !== undefined));
}

/** `mcp__tracker__create_issue` and `functions.create_issue` are both `create_issue`. */
export function shortName(name: string): string {
  return name.split(/__|\./).at(-1) || name;
}

/** An unknown tool is judged by the shape of its arguments, then by the verb in its name. */
function guessRole(name: string, input: JsonRecord): ToolRole {
  const words =
    name.toLowerCase() === name ? name.split(/[_-]/) : name.split(/[_-]|(?=[A-Z])/).map((word) => word.toLowerCase());
  const hasPath = firstString(input, ARGUMENTS.path) !== undefined;
  if (firstString(input, ARGUMENTS.command) !== undefined && !hasPath) return "run";
  if (Array.isArray(input.todos)) return "todo";
  // Gemini CLI narrates through `update_topic`, which is a name that an application's tool may have too.
  if ("strategic_intent" in input) return "ignore";
  if (hasPath && firstString(input, ARGUMENTS.removed) !== undefined) return "edit";
  if (hasPath && firstString(input, ARGUMENTS.added) !== undefined) return "write";
  if (hasPath && words.some((word) => word === "read" || word === "view")) return "read";
  const verb = words.find((word) => LOOKS.test(word) || CHANGES.test(word));
  // Another model that is sent a prompt only answers.
  if ((verb === "reply" || verb === "send") && "prompt" in input) return "other";
  if (words.at(-1) === "write" && "repo" in input) return "outside";
  return verb === undefined ? "other" : LOOKS.test(verb) ? "search" : "outside";
}

export function roleOf(name: string, input: JsonRecord): ToolRole {
  const role = ROLES_AS_SPELLED.get(name) ?? listedRole(name) ?? guessRole(shortName(name), input);
  // The text editor tool does several jobs, named by its `command`.
  if (role === "edit" && input.command === "view") return "read";
  if (role === "edit" && input.command === "create") return "write";
  return role;
}
