import { asArray, asRecord, asString, asText, isRecord } from "../../transcript/json.ts";
import type { ListedTask } from "../carried/entries.ts";
import { type Action, bodyText, outputText } from "../tools/action.ts";
import { firstString } from "../tools/table.ts";

export interface Task extends ListedTask {
  /** The call that last set it, unless that was before an earlier packet. */
  readonly action?: Action;
}

const TEXT_KEYS = ["content", "step", "subject", "title", "description", "text", "task"];
const CHECKBOX = /^[-*\s]{0,8}\[([ xX~-])\] (.+)$/gm;

/** How Claude Code's `TaskList` and `TaskGet` tell of a task, which a teammate may have updated. */
const REPORTED = /^#(\d+) \[(\w+)\] |^Task #(\d+): .*\nStatus: (\w+)/gm;

function statusOf(value: unknown): Task["status"] {
  const status = asText(value).toLowerCase();
  if (/^(?:complete|done|true|x$)/.test(status)) return "completed";
  if (/^(?:in.?progress|active|doing|[~-]$)/.test(status)) return "in progress";
  return /^(?:cancel|delete|skip)/.test(status) ? "cancelled" : "pending";
}

/** The list of a tool that states all of it at each call. */
function wholeList(action: Action): Task[] | undefined {
  const { input } = action;
  if (typeof input.todos === "string") {
    return [...input.todos.matchAll(CHECKBOX)].map(([, mark, text = ""]) => ({ text, status: statusOf(mark), action }));
  }
  const items = Object.values(input).find((value) => Array.isArray(value) && value.every(isRecord));
  if (items === undefined || "taskId" in input || "subject" in input) return undefined;
  return asArray(items)
    .map(asRecord)
    .map((item) => ({ text: firstString(item, TEXT_KEYS) ?? "", status: statusOf(item.status ?? item.done), action }));
}

function takeReport(tasks: Map<string, Task>, report: string): void {
  if (report === "No tasks found") tasks.clear();
  for (const [, listed, mark, id = listed ?? "", status = mark] of report.matchAll(REPORTED)) {
    const known = tasks.get(id);
    if (known) tasks.set(id, { ...known, status: statusOf(status) });
  }
}

function keyed(list: readonly Task[]): Map<string, Task> {
  return new Map(list.map((task, at) => [task.id ?? `listed ${at}`, task]));
}

/** The task list, replayed to its final state. */
export function readTasks(actions: readonly Action[], earlier: readonly ListedTask[] = []): Task[] {
  // A team's list goes with the team.
  const disbanded = actions.findLastIndex(({ tool, outcome }) => tool === "TeamDelete" && outcome === "ok");
  const updates: Action[] = [];
  let tasks = keyed(disbanded < 0 ? earlier : []);
  for (const action of actions.slice(Math.max(0, disbanded))) {
    const { tool, role, outcome, input, outputs } = action;
    if (tool === "TaskList" || tool === "TaskGet") takeReport(tasks, outputText(action));
    if (role !== "todo" || outcome === "failed" || outcome === "refused") continue;
    updates.push(action);
    const list = wholeList(action);
    const [output] = outputs;
    const given = input.taskId ?? (output && /#(\d+)/.exec(bodyText(output))?.[1]);
    const id = asText(given ?? tasks.size + 1);
    const known = tasks.get(id);
    const text = asString(input.subject) ?? known?.text;
    if (list) tasks = keyed(list);
    else if (outputText(action) === "Task not found") tasks.delete(id);
    else if (text !== undefined)
      tasks.set(id, {
        text,
        id: given === undefined ? undefined : id,
        description: asString(input.description) ?? known?.description,
        status: statusOf(input.status ?? known?.status),
        action,
      });
  }
  const current = new Set([...tasks.values()].map(({ action }) => action));
  const last = updates.at(-1);
  for (const action of updates) if (action !== last && !current.has(action)) action.call.supersededBy = last?.call;
  const all = [...tasks.values()].filter(({ text, status }) => text !== "" && status !== "cancelled");
  // No call can tick off an earlier packet's task that has no id, so it gives way to those that were set since.
  return all.some(({ action }) => action) ? all.filter(({ action, id }) => action || id) : all;
}
