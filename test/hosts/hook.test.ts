import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { ASK, claudeCodeLog, claudeReply, claudeUser, codexLog, codexSays, jsonLines, text } from "../support/logs.ts";
import { installedPackage } from "../support/packed.ts";
import { filesIn, folderWith } from "./support.ts";

const afterCompaction = { hook_event_name: "SessionStart", source: "compact", transcript_path: "log.jsonl" };
const rules = Array.from({ length: 400 }, (_, at) => `Always keep the café's ledger ${at} sorted by 列 ${at * 7}.`);

async function hook(files: Record<string, unknown>, event: unknown, ...args: string[]) {
  return hookIn(folderWith(files), event, ...args);
}

async function hookIn(cwd: string, event: unknown, ...args: string[]) {
  const command = [join((await installedPackage()).root, "dist/cli/main.js"), "hook", ...args];
  const input = typeof event === "string" ? event : JSON.stringify(event);
  const { status, stdout, stderr } = spawnSync(process.execPath, command, {
    cwd,
    input,
    env: { HOME: cwd },
    encoding: "utf8",
  });
  expect(status).toBe(0);
  const answer = stdout === "" ? undefined : JSON.parse(stdout);
  return { answer, packet: answer?.hookSpecificOutput?.additionalContext, stderr, cwd };
}

describe.each([
  { host: "claude-code", log: claudeCodeLog, says: claudeUser, size: (packet) => packet.length },
  { host: "codex", log: codexLog, says: (words) => codexSays("user", words), size: Buffer.byteLength },
])("context-ledger hook $host", ({ host, log, says, size }) => {
  const files = { "log.jsonl": jsonLines(log) };

  it("answers with a packet that names the log, and a tool only when told of one", async () => {
    const { answer, packet, stderr } = await hook(files, afterCompaction, host);
    expect(answer.hookSpecificOutput.hookEventName).toBe("SessionStart");
    expect(packet).toContain(ASK);
    expect(packet).toContain("Full log: log.jsonl");
    expect(packet).not.toContain("tool gives");
    expect(stderr).toBe("");
    expect((await hook(files, afterCompaction, host, "--recall-tool", "look")).packet).toContain("The look tool");
  });

  it("lowers the budget until the whole packet is within the host's limit", async () => {
    const long = { "log.jsonl": jsonLines([...log, ...rules.map((rule) => says(rule))]) };
    const { packet } = await hook(long, afterCompaction, host, "--budget", "9000");
    expect(size(packet)).toBeLessThanOrEqual(10_000);
    expect(size(packet)).toBeGreaterThan(8500);
    expect(packet).toMatch(/Full log: log.jsonl\n<\/context-ledger>$/);
    expect(
      size((await hook(long, afterCompaction, host, "--budget", "9000", "--no-size-limit")).packet),
    ).toBeGreaterThan(15_000);
  });

  it("says nothing at other events", async () => {
    expect((await hook(files, { ...afterCompaction, source: "startup" }, host)).answer).toBeUndefined();
    expect((await hook(files, { hook_event_name: "PreCompact" }, host)).answer).toBeUndefined();
  });

  it.each([
    ["not a hook event", {}, "{oops secret"],
    ["no transcript_path", {}, { ...afterCompaction, transcript_path: null }],
    ["No such file", {}, afterCompaction],
    ["context-ledger.json", { ...files, "context-ledger.json": "{" }, afterCompaction],
  ])("fails open with one warning: %s", async (cause, given, event) => {
    const { answer, stderr } = await hook(given, event, host);
    expect(answer).toEqual({ systemMessage: expect.stringContaining(cause) });
    expect(stderr).toBe(`${answer.systemMessage}\n`);
    expect(stderr).not.toContain("secret");
  });
});

describe("context-ledger hook", () => {
  const summary = claudeUser("Summary: we must always polish the gaskets.", { isCompactSummary: true });

  it("leaves out the summary that stands beside the packet, but not an earlier one", async () => {
    const packetOf = async (log) =>
      (await hook({ "log.jsonl": jsonLines(log) }, afterCompaction, "claude-code")).packet;
    expect(await packetOf([...claudeCodeLog, summary])).not.toContain("gaskets");
    expect(await packetOf([summary, claudeUser(ASK), claudeReply("m", text("Done."))])).toContain("gaskets");
  });

  it("corrects a summary that the summariser has reported and the log doesn't hold yet, once", async () => {
    const cwd = folderWith({ "log.jsonl": jsonLines(claudeCodeLog) });
    const stop = { hook_event_name: "SubagentStop", transcript_path: "log.jsonl" };
    const answer = "<analysis>It is pushed.</analysis><summary>All tests pass.</summary>";
    expect((await hookIn(cwd, { ...stop, last_assistant_message: answer }, "claude-code")).answer).toBeUndefined();
    await hookIn(
      cwd,
      { ...stop, agent_type: "Explore", last_assistant_message: "<summary>No.</summary>" },
      "claude-code",
    );
    const { packet } = await hookIn(cwd, afterCompaction, "claude-code");
    expect(packet.match(/The summary says.*/g)).toEqual([expect.stringMatching(/tests pass.*make test.*failed/)]);
    expect(Object.keys(filesIn(cwd))).toEqual(["log.jsonl"]);
  });

  it("takes pins and the fog ledger from context-ledger.json", async () => {
    const config = { pins: ["Ship on Friday."], fogLedgerPath: "fog.jsonl" };
    const files = { "log.jsonl": jsonLines([...claudeCodeLog, summary]), "context-ledger.json": config };
    const { packet, cwd } = await hook(files, afterCompaction, "claude-code");
    expect(packet).toContain("Ship on Friday.");
    expect(filesIn(cwd)["fog.jsonl"].trim().split("\n")).toHaveLength(1);
  });

  it("answers the plugin only from a log that holds the newest message", async () => {
    const files = { ".claude/projects/p/s.jsonl": jsonLines([claudeUser(ASK, { uuid: "uuid-1" })]) };
    const event = { hook_event_name: "session.compact", session_id: "s", newest_message: "uuid-1" };
    expect((await hook(files, event, "claude-code")).answer).toEqual({ packet: expect.stringContaining(ASK) });
    const { answer } = await hook(files, { ...event, newest_message: "uuid-2" }, "claude-code");
    expect(answer).toEqual({ systemMessage: expect.stringContaining("newest message") });
  });
});
