import type { Harness } from "./harness.ts";

export const pi: Harness = {
  title: "pi",
  // Instruction files and the list of skills are in the system prompt. An invoked skill has Codex's tag.
  markers: [{ opening: /^The conversation history before this point was compacted/, form: "summary" }],
};
