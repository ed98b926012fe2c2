import { describe, expect, it } from "vitest";
import { begin, packet, under } from "../support/talk.ts";

const untrusted = (text, attributes = "") => `<untrusted_context${attributes}>\n${text}\n</untrusted_context>`;
const ended = (output, code) => `Output: ${output}${code ? `\nExit Code: ${code}` : ""}\nProcess Group PGID: 81`;
const shell = (talk, command, result) => talk.tool("run_shell_command", { command }, result);
const afterFailure = () => shell(begin(), "npm run lint", untrusted(ended("(empty)", 2)));
const COLLAPSED = "\n... [Tool output collapsed from previous turn: 912 bytes omitted to conserve memory] ...";

describe("a command's result", () => {
  const failed = ended("preparing", 2);
  it.each([
    failed,
    untrusted(failed),
    untrusted(failed, ' source="shell_remote"'),
    `Output too large. Showing first 8,000 and last 32,000 characters. For full output see: /t/1.txt\n${untrusted(failed)}`,
    `<tool_output_masked>\n${untrusted(failed)}\nOutput too large. Full output available at: /t/1.txt\n</tool_output_masked>`,
  ])("gives its exit code in %j", (result) => {
    const text = packet(shell(begin(), "npm run build", result));
    expect(text).toMatch(/`npm run build` \S+ failed/);
    expect(text).not.toMatch(/untrusted_context|PGID|too large/);
  });

  it("is a pass where it is whole and has no exit code", () => {
    expect(packet(shell(afterFailure(), "npm run build", untrusted(ended("preparing"))))).toMatch(/build` \S+ passed/);
  });

  it("makes no commit of one that failed", () => {
    const talk = begin().edit("/repo/a.js");
    shell(talk, "git commit -qm Round", untrusted(ended("The hook said no", 1)));
    expect(under("State of play", talk)).not.toContain("Last commit");
  });

  it.each([
    `<untrusted_context>\nOutput: preparing${COLLAPSED}`,
    `<untrusted_context>\nOutput: Tests: 4 passed, 4 total\nnext package${COLLAPSED}`,
    untrusted(
      "Command was automatically cancelled because it exceeded the timeout of 5.0 minutes without output. Below is the output before it was cancelled:\npreparing",
    ),
  ])("is no pass without its end: %j", (result) => {
    expect(packet(shell(afterFailure(), "npm test", result))).toMatch(/`npm test` \S+ (?!passed|failed)/);
  });

  it("keeps a failure that shows before the cut", () => {
    const result = `<untrusted_context>\nOutput: Tests: 1 failed, 4 total${COLLAPSED}`;
    expect(packet(shell(begin(), "npm test", result))).toMatch(/`npm test` \S+ failed/);
  });
});
