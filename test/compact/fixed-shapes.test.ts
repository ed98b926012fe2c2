import { expect, test } from "vitest";
import { NOTE_REQUEST } from "../../src/compact/note.ts";
import { compact, recall } from "../../src/index.ts";
import type { Json } from "../support/requests.ts";
import { numberedLines, recount } from "./helpers.ts";

// Results that the AI SDK's providers take only as JSON of a given shape.

const exit = (exitCode: number) => ({ type: "exit", exitCode });
const VALUES: Record<string, (text: string) => Json> = {
  shell: (stdout) => ({
    output: [
      { stdout: "ok", stderr: "", outcome: exit(0) },
      { stdout, stderr: "", outcome: exit(2) },
    ],
  }),
  local_shell: (output) => ({ output }),
  apply_patch: (output) => ({ status: "failed", output }),
  computer: (text) => ({ output: { type: "computer_screenshot", imageUrl: `https://example.com/${text}` } }),
  tool_search: (description) => ({ tools: [{ type: "function", name: "deploy", description }] }),
};

const call = (toolName: string, toolCallId: string) => ({ type: "tool-call", toolCallId, toolName, input: {} });
const result = (toolName: string, toolCallId: string, value: Json) => ({
  type: "tool-result",
  toolCallId,
  toolName,
  output: { type: "json", value },
});
const step = (tool: string, id: string, lines: number): Json[] => [
  { role: "assistant", content: [call(tool, id)] },
  { role: "tool", content: [result(tool, id, VALUES[tool]?.(numberedLines(lines)))] },
];
const opening = { role: "user", content: "Go." };

test.each(Object.keys(VALUES))("the request for a note follows a result of %s, which stays as it is", (tool) => {
  const messages: Json[] = [opening];
  let sent: Json;
  do {
    messages.push(...step(tool, `c${messages.length}`, 12));
    sent = compact([...messages], { budget: 3000, trigger: 7000, note: true });
  } while (sent.status === "unchanged");
  expect(sent.request).toEqual([...messages, { role: "user", content: [{ type: "text", text: NOTE_REQUEST }] }]);
});

const shortened = expect.stringContaining("characters left out");

test.each<[string, Json]>([
  ["shell", { output: [{ stdout: shortened, stderr: "", outcome: exit(2) }] }],
  ["local_shell", { output: shortened }],
  ["apply_patch", { status: "failed", output: shortened }],
])("a large result of %s is shortened inside its shape", (tool, value) => {
  const messages = [opening, ...step(tool, "c", 2000)];
  const { request } = compact(messages, { budget: 3000 });
  expect(request.at(-1).content).toEqual([result(tool, "c", value)]);
  expect(recount(request)).toBeLessThanOrEqual(3000);
  const [, pointer = ""] = /left out, at (\S+)/.exec(JSON.stringify(request)) ?? [];
  expect(recall(messages, pointer)[0]?.text).toContain("compiled module");
});

test("a result that the provider made stays whole in the step that is kept for its thinking", () => {
  const searched = [
    { type: "reasoning", text: "Look it up.", providerOptions: { anthropic: { signature: "signed" } } },
    { ...call("web_search", "s"), providerExecuted: true },
    result("web_search", "s", [{ type: "web_search_result", encryptedContent: numberedLines(30) }]),
    call("shell", "c"),
  ];
  const messages = [
    opening,
    { role: "assistant", content: searched },
    step("shell", "c", 1)[1],
    ...Array.from({ length: 40 }, (_, at) => step("shell", `c${at}`, 12)).flat(),
  ];
  const providerOptions = { anthropic: { thinking: { type: "enabled", budgetTokens: 2000 } } };
  const { status, request } = compact({ messages, providerOptions }, { budget: 3000 });
  expect([status, request.messages[1].content]).toEqual(["compacted", searched]);
});
