/** A compact way to write a conversation down, and its spelling as Anthropic messages. */

export type SampleBlock =
  | { type: "text"; text: string }
  | { type: "tool_use"; id: string; name: string; input: Record<string, unknown> }
  | { type: "tool_result"; tool_use_id: string; content: string; is_error?: true };

export interface SampleMessage {
  role: "user" | "assistant";
  content: SampleBlock[];
}

export type Beat =
  | { readonly role: SampleMessage["role"]; readonly text: string }
  | { readonly tool: string; readonly input: Record<string, unknown>; readonly output: string; readonly failed?: true };

export const ROOT = "/srv/parcelpost";

export function user(text: string): Beat {
  return { role: "user", text };
}

export function agent(text: string): Beat {
  return { role: "assistant", text };
}

export function run(command: string, output: string): Beat {
  return { tool: "Bash", input: { command }, output };
}

export function fail(command: string, output: string): Beat {
  return { tool: "Bash", input: { command }, output: `Exit code 1\n${output}`, failed: true };
}

export function search(pattern: string, output: string): Beat {
  return { tool: "Grep", input: { pattern, path: ROOT }, output };
}

export function read(path: string, content: string): Beat {
  const numbered = content.split("\n").map((line, at) => `${String(at + 1).padStart(6)}\t${line}`);
  return { tool: "Read", input: { file_path: `${ROOT}/${path}` }, output: numbered.join("\n") };
}

export function write(path: string, content: string): Beat {
  const output = `File created successfully at: ${ROOT}/${path}`;
  return { tool: "Write", input: { file_path: `${ROOT}/${path}`, content }, output };
}

export function edit(path: string, before: string, after: string): Beat {
  const input = { file_path: `${ROOT}/${path}`, old_string: before, new_string: after };
  return { tool: "Edit", input, output: `The file ${ROOT}/${path} has been updated.` };
}

/** The list, with its first `done` tasks completed and the next in progress. */
export function todo(tasks: readonly string[], done: number): Beat {
  const statusAt = (at: number): string => (at < done ? "completed" : at === done ? "in_progress" : "pending");
  const todos = tasks.map((content, at) => ({ content, status: statusAt(at) }));
  return { tool: "TodoWrite", input: { todos }, output: "Todos have been modified successfully." };
}

export function toMessages(beats: readonly Beat[]): SampleMessage[] {
  const messages: SampleMessage[] = [];
  const add = (role: SampleMessage["role"], block: SampleBlock): void => {
    const last = messages.at(-1);
    if (last?.role === role) last.content.push(block);
    else messages.push({ role, content: [block] });
  };
  for (const [at, beat] of beats.entries()) {
    if ("role" in beat) {
      add(beat.role, { type: "text", text: beat.text });
      continue;
    }
    const id = `toolu_${String(at).padStart(4, "0")}`;
    add("assistant", { type: "tool_use", id, name: beat.tool, input: beat.input });
    add("user", { type: "tool_result", tool_use_id: id, content: beat.output, ...(beat.failed && { is_error: true }) });
  }
  return messages;
}
