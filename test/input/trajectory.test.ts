import { expect, it } from "vitest";
import { readTranscript } from "../../src/input/read.ts";

const exchange = (reply: string) => [
  { role: "user", content: "Fix it" },
  { role: "assistant", content: "Run the tests.\n```bash\npytest -x\n```" },
  { role: "user", content: reply },
];
const OBSERVED = "<returncode>1</returncode>\n<output>boom</output>";

it.each([[{ trajectory_format: "v1", messages: exchange(OBSERVED) }], [exchange(OBSERVED)]])(
  "turns a fenced command and the next user message into a call and its result (%#)",
  (document) => {
    const { format, messages } = readTranscript(document);
    expect(format).toBe("trajectory");
    expect(messages[1].parts).toEqual([
      { type: "text", text: "Run the tests.\n" },
      { type: "call", id: "command-1", name: "bash", input: { command: "pytest -x" } },
    ]);
    expect(messages[2].parts).toEqual([
      { type: "result", callId: "command-1", text: OBSERVED, failed: true, exitCode: 1 },
    ]);
  },
);

it("leaves the user's answer to a suggested command alone in an ordinary chat", () => {
  expect(readTranscript(exchange("No, never run that")).messages[2].parts).toEqual([
    { type: "text", text: "No, never run that" },
  ]);
});

it("reads a history whose results name their calls in a list", () => {
  const history = [
    { role: "user", content: "An example", is_demo: true },
    { role: "assistant", tool_calls: [{ id: "c", function: { name: "ls", arguments: "{}" } }] },
    { role: "tool", content: "a.py", tool_call_ids: ["c"] },
  ];
  expect(readTranscript({ history }).messages.map(({ parts }) => parts[0])).toMatchObject([
    { origin: "injected" },
    { type: "call", id: "c" },
    { type: "result", callId: "c", text: "a.py" },
  ]);
});
