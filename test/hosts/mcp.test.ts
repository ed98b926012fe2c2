import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { describe, expect, it, onTestFinished } from "vitest";
import { pointerTo } from "../../src/transcript/pointer.ts";
import { ASK, claudeCodeLog, claudeUser, jsonLines, OUTPUT } from "../support/logs.ts";
import { installedPackage } from "../support/packed.ts";
import { folderWith, write } from "./support.ts";

async function connect(cwd: string, ...args: string[]) {
  const { root } = await installedPackage();
  const client = new Client({ name: "test", version: "1" });
  const command = [join(root, "dist/cli/main.js"), "mcp", ...args];
  await client.connect(new StdioClientTransport({ command: process.execPath, args: command, cwd, env: { HOME: cwd } }));
  onTestFinished(() => client.close());
  async function recall(request: object) {
    const { content, isError } = await client.callTool({ name: "recall", arguments: request });
    return { text: content[0].text, isError };
  }
  return { client, recall };
}

describe("context-ledger mcp", () => {
  it("serves one read-only tool that recalls by pointer and by query, from a growing log", async () => {
    const folder = folderWith({ "log.jsonl": jsonLines(claudeCodeLog) });
    const { client, recall } = await connect(folder, "log.jsonl");
    const { tools } = await client.listTools();
    expect(tools).toMatchObject([
      { name: "recall", annotations: { readOnlyHint: true }, _meta: { "anthropic/alwaysLoad": true } },
    ]);
    expect(tools[0].inputSchema.properties).toMatchObject({
      pointer: { description: expect.any(String) },
      query: { type: "string" },
    });

    expect((await recall({ pointer: pointerTo(ASK) })).text).toContain(ASK);
    expect((await recall({ query: "clock_test.c" })).text).toContain(OUTPUT.trim());
    expect((await recall({})).text).toContain("Give either a pointer");
    appendFileSync(join(folder, "log.jsonl"), jsonLines([claudeUser("Use the zeppelin branch.")]));
    expect((await recall({ query: "zeppelin" })).text).toContain("Use the zeppelin branch.");
  });

  it("starts before the project has a log, and finds it later", async () => {
    const folder = folderWith();
    const { recall } = await connect(folder);
    expect(await recall({ query: "clock" })).toEqual({
      text: expect.stringContaining("No Claude Code"),
      isError: true,
    });
    write(join(folder, ".claude/projects", folder.replace(/[^a-zA-Z0-9]/g, "-"), "s.jsonl"), jsonLines(claudeCodeLog));
    expect(await recall({ query: "flaky" })).toEqual({ text: expect.stringContaining(ASK), isError: false });
  });
});
