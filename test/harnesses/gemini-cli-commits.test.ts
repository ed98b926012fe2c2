import { expect, it } from "vitest";
import { begin, under } from "../support/talk.ts";

it.each([
  ["Running the hooks", false],
  ["[main 4be19d2] Round\n create mode 100644 a.js", true],
])("knows whether a commit that was collapsed to %j was made", (opening, wasMade) => {
  const result = `<untrusted_context>\nOutput: ${opening}\n... [Tool output collapsed from previous turn: 912 bytes omitted to conserve memory] ...`;
  const talk = begin().edit("/repo/a.js").tool("run_shell_command", { command: "git commit -am Round" }, result);
  expect(under("State of play", talk).includes("Last commit")).toBe(wasMade);
});
