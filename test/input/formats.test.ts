import { describe, expect, it } from "vitest";
import { readTranscript } from "../../src/input/read.ts";
import * as logs from "../support/logs.ts";

const partsOf = (input: unknown) => readTranscript(input).messages.map((message) => message.parts);

describe.each([
  ["claude-code", logs.jsonLines(logs.claudeCodeLog), "/app", "main"],
  ["codex", logs.jsonLines(logs.codexLog), "/app", "main"],
  ["pi", logs.jsonLines(logs.piLog), "/app", undefined],
  ["opencode", JSON.stringify(logs.openCode1Export), "/app", undefined],
  ["opencode", JSON.stringify(logs.openCode2Export), "/app", undefined],
  ["gemini-cli", JSON.stringify(logs.geminiCliLog), undefined, undefined],
])("the same conversation as %s (%#)", (format, log, directory, branch) => {
  it("is known by its content, and is no request", () => {
    const transcript = readTranscript(log);
    expect(transcript).toMatchObject({ format, warnings: [] });
    expect(transcript.request).toBeUndefined();
  });

  it("gives the parts that the request gives", () => {
    expect(partsOf(log)).toEqual(partsOf(logs.anthropicRequest));
  });

  it("has the usage with cached tokens, the directory and the branch", () => {
    const reply = readTranscript(log).messages[1];
    expect([reply.usage, reply.directory, reply.branch]).toEqual([{ inputTokens: 123, model: "m" }, directory, branch]);
  });
});
