import { ROOT, type SampleMessage, toMessages } from "./script.ts";
import { story } from "./story.ts";

export interface SampleRequest {
  model: string;
  max_tokens: number;
  system: string;
  tools: { name: string; description: string; input_schema: object }[];
  messages: SampleMessage[];
}

function tool(name: string, description: string, fields: Record<string, string>): SampleRequest["tools"][number] {
  const properties = Object.fromEntries(Object.entries(fields).map(([field, type]) => [field, { type }]));
  return { name, description, input_schema: { type: "object", properties, required: Object.keys(fields) } };
}

/** An invented Anthropic request: an agent has fixed duplicate emails, and is partway through the next task. */
export function sampleRequest(): SampleRequest {
  return {
    model: "claude-sonnet-4-5",
    max_tokens: 4096,
    system: `You are a coding agent working in ${ROOT}. Verify your changes, and report briefly.`,
    tools: [
      tool("Bash", "Run a shell command", { command: "string" }),
      tool("Read", "Read a file", { file_path: "string" }),
      tool("Grep", "Search files", { pattern: "string", path: "string" }),
      tool("Write", "Create a file", { file_path: "string", content: "string" }),
      tool("Edit", "Replace text in a file", { file_path: "string", old_string: "string", new_string: "string" }),
      tool("TodoWrite", "Replace the task list", { todos: "array" }),
    ],
    messages: toMessages(story()),
  };
}
