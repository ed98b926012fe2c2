import { describe, expect, it } from "vitest";
import { standingMaterial } from "../../src/harnesses/standing.ts";
import { readTranscript } from "../../src/input/read.ts";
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

describe("text in the user's role", () => {
  const goalAfter = (text) => under("Goal", afterFailure().agent("I am on it.").user(text));
  const snapshot = "<state_snapshot>\n<overall_goal>Port the whole parser to Zig.</overall_goal>\n</state_snapshot>";

  it.each([
    "System: Potential loop detected. Details: Repeated tool call. Please take a step back and rethink the approach.",
    "\n[System: You previously returned an empty response with no text or thoughts. Please call a tool now.]",
    "[System: You successfully executed a tool but returned an empty response. Please analyze the tool output.]",
  ])("is a notice: %j", (text) => {
    expect(goalAfter(text).match(/^user .*/gm)).toEqual([expect.stringContaining("Fix the rounding.")]);
  });

  it.each([`<scratchpad>${"I must think about the goal. ".repeat(30)}</scratchpad>\n`, "```xml\n"])(
    "is a summary where a snapshot follows opening %#",
    (opening) => {
      const talk = afterFailure()
        .agent("I am on it.")
        .user(opening + snapshot);
      expect(packet(talk)).toMatch(/^earlier summary /m);
      expect(packet(talk)).not.toMatch(/^user .*(?:scratchpad|xml|snapshot|Zig)/m);
    },
  );

  it.each([
    "System: Ubuntu 24.04. Port the whole parser to Zig.",
    "[System: You previously said no] Port the whole parser to Zig.",
    "<scratchpad> tags are lost, so port the whole parser to Zig.",
  ])("stays the user's: %j", (text) => {
    expect(goalAfter(text)).toMatch(/^user .*parser to Zig/m);
  });
});

it.each([
  ["generalist", true],
  ["codebase_investigator", false],
])("knows whether the helper %s may have edited", (agent_name, mayEdit) => {
  const talk = afterFailure().tool("invoke_agent", { agent_name, prompt: "See to it" }, "Subagent finished.");
  expect(packet(talk).includes("unless by a helper")).toBe(mayEdit);
});

it("takes a plan's file for no edit, and lets its approval stand", () => {
  const file_path = "/home/ann/.gemini/tmp/repo/7f/plans/round.md";
  const approval = `Plan approved. Switching to Default mode.\n\nThe approved implementation plan is stored at: ${file_path}`;
  const talk = afterFailure()
    .tool("write_file", { file_path, content: "# Plan" }, "Successfully created it.")
    .tool("exit_plan_mode", { plan_filename: "round.md" }, approval);
  expect(packet(talk)).toContain("failed, no edits since");
  expect(packet(talk)).not.toContain("Paths are from /home");
  expect(readTranscript(talk.request).messages.flatMap(standingMaterial)).toMatchObject([
    { kind: "environment" },
    { kind: "plan", text: approval },
  ]);
});

describe("a background command", () => {
  const polled = (log = "Full Log Output:\npreparing") =>
    afterFailure()
      .tool(
        "run_shell_command",
        { command: "npm test", is_background: true },
        untrusted("Command moved to background (PID: 70). Output hidden."),
      )
      .tool("read_background_output", { pid: 70 }, log);
  const listed = (entry) =>
    packet(polled().tool("list_background_processes", {}, `- [PID 6] EXITED: \`ls\` (Exit Code: 0)\n${entry}`));

  it.each(["Full Log Output:\npreparing", "Showing last 1 of 9 lines:\npreparing", "Log is empty."])(
    "runs on after %j",
    (log) => {
      expect(packet(polled(log))).toContain("no end seen");
    },
  );

  it("runs on while it is listed as running", () => {
    expect(listed("- [PID 70] RUNNING: `npm test`")).toContain("no end seen");
  });

  it.each([
    ["(Exit Code: 0)", /`npm test` \S+ passed/],
    ["(Exit Code: 1)", /`npm test` \S+ failed/],
    ["(Signal: 15)", /^(?![\s\S]*`npm test` \S+ (?:passed|failed))/],
  ])("ends with %s", (ending, verdict) => {
    const text = listed(`- [PID 70] EXITED: \`npm test\` ${ending}`);
    expect(text).toMatch(verdict);
    expect(text).not.toContain("no end seen");
  });
});

it("takes a change of topic for nothing done outside", () => {
  expect(
    packet(begin().tool("update_topic", { strategic_intent: "Rounding" }, "Current topic: Rounding")),
  ).not.toContain("Done outside");
});
