import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";

let calls = 0;

export const user = (content: string) => ({ role: "user", content });
export const mark = (retain = 0, extra = {}) => ({ role: "user", compaction: { reset: true, retain }, ...extra });

/** One step in OpenAI Chat, with a call for each result. */
export function step(...results: string[]) {
  const ids = results.map(() => `call_${++calls}`);
  const tool_calls = ids.map((id) => ({ id, type: "function", function: { name: "probe", arguments: "{}" } }));
  return [
    { role: "assistant", content: null, tool_calls },
    ...results.map((content, at) => ({ role: "tool", tool_call_id: ids[at], content })),
  ];
}

/** One step in Anthropic's format. */
export function use(name: string, input: object, content = "ok", is_error = false) {
  const id = `toolu_${++calls}`;
  return [
    { role: "assistant", content: [{ type: "tool_use", id, name, input }] },
    { role: "user", content: [{ type: "tool_result", tool_use_id: id, content, is_error }] },
  ];
}

export const steps = (count: number, result = "ok") => Array.from({ length: count }, () => step(result)).flat();

export const ROW = {
  window_steps: 28,
  compactions: 1,
  post_steps: 10,
  post_error_steps: 2,
  baseline_steps: 40,
  baseline_error_steps: 1,
};

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "fog-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function rowsIn(path: string) {
  return readFileSync(path, "utf8")
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}
