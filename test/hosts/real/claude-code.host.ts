import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { PROMPT, write } from "../support.ts";
import { expectWholeStory, runBehindGateway } from "./gateway.ts";
import { executableOf } from "./install.ts";
import { createSandbox, type Sandbox } from "./sandbox.ts";
import {
  conversationOf,
  expectOnePacket,
  expectRecalled,
  LOSSY_SUMMARY,
  packetsIn,
  type Script,
  startModel,
  writeCrates,
} from "./story.ts";

const RECALL_TOOL = "mcp__context-ledger__recall";
const SWITCHES = {
  ANTHROPIC_API_KEY: "dummy",
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: "1",
  DISABLE_AUTOUPDATER: "1",
  DISABLE_ERROR_REPORTING: "1",
  DISABLE_TELEMETRY: "1",
};

const run = (command: string) => ({ name: "Bash", input: { command } });
const overflow = { ...run("true"), inputTokens: 990_000 };
const isSummaryRequest: Script["isSummaryRequest"] = ({ body }) =>
  /detailed summary/i.test(JSON.stringify(body.messages.slice(-2)));

/** Two compactions, and then a recall of something from before the first. */
async function drive(setUp: (sandbox: Sandbox) => Promise<unknown>, prompt = PROMPT) {
  const recall = { name: RECALL_TOOL, input: { query: "zeppelin" } };
  const model = await startModel({
    steps: [run("cat crates-1.txt"), overflow, run("cat crates-2.txt"), run("pwd"), run("ls"), overflow, recall],
    isSummaryRequest,
  });
  const sandbox = createSandbox({ ...SWITCHES, ANTHROPIC_BASE_URL: model.url });
  writeCrates(sandbox);
  // What answering the trust dialog records.
  write(join(sandbox.home, ".claude.json"), { projects: { [sandbox.project]: { hasTrustDialogAccepted: true } } });
  await setUp(sandbox);
  const { stdout } = await sandbox.run(
    executableOf("claude-code"),
    "-p",
    prompt,
    "--output-format",
    "stream-json",
    "--verbose",
  );
  expect(model.agent).toHaveLength(8);
  return { ...model, stdout };
}

describe("claude-code", () => {
  it("gets the packet after each compaction, and recalls, as a dependency of the project", async () => {
    const { agent, summariser } = await drive(async ({ init, addDependency }) => {
      await addDependency();
      await init("claude-code");
    });
    expect(summariser).toHaveLength(2);
    expectOnePacket(agent[2], "crates-1.txt");
    expectOnePacket(agent[6], "crates-1.txt", "crates-2.txt", RECALL_TOOL, ".jsonl");
    expect(conversationOf(agent[6])).toContain(LOSSY_SUMMARY);
    expectRecalled(agent[6], agent[7]);
  });

  it("gets a whole packet where the budget would pass its limit, when set up for the user", async () => {
    const rules = Array.from({ length: 300 }, (_, at) => `Always keep ledger ${at} sorted by column ${at * 7}.`);
    const { agent } = await drive(
      ({ init }) => init("claude-code", "--global", "--budget", "9000"),
      [PROMPT, ...rules].join("\n"),
    );
    const [packet] = packetsIn(agent[6]);
    expect(packet?.length).toBeGreaterThan(8000);
    expectRecalled(agent[6], agent[7]);
  });

  it("calls no model to compact with the plugin", async () => {
    const { agent, summariser } = await drive(({ init }) => init("claude-code", "--plugin"));
    expect(summariser).toEqual([]);
    expectOnePacket(agent[6], "crates-1.txt", "crates-2.txt");
    expectRecalled(agent[6], agent[7]);
  });

  it.each([["hook"], ["plugin", "--plugin"]])(
    "compacts by itself, with a warning, when the %s fails",
    async (_name, ...flags) => {
      const { agent, stdout } = await drive(({ init }) => init("claude-code", "--budget", "1", ...flags));
      expect(packetsIn(agent[6])).toEqual([]);
      expect(conversationOf(agent[6])).toContain(LOSSY_SUMMARY);
      expect(stdout).toContain("No packet fits a budget of 1 tokens");
    },
  );

  it("keeps its instructions, its notes and its recalls behind the gateway", async () => {
    const sandbox = createSandbox(SWITCHES);
    await expectWholeStory(sandbox, {
      instructionFile: "CLAUDE.md",
      skillFolder: ".claude/skills",
      shell: run,
      run(url) {
        Object.assign(sandbox.env, { ANTHROPIC_BASE_URL: url });
        return sandbox.run(executableOf("claude-code"), "-p", PROMPT);
      },
    });
  });

  it("starts behind a gateway with run, though its settings name the provider", async () => {
    const model = await startModel({ steps: [run("pwd")], isSummaryRequest });
    const sandbox = createSandbox(SWITCHES);
    write(join(sandbox.home, ".claude", "settings.json"), { env: { ANTHROPIC_BASE_URL: model.url } });
    const { stdout, stderr } = await runBehindGateway(
      sandbox,
      [],
      ["claude", executableOf("claude-code")],
      "-p",
      PROMPT,
    );
    expect([stdout, stderr]).toEqual(["Done.\n", expect.stringMatching(/2 requests, 0 cuts/)]);
  });
});
