import { expect, test } from "vitest";
import { buildPacket, recall } from "../../../src/index.ts";
import { pointerTo } from "../../../src/transcript/pointer.ts";
import type { Json } from "../../support/requests.ts";

const FAILED = "FAIL a.test.ts\nTests: 1 failed, 3 passed\nExit Code: 1";
const PASSED = "No problems found\nExit Code: 0";
const TOOL = "run_shell_command";

const call = (command: string, id?: string, name = TOOL) => ({ functionCall: { id, name, args: { command } } });
const response = (output: string, id?: string, name = TOOL) => ({
  functionResponse: { id, name, response: { output } },
});
const model = (...parts: Json[]) => ({ role: "model", parts });
const user = (...parts: Json[]) => ({ role: "user", parts });
const gemini = (...turns: Json[]) => ({ contents: [user({ text: "Fix it." }), ...turns] });
const snakeCase = (request: Json) =>
  JSON.parse(
    JSON.stringify(request).replace(/function(Call|Response)/g, (_, side) => `function_${side.toLowerCase()}`),
  );

const calls = (test?: string, lint?: string) => model(call("npm test", test), call("npm run lint", lint));
const responses = (test?: string, lint?: string) => user(response(FAILED, test), response(PASSED, lint));

const chat = (id?: string) => ({
  messages: [
    { role: "user", content: "Fix it." },
    {
      role: "assistant",
      tool_calls: ["npm test", "npm run lint"].map((command) => ({
        id,
        type: "function",
        function: { name: TOOL, arguments: JSON.stringify({ command }) },
      })),
    },
    ...[FAILED, PASSED].map((content) => ({ role: "tool", tool_call_id: id, name: TOOL, content })),
  ],
});

test.each<[string, Json]>([
  ["Gemini without ids", gemini(calls(), responses())],
  ["Gemini in snake case", snakeCase(gemini(calls(), responses()))],
  ["Gemini with ids on the calls alone", gemini(calls("a", "b"), responses())],
  ["Gemini with ids that the client made up for its responses", gemini(calls(), responses("a", "b"))],
  ["Gemini with ids, out of order", gemini(calls("a", "b"), user(response(PASSED, "b"), response(FAILED, "a")))],
  ["Gemini with one id, out of order", gemini(calls("a", "b"), user(response(PASSED), response(FAILED, "a")))],
  [
    "Gemini with a turn for each chunk",
    gemini(model(call("npm test")), model({ text: "And:" }), model(call("npm run lint")), responses()),
  ],
  ["Gemini with a turn for each response", gemini(calls(), user(response(FAILED)), user(response(PASSED)))],
  [
    "Gemini with another tool answered first",
    gemini(
      model(...calls().parts, call("src", undefined, "list")),
      user(response("a.ts", undefined, "list"), ...responses().parts),
    ),
  ],
  ["Gemini after a step that was never answered", gemini(calls(), user({ text: "Again." }), calls(), responses())],
  ["Chat with empty ids", chat("")],
  ["Chat without ids", chat()],
])("parallel calls of one tool get their own results: %s", (_, request) => {
  const commandBehind = (result: string) => recall(request, pointerTo(result))[1]?.text;
  expect([FAILED, PASSED].map(commandBehind)).toEqual([`${TOOL}\nnpm test`, `${TOOL}\nnpm run lint`]);
  expect(buildPacket(request).text).toMatch(/`npm test` \[\w+\] failed/);
});

test("a response with the id of an earlier step's call goes to that call", () => {
  const request = gemini(
    model(call("npm test", "a")),
    user({ text: "Meanwhile, lint." }),
    model(call("npm run lint", "b")),
    user(response(FAILED, "a")),
  );
  expect(recall(request, pointerTo(FAILED))[1]?.text).toBe(`${TOOL}\nnpm test`);
});
