import { expect, it } from "vitest";
import { readTranscript } from "../../src/input/read.ts";
import { outline } from "../support/logs.ts";

it.each([
  "User: a\nb\nAssistant: c",
  "human: a\r\nb\r\n\r\nai: c\r\n",
  "\uFEFF**User:** a\nb\n\n**Claude:** c",
  "**User**\n\na\nb\n\n---\n\n**Cursor**\n\nc",
  "## User\n\na\nb\n\n## 🤖 Assistant\n\nc\n",
  "\x1b[32mUser:\x1b[0m a\nb\nAssistant:\xa0c",
  "[User]: a\nb\n[Assistant]: c",
  "[user] a\nb\n[assistant] c",
  "You said:\na\nb\nChatGPT said:\nc",
  "[10:42] User: a\nb\n[10:43] Agent (fast): c",
])("reads %j", (source) => {
  const transcript = readTranscript(source);
  expect([transcript.format, outline(transcript)]).toEqual(["text", ["user: a\nb", "assistant: c"]]);
});

it("finds no turn inside a code block, or in a label of another style", () => {
  const reply = "See:\n```\nUser: root\n```\nuser: postgres\nUser";
  expect(outline(readTranscript(`User: hi\nAssistant: ${reply}`))).toEqual(["user: hi", `assistant: ${reply}`]);
});

it("doesn't let a fence that is never closed swallow the turns after it", () => {
  expect(readTranscript("User: a\n```\nAssistant: b").messages).toHaveLength(2);
});

it("numbers the lines, and gives a title to nobody", () => {
  const transcript = readTranscript("\n# Chat\n\nUser: a\n\nAssistant: b");
  expect(outline(transcript)[0]).toBe("user: (injected) # Chat");
  expect(transcript.messages.map(({ position }) => position.line)).toEqual([2, 4, 6]);
});

it.each(["Just some prose.\nOn two lines.", "Connect like this.\nUser: admin\nPort: 22"])("refuses %j", (source) => {
  expect(() => readTranscript(source)).toThrow(expect.objectContaining({ code: "unrecognised-input" }));
});
