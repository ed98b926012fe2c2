import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { PROMPT, write } from "../support.ts";
import { expectWholeStory, runBehindGateway } from "./gateway.ts";
import { executableOf, folderOf } from "./install.ts";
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

const SWITCHES = Object.fromEntries(
  ["AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"].map((name) => [`OPENCODE_DISABLE_${name}`, "1"]),
);
const WINDOW = 100_000;
const OLD_OUTPUT = "crate 21 holds";

const isSummaryRequest: Script["isSummaryRequest"] = ({ text }) =>
  /You MUST summarize|Update the existing checkpoint|anchored summary|prior-summary|single word OK/i.test(text);

/** Without this, OpenCode 1 waits on a download. */
function provideVersion1Library({ home, project }: Sandbox) {
  for (const folder of [join(home, ".config", "opencode"), join(project, ".opencode")]) {
    mkdirSync(folder, { recursive: true });
    for (const name of ["node_modules", "package.json", "package-lock.json"]) {
      symlinkSync(join(folderOf("opencode-1-plugin"), name), join(folder, name));
    }
  }
}

function configure(
  { project }: Sandbox,
  url: string,
  context: number,
  { output = 4000, keepsTail = false, npm = "@ai-sdk/openai-compatible" } = {},
) {
  const models = { model: { limit: { context, output } } };
  write(join(project, "opencode.json"), {
    share: "disabled",
    model: "mock/model",
    compaction: keepsTail ? undefined : { tail_turns: 0, preserve_recent_tokens: 0 },
    provider: {
      mock: { npm, options: { baseURL: `${url}/v1`, apiKey: "dummy" }, models },
    },
  });
}

describe.each([
  { host: "opencode-1", shell: "bash", flags: [] },
  { host: "opencode-2", shell: "shell", flags: ["--standalone"] },
] as const)("$host", ({ host, shell, flags }) => {
  /** Two compactions, and then a recall of something from before the first. */
  async function drive(setUp: (sandbox: Sandbox) => Promise<unknown>) {
    const read = (file: string) => ({ name: shell, input: { command: `cat ${file}`, description: "Read" } });
    const overflow = { name: shell, input: { command: "true", description: "Wait" }, inputTokens: WINDOW };
    const model = await startModel({
      steps: [
        read("crates-1.txt"),
        overflow,
        read("crates-2.txt"),
        overflow,
        { name: "recall", input: { pointer: null, query: "zeppelin", page: 0 } },
      ],
      isSummaryRequest,
    });
    const sandbox = createSandbox(SWITCHES);
    writeCrates(sandbox);
    configure(sandbox, model.url, WINDOW);
    await setUp(sandbox);
    if (host === "opencode-1") provideVersion1Library(sandbox);
    const { stderr } = await sandbox.run(executableOf(host), "run", ...flags, "--print-logs", PROMPT);
    expect(model.agent).toHaveLength(6);
    return { ...model, warnings: stderr.match(/context-ledger: .*/g) ?? [] };
  }

  function plainSandbox() {
    const sandbox = createSandbox(SWITCHES);
    if (host === "opencode-1") provideVersion1Library(sandbox);
    return sandbox;
  }

  it("keeps its instructions, its notes and its recalls behind the gateway", async () => {
    const sandbox = plainSandbox();
    await expectWholeStory(sandbox, {
      instructionFile: "AGENTS.md",
      skillFolder: ".opencode/skills",
      shell: (command) => ({ name: shell, input: { command, description: "Read" } }),
      run(url) {
        configure(sandbox, url, 400_000);
        return sandbox.run(executableOf(host), "run", ...flags, PROMPT);
      },
    });
  });

  it("starts behind a gateway with run", async () => {
    const model = await startModel({ steps: [], isSummaryRequest: () => false });
    const sandbox = plainSandbox();
    configure(sandbox, model.url, WINDOW);
    const { stdout, stderr } = await runBehindGateway(
      sandbox,
      [],
      ["opencode", executableOf(host)],
      "run",
      ...flags,
      PROMPT,
    );
    expect([stdout, stderr]).toEqual([
      expect.stringContaining("Done."),
      expect.stringMatching(/context-ledger: \d requests?, 0 cuts/),
    ]);
  });

  it("adds the packet to the summariser's input", async () => {
    const { agent, summariser, warnings } = await drive(({ init }) => init("opencode"));
    expect(summariser).toHaveLength(2);
    expectOnePacket(summariser[0], "crates-1.txt");
    expect(conversationOf(summariser[0])).toContain(OLD_OUTPUT);
    expectOnePacket(summariser[1], "crates-1.txt", "crates-2.txt");
    expectRecalled(agent[4], agent[5]);
    expect(warnings).toEqual([]);
  });

  it("adds the packet though the summariser has no room for the newest turn", async () => {
    const steps: Script["steps"] = [{ name: shell, input: { command: "cat crates-1.txt", description: "Read" } }];
    const model = await startModel({ steps, isSummaryRequest });
    const sandbox = createSandbox(SWITCHES);
    writeCrates(sandbox);
    configure(sandbox, model.url, 128_000, { output: 16_000, keepsTail: true });
    await sandbox.init("opencode");
    if (host === "opencode-1") provideVersion1Library(sandbox);
    await sandbox.run(executableOf(host), "run", ...flags, PROMPT);
    steps[model.agent.length] = { name: shell, input: { command: "true", description: "Wait" }, inputTokens: 113_000 };
    await sandbox.run(executableOf(host), "run", ...flags, "--continue", "Now check the totals.");
    expect(model.summariser).toHaveLength(1);
    expectOnePacket(model.summariser[0], "crates-1.txt");
    expect(conversationOf(model.summariser[0])).toContain(OLD_OUTPUT);
  });

  it("compacts a history with signed thinking after a request for a note", async () => {
    const steps = [108_000, 108_100, 113_000].map((inputTokens) => ({
      name: shell,
      input: { command: `echo ${inputTokens}`, description: "Wait" },
      inputTokens,
      thinking: "Hm.",
    }));
    const model = await startModel({ steps, isSummaryRequest });
    const sandbox = createSandbox(SWITCHES);
    configure(sandbox, model.url, 128_000, { output: 16_000, npm: "@ai-sdk/anthropic" });
    await sandbox.init("opencode");
    if (host === "opencode-1") provideVersion1Library(sandbox);
    await sandbox.run(executableOf(host), "run", ...flags, PROMPT);
    expect(conversationOf(model.agent[2])).toContain("<ledger-note>");
    expectOnePacket(model.summariser[0]);
  });

  it("asks for a note before it compacts a small window", async () => {
    const sizes = Array.from({ length: 12 }, (_, at) => 40_000 + at * 2000);
    const steps = sizes.map((inputTokens) => ({
      name: shell,
      input: { command: `echo ${inputTokens}`, description: "Wait" },
      inputTokens,
    }));
    const model = await startModel({ steps, isSummaryRequest });
    const sandbox = createSandbox(SWITCHES);
    configure(sandbox, model.url, 64_000);
    await sandbox.init("opencode");
    if (host === "opencode-1") provideVersion1Library(sandbox);
    await sandbox.run(executableOf(host), "run", ...flags, PROMPT);
    const compacted = model.agent.findIndex(({ text }) => text.includes("Some work was done"));
    expect(conversationOf(model.agent[compacted - 1])).toContain("<ledger-note>");
  });

  it("gives the summariser the packet instead of the history, when set up for the user", async () => {
    const { agent, summariser } = await drive(({ init }) => init("opencode", "--mode", "replace", "--global"));
    expect(summariser).toHaveLength(2);
    expectOnePacket(summariser[1], "crates-1.txt", "crates-2.txt");
    for (const request of summariser) {
      expect(conversationOf(request)).not.toContain(OLD_OUTPUT);
    }
    expect(conversationOf(agent[4])).toContain(LOSSY_SUMMARY);
  });

  it("makes the packet the summary, as a dependency of the project", async () => {
    const { agent, summariser } = await drive(async ({ init, addDependency }) => {
      await addDependency();
      await init("opencode", "--mode", "summary", "--budget", "900", "--policy", "recency");
    });
    expectOnePacket(agent[4], "crates-1.txt", "crates-2.txt", "The recall tool");
    expect(conversationOf(agent[4])).not.toContain(LOSSY_SUMMARY);
    expectRecalled(agent[4], agent[5]);
    expect(summariser).toHaveLength(host === "opencode-1" ? 2 : 0);
    for (const request of summariser) expect(conversationOf(request)).not.toContain("crate");
  });

  it("lets OpenCode compact, with a warning, when no packet can be built", async () => {
    const { agent, summariser, warnings } = await drive(({ init }) =>
      init("opencode", "--mode", "summary", "--budget", "1"),
    );
    expect(packetsIn(summariser[0])).toEqual([]);
    expect(conversationOf(summariser[0])).toContain(OLD_OUTPUT);
    expect(conversationOf(agent[4])).toContain(LOSSY_SUMMARY);
    // OpenCode 1 logs it at each compaction. OpenCode 2 puts it in the session, once.
    const shown = host === "opencode-1" ? warnings : conversationOf(agent[3]).match(/context-ledger: .*/g);
    expect(shown).toEqual(
      Array(host === "opencode-1" ? 2 : 1).fill(expect.stringContaining("own compaction goes ahead")),
    );
  });
});
