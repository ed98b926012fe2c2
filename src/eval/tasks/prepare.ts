import { existsSync } from "node:fs";
import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { ContextLedgerError } from "../../errors.ts";
import { quote } from "./shell.ts";
import type { Step, Task } from "./task.ts";
import { copyFolder, Workspace } from "./workspace.ts";

/** A message of Anthropic's Messages API. */
export interface HistoryMessage {
  readonly role: "user" | "assistant";
  readonly content: object[];
}

/** A task at the moment of the handover. */
export interface Prepared {
  readonly task: Task;
  /** The folder that holds the working tree and the services' state. */
  readonly snapshot: string;
  readonly history: readonly HistoryMessage[];
}

interface ToolUse {
  readonly name: string;
  readonly input: object;
  readonly output: string;
  readonly failed?: boolean;
}

async function runCommand(command: string, shouldFail: boolean, space: Workspace): Promise<ToolUse> {
  const { stdout, exitCode } = await space.run(command);
  const failed = exitCode !== 0;
  if (failed !== shouldFail) throw new Error(`it exited with ${exitCode}: ${stdout.slice(-200)}`);
  // The next agent works in another folder.
  const output = stdout.replaceAll(space.tree, ".").trimEnd();
  return { name: "Bash", input: { command }, output: failed ? `Exit code ${exitCode}\n${output}` : output, failed };
}

async function useTool({ kind, text }: Step, space: Workspace): Promise<ToolUse> {
  if (kind === "run" || kind === "fail") return runCommand(text, kind === "fail", space);
  const [file_path = "", ...lines] = text.split("\n");
  const [path, body] = [join(space.tree, file_path), lines.join("\n")];
  if (kind === "read")
    return { ...(await runCommand(`cat -n ${quote(file_path)}`, false, space)), name: "Read", input: { file_path } };
  if (kind === "write") {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, `${body}\n`);
    return { name: "Write", input: { file_path, content: `${body}\n` }, output: `Wrote ${file_path}` };
  }
  const [old_string = "", new_string = ""] = body.split("\n=====\n");
  const around = (await readFile(path, "utf8")).split(old_string);
  if (around.length !== 2) throw new Error(`the text to replace occurs ${around.length - 1} times`);
  await writeFile(path, around.join(new_string));
  return { name: "Edit", input: { file_path, old_string, new_string }, output: `Updated ${file_path}` };
}

async function play(task: Task, space: Workspace): Promise<HistoryMessage[]> {
  const history: HistoryMessage[] = [];
  function add(role: HistoryMessage["role"], block: object): void {
    const last = history.at(-1);
    if (role === "assistant" && last?.role === role) last.content.push(block);
    else history.push({ role, content: [block] });
  }
  for (const [at, step] of task.steps.entries()) {
    const { kind, text } = step;
    if (kind === "thinking") add("assistant", { type: "thinking", thinking: text, signature: "" });
    else if (kind === "user" || kind === "agent") add(kind === "user" ? "user" : "assistant", { type: "text", text });
    else {
      const { name, input, output, failed } = await useTool(step, space).catch(({ message }: Error) => {
        const culprit = `${kind}: ${text.split("\n", 1)[0]}`;
        throw new ContextLedgerError("malformed-input", `${task.name}: The step "${culprit}" went wrong (${message})`);
      });
      add("assistant", { type: "tool_use", id: `call_${at}`, name, input });
      add("user", { type: "tool_result", tool_use_id: `call_${at}`, content: output, is_error: failed });
    }
  }
  return history;
}

/** Makes the task's history by running its steps, unless `snapshot` already holds one. */
export async function prepare(task: Task, snapshot: string): Promise<Prepared> {
  const path = join(snapshot, "history.json");
  if (!existsSync(path))
    await Workspace.with(task.services, async (space) => {
      await copyFolder(task.repository, space.tree);
      // The files may come from a read-only installation.
      await runCommand('chmod -R u+w . && git init -q && git add . && git commit -qm "Import"', false, space);
      const history = await play(task, space);
      await rm(snapshot, { recursive: true, force: true });
      await space.save(snapshot);
      await writeFile(path, JSON.stringify(history));
    });
  return { task, snapshot, history: JSON.parse(await readFile(path, "utf8")) };
}
