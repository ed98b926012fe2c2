import { expect, it } from "vitest";
import { HARNESSES } from "../../../src/harnesses/registry.ts";
import { unwrapResult } from "../../../src/ledger/output/envelope.ts";

const CHUNK = "Chunk ID: 1a2b3c\nWall time: 0.5 seconds\n";
const BACKGROUND = "Command running in background with ID: b7k2. Output is being written to: /tmp/b7k2.output";
const TASK =
  "<retrieval_status>success</retrieval_status>\n\n<task_id>b7k2</task_id>\n\n<task_type>local_bash</task_type>\n\n";

it.each([
  ["Claude Code, failed", "Exit code 2\nout", { exitCode: 2 }],
  ["Claude Code, silent", "Exit code 1", { body: "", exitCode: 1 }],
  ["Claude Code, refused", "<tool_use_error>out</tool_use_error>", {}],
  [
    "Claude Code, with notes",
    "out\nShell cwd was reset to /shop\n\n<system-reminder>a</system-reminder>\n<system-reminder>b</system-reminder>\n",
    {},
  ],
  ["Claude Code, started", BACKGROUND, { body: BACKGROUND, runningAs: "b7k2" }],
  ["Claude Code, still running", `${TASK}<status>running</status>\n\n<output>\nout\n</output>`, { runningAs: "b7k2" }],
  [
    "Claude Code, ended",
    `${TASK}<status>failed</status>\n\n<exit_code>3</exit_code>\n\n<output>\nout\n</output>`,
    { exitCode: 3 },
  ],
  [
    "Claude Code, older",
    "<status>completed</status>\n\n<exit_code>0</exit_code>\n\n<stdout>\nout\n</stdout>\n\n<timestamp>2026</timestamp>",
    { exitCode: 0 },
  ],
  ["Codex, ended", `${CHUNK}Process exited with code 1\nOriginal token count: 1\nOutput:\nout\n`, { exitCode: 1 }],
  [
    "Codex, running",
    `Command: sh -c 'a\nb'\n${CHUNK}Process running with session ID 42\nOutput:\n`,
    { body: "", runningAs: "42" },
  ],
  ["Codex, shell_command", "Exit code: 0\nWall time: 1.3 seconds\nOutput:\nout", { exitCode: 0 }],
  ["Codex, JSON", '{"output":"out","metadata":{"exit_code":7,"duration_seconds":0.1}}', { exitCode: 7 }],
  ["pi", "out\n\n\nCommand exited with code 1", { exitCode: 1 }],
  ["pi, silent", "(no output)", { body: "" }],
  ["OpenCode", "out\n\n<bash_metadata>\nbash tool terminated command\n</bash_metadata>", {}],
  ["Gemini CLI", "Output: out\nExit Code: 1\nProcess Group PGID: 9", { exitCode: 1 }],
  ["Gemini CLI, silent", "Output: (empty)\nProcess Group PGID: 9", { body: "" }],
  [
    "Gemini CLI, older",
    "Command: ls\nDirectory: (root)\nOutput: out\nError: (none)\nExit Code: 0\nSignal: (none)\nBackground PIDs: (none)\nProcess Group PGID: 9",
    { exitCode: 0 },
  ],
  ["mini-swe-agent", "<returncode>-9</returncode>\n<output>\nout\n</output>", { exitCode: -9 }],
  ["SWE-agent", "out\n(Open file: n/a)\n(Current directory: /shop)\nbash-$", {}],
  ["OpenHands", "out\n[Current working directory: /shop]\n[Command finished with exit code 2]", { exitCode: 2 }],
])("unwraps %s", (_, text, expected) => {
  const { body, ...rest } = unwrapResult(text);
  expect({ body: text.slice(body.start, body.end), ...rest }).toEqual({ body: "out", ...expected });
});

it.each([
  "",
  " M cart.ts",
  "notes\nExit code 1\nmore",
  "Command exited with code 1\nis what it printed",
  "a </system-reminder>",
])("leaves %j whole", (text) => {
  expect(unwrapResult(text)).toEqual({ body: { start: 0, end: text.length } });
});

it("takes the envelope's exit code, not one that the output quotes", () => {
  expect(unwrapResult(`${CHUNK}Process exited with code 0\nOutput:\nCommand exited with code 1`).exitCode).toBe(0);
});

it("has only envelopes that can be joined into one pattern: no flags or backreferences, and tails at the end", () => {
  for (const { head, tail } of HARNESSES.flatMap(({ envelopes = [] }) => envelopes)) {
    for (const pattern of [head, tail].filter(Boolean)) expect(String(pattern)).toMatch(/^(?!.*\\[1-9k]).*\/$/);
    if (!head) expect(tail.source).toMatch(/\$$/);
  }
});
