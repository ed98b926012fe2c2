import { join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { installedPackage } from "../../support/packed.ts";
import { RENDERERS } from "../../support/providers/replies.ts";
import { startMockProvider } from "../../support/providers/server.ts";
import { PROMPT, write } from "../support.ts";
import { expectWholeStory, runBehindGateway, writeStock } from "./gateway.ts";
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

const WINDOW = 200_000;
/** Codex gives this model no tool but the one that runs scripts. */
const SCRIPTING_MODEL = "gpt-6.3-astra";

const run = (cmd: string) => ({ name: "exec_command", input: { cmd } });
const overflow = { ...run("true"), inputTokens: WINDOW };
const isSummaryRequest: Script["isSummaryRequest"] = ({ body }) =>
  /CHECKPOINT COMPACTION/.test(JSON.stringify(body.input.at(-1)));

// Codex wants a call to an MCP tool to name the server's namespace, and a script to be free text.
const render = RENDERERS["openai-responses"];
vi.spyOn(RENDERERS, "openai-responses").mockImplementation((reply, context) => {
  const rendered = render(reply, context);
  for (const item of rendered.body.output) {
    if (item.name === "recall") item.namespace = "mcp__context_ledger";
    if (item.name === "exec")
      Object.assign(item, { type: "custom_tool_call", input: JSON.parse(item.arguments), arguments: undefined });
  }
  return rendered;
});

function configure({ home, project }: Sandbox, url: string, model = "mock") {
  write(
    join(home, ".codex", "config.toml"),
    `model = "${model}"
model_provider = "mock"
model_context_window = ${WINDOW}
check_for_update_on_startup = false
web_search = "disabled"
tool_output_token_limit = 10000
analytics.enabled = false
feedback.enabled = false
otel.metrics_exporter = "none"
features = { plugins = false, remote_plugin = false, apps = false }

[projects."${project}"]
trust_level = "trusted"

[model_providers.mock]
name = "mock"
base_url = "${url}/v1"
env_key = "MOCK_KEY"
`,
  );
}

/** Codex's own sandbox can't start everywhere, and the flag stands in for the user's review under /hooks. */
function exec(sandbox: Sandbox, prompt: string) {
  const flags = ["--sandbox", "danger-full-access", "--dangerously-bypass-hook-trust"];
  return sandbox.run(executableOf("codex"), "exec", ...flags, prompt);
}

/** Two compactions, and then a recall of something from before the first. */
async function drive(setUp: (sandbox: Sandbox) => Promise<unknown>, prompt = PROMPT) {
  const recall = { name: "recall", input: { query: "zeppelin" } };
  const model = await startModel({
    steps: [run("cat crates-1.txt"), overflow, run("cat crates-2.txt"), overflow, recall],
    isSummaryRequest,
  });
  const sandbox = createSandbox({ MOCK_KEY: "dummy" });
  writeCrates(sandbox);
  configure(sandbox, model.url);
  await setUp(sandbox);
  await exec(sandbox, prompt);
  expect(model.agent).toHaveLength(6);
  expect(model.summariser).toHaveLength(2);
  return model;
}

describe("codex", () => {
  it("gets the packet after each compaction, and recalls, as a dependency of the project", async () => {
    const { agent } = await drive(async ({ init, addDependency }) => {
      await addDependency();
      await init("codex");
    });
    expectOnePacket(agent[2], "crates-1.txt");
    expectOnePacket(agent[4], "crates-1.txt", "crates-2.txt", ".jsonl");
    expect(packetsIn(agent[4])[0]).not.toContain("permissions instructions");
    expectRecalled(agent[4], agent[5]);
  });

  it("gets a packet past its usual limit whole, when set up for the user", async () => {
    const rules = Array.from({ length: 300 }, (_, at) => `Always keep ledger ${at} sorted by column ${at * 7}.`);
    const { agent } = await drive(
      ({ init }) => init("codex", "--global", "--budget", "9000"),
      [PROMPT, ...rules].join("\n"),
    );
    const packet = expectOnePacket(agent[4]);
    expect(packet.length).toBeGreaterThan(12_000);
    expect(conversationOf(agent[4])).not.toContain("tokens truncated");
  });

  it("carries on from its own summary when the hook fails", async () => {
    const { agent } = await drive(({ init }) => init("codex", "--budget", "1"));
    expect(packetsIn(agent[4])).toEqual([]);
    expect(conversationOf(agent[4])).toContain(LOSSY_SUMMARY);
  });

  it("keeps its instructions, its notes and its recalls behind the gateway", async () => {
    const sandbox = createSandbox({ MOCK_KEY: "dummy" });
    await expectWholeStory(sandbox, {
      instructionFile: "AGENTS.md",
      skillFolder: ".agents/skills",
      shell: run,
      run(url) {
        configure(sandbox, url);
        return exec(sandbox, PROMPT);
      },
    });
  });

  it("starts behind a gateway with run, and compacts by itself before the limit on bodies", async () => {
    const model = await startModel({
      steps: Array.from({ length: 20 }, (_, at) => run(`cat stock-${at}.txt`)),
      isSummaryRequest,
    });
    const sandbox = createSandbox({ MOCK_KEY: "dummy" });
    writeStock(sandbox);
    configure(sandbox, model.url);
    const flags = ["--max-body-bytes", "400000", "--trigger", "40000"];
    const args = ["exec", "--sandbox", "danger-full-access", PROMPT];
    const { stdout, stderr } = await runBehindGateway(sandbox, flags, ["codex", executableOf("codex")], ...args);
    expect(stdout).toContain("Done.");
    expect(model.summariser).toHaveLength(1);
    expect(stderr).toMatch(/context-ledger: 22 requests/);
  });

  it("has what its scripts did stated, from its log and from its requests", async () => {
    const command = (cmd: string) => `text(await tools.exec_command(${JSON.stringify({ cmd })}));`;
    const patch =
      "*** Begin Patch\n*** Update File: till.js\n@@\n-exports.total = 1;\n+exports.total = 2;\n*** End Patch";
    const scripts = [
      `let r = await tools.exec_command({ cmd: "sleep 2", yield_time_ms: 250 }); text(r);
       while (r.session_id) text(r = await tools.write_stdin({ session_id: r.session_id }));`,
      `${command("node --test")} text(await tools.apply_patch(${JSON.stringify(patch)}));`,
      ...Array.from({ length: 6 }, (_, at) => command(`cat stock-${at}.txt`)),
    ].map((input, at) => ({ calls: [{ id: `call_${at}`, name: "exec", input }] }));
    const provider = await startMockProvider({ reply: () => scripts.shift() ?? { text: "Done." } });
    onTestFinished(provider.close);
    const sandbox = createSandbox({ MOCK_KEY: "dummy" });
    writeStock(sandbox);
    write(join(sandbox.project, "till.js"), "exports.total = 1;\n");
    write(
      join(sandbox.project, "till.test.js"),
      'require("node:test")("adds up", () => require("node:assert").equal(require("./till.js").total, 2));',
    );
    configure(sandbox, provider.url, SCRIPTING_MODEL);
    const flags = ["--trigger", "30000", "--budget", "20000", "--no-note"];
    const args = ["exec", "--sandbox", "danger-full-access", PROMPT];
    await runBehindGateway(sandbox, flags, ["codex", executableOf("codex")], ...args);

    expect(provider.requests.flatMap(({ problems }) => problems)).toEqual([]);
    const { stdout: fromLog } = await sandbox.run((await installedPackage()).command, "packet");
    for (const packet of [fromLog, expectOnePacket(provider.requests[provider.requests.length - 1])]) {
      expect(packet).toMatch(/`node --test` \[\w+\] failed.*stale: 1 edit since/);
      expect(packet).toContain("adds up");
      expect(packet).toContain("till.js (edited)");
      expect(packet).toMatch(/`sleep 2` \[\w+\] → no result/);
      expect(packet).not.toContain("no end seen");
    }
  });
});
