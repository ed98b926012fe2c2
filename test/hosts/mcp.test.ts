import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { describe, expect, it, onTestFinished } from "vitest";
import { pointerTo } from "../../src/transcript/pointer.ts";
import { ASK, claudeCodeLog, claudeReply, claudeUser, codexSays, jsonLines, OUTPUT } from "../support/logs.ts";
import { installedPackage } from "../support/packed.ts";
import { folderWith, looseRecalls, PLAIN_ARGUMENTS, pageOf, write } from "./support.ts";

async function connect(cwd: string, args: string[] = [], env = {}, name = "test") {
  const { root } = await installedPackage();
  const client = new Client({ name, version: "1" });
  const command = [join(root, "dist/cli/main.js"), "mcp", ...args];
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: command, cwd, env: { HOME: cwd, ...env } }),
  );
  onTestFinished(() => client.close());
  async function recall(request: object, _meta?: object) {
    const { content, isError } = await client.callTool({ name: "recall", arguments: request, _meta });
    return { text: content[0].text, isError };
  }
  return { client, recall };
}

describe("context-ledger mcp", () => {
  it("serves one read-only tool that recalls by pointer and by query, from a growing log", async () => {
    const folder = folderWith({ "log.jsonl": jsonLines(claudeCodeLog) });
    const { client, recall } = await connect(folder, ["log.jsonl"]);
    const { tools } = await client.listTools();
    expect(tools).toMatchObject([
      { name: "recall", annotations: { readOnlyHint: true }, _meta: { "anthropic/alwaysLoad": true } },
    ]);
    expect(tools[0].inputSchema.properties).toEqual(PLAIN_ARGUMENTS);
    expect(tools[0].inputSchema.required).toBeUndefined();

    expect((await recall({ pointer: pointerTo(ASK) })).text).toContain(ASK);
    expect((await recall({ query: "clock_test.c" })).text).toContain(OUTPUT.trim());
    expect((await recall({})).text).toContain("Give either a pointer");
    appendFileSync(join(folder, "log.jsonl"), jsonLines([claudeUser("Use the zeppelin branch.")]));
    expect((await recall({ query: "zeppelin" })).text).toContain("Use the zeppelin branch.");
  });

  it("takes arguments as models spell them", async () => {
    const { recall } = await connect(folderWith({ "log.jsonl": jsonLines(claudeCodeLog) }), ["log.jsonl"]);
    for (const [request, page] of looseRecalls("flaky"))
      expect(await recall(request)).toEqual({ text: expect.stringContaining(pageOf(ASK, page)), isError: false });
  });

  it("starts before the project has a log, and finds it later", async () => {
    const folder = folderWith();
    const { recall } = await connect(folder);
    expect(await recall({ query: "clock" })).toEqual({
      text: expect.stringContaining("No agent's log"),
      isError: true,
    });
    write(join(folder, ".claude/projects", folder.replace(/[^a-zA-Z0-9]/g, "-"), "s.jsonl"), jsonLines(claudeCodeLog));
    expect(await recall({ query: "flaky" })).toEqual({ text: expect.stringContaining(ASK), isError: false });
  });
});

describe("context-ledger mcp, among several conversations", () => {
  const deploy = (place: string) => `Deploy to ${place} only.`;
  const asking = (id: string) => claudeReply("m", { type: "tool_use", id, name: "recall", input: {} });

  function project() {
    const folder = folderWith();
    const claude = (name: string, records: unknown[]) =>
      write(join(folder, ".claude/projects", folder.replace(/[^a-zA-Z0-9]/g, "-"), name), jsonLines(records));
    claude("one.jsonl", [claudeUser(deploy("staging-eu")), asking("call-1")]);
    claude("two.jsonl", [claudeUser(deploy("production-us")), asking("call-2")]);
    claude("two/subagents/agent-a.jsonl", [asking("call-3")]);
    const codex = [{ type: "session_meta", payload: { cwd: folder } }, codexSays("user", deploy("canary-ap"))];
    write(join(folder, ".codex/sessions/rollout-2020-01-01T00-00-00-three.jsonl"), jsonLines(codex));
    return folder;
  }

  const inOne = { CLAUDE_CODE_SESSION_ID: "one" };
  it.each([
    ["the session that the environment names", inOne, "claude-code", undefined, ["staging-eu"]],
    [
      "the session with the call, after /clear",
      inOne,
      "claude-code",
      { "claudecode/toolUseId": "call-2" },
      ["production-us"],
    ],
    ["the session whose subagent calls", inOne, "claude-code", { "claudecode/toolUseId": "call-3" }, ["production-us"]],
    ["the thread that Codex names", inOne, "codex-mcp-client", { threadId: "three" }, ["canary-ap"]],
    ["none for a session with no log", { CLAUDE_CODE_SESSION_ID: "nine" }, "claude-code", undefined, null],
    ["none for a harness that inherited the variable", inOne, "gemini-cli-mcp-client", undefined, null],
    ["none where two sessions are named", { ...inOne, CODEX_THREAD_ID: "three" }, "test", undefined, null],
    ["none where nothing tells", {}, "test", undefined, null],
  ])("answers from %s", async (_name, env, client, meta, places) => {
    const { text, isError } = await (await connect(project(), [], env, client)).recall({ query: "deploy" }, meta);
    expect([text.match(/(?<=Deploy to )\S+/g), isError]).toEqual([places, places === null]);
  });

  it("keeps to the log that was handed over where it can't tell its own, and says so", async () => {
    const folder = project();
    write(join(folder, "old.jsonl"), jsonLines([claudeUser(deploy("mars"))]));
    const { text } = await (await connect(folder, ["--earlier", "old.jsonl"])).recall({ query: "deploy" });
    expect(text.match(/(?<=Deploy to )\S+/g)).toEqual(["mars"]);
    expect(text).toContain("only what came before the handoff");
  });
});
