import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { folderWith, write } from "../hosts/support.ts";
import { installedPackage } from "../support/packed.ts";
import { startMockProvider } from "../support/providers/server.ts";
import { longRequest } from "./support/bodies.ts";
import { startUpstream } from "./support/upstream.ts";

/** The packed command, in a project with these files and an empty home. */
async function inProject(files: Record<string, unknown>) {
  const { command } = await installedPackage();
  const cwd = folderWith(files);
  const run = (args: string[], env = {}) =>
    new Promise<{ code: unknown; stdout: string; stderr: string }>((resolve) =>
      execFile(
        command,
        args,
        { cwd, env: { PATH: process.env.PATH, HOME: join(cwd, "home"), ...env } },
        (error, stdout, stderr) => resolve({ code: error?.code ?? 0, stdout, stderr }),
      ),
    );
  return { cwd, run };
}

describe("run", () => {
  const AGENT = `const body = require("fs").readFileSync("request.json");
    fetch(process.env[process.argv[1]] + process.argv[2], { method: "POST", body }).then((answer) => {
      console.log(answer.headers.get("x-context-ledger-status"));
      process.exitCode = 7;
    });`;

  it("puts a gateway before one program, says what it saved, and keeps the exit code", async () => {
    const [provider, other] = await Promise.all([startMockProvider(), startUpstream()]);
    onTestFinished(async () => void (await Promise.all([provider.close(), other.close()])));
    const { cwd, run } = await inProject({
      "request.json": { ...longRequest(), model: "claude-opus-4-8" },
      "context-ledger.json": { upstream: other.url, models: { "claude-*": { trigger: 6000 } } },
    });
    const args = ["run", "--log-file", "log", "--", "node", "-e", AGENT, "ANTHROPIC_BASE_URL", "/v1/messages"];
    expect(await run(args, { ANTHROPIC_BASE_URL: provider.url })).toEqual({
      code: 7,
      stdout: "compacted\n",
      stderr: expect.stringMatching(
        /^context-ledger: 1 request, .*Spent \$0\.\d+ .*saved about \$0\.\d+ on \$0\.\d+\n$/,
      ),
    });
    expect([provider.requests.map(({ path }) => path), other.seen]).toEqual([["/v1/messages"], []]);
    expect(JSON.parse(readFileSync(join(cwd, "log"), "utf8")).status).toBe("compacted");
  });

  it("names a program that isn't there", async () => {
    const { run } = await inProject({});
    expect(await run(["run", "--", "no-such-agent"])).toMatchObject({
      code: 1,
      stderr: "context-ledger: Can't run no-such-agent: it is not on PATH\n",
    });
  });
});

describe("doctor", () => {
  it("finds nothing wrong with what init wrote and a live upstream", async () => {
    const upstream = await startUpstream();
    onTestFinished(upstream.close);
    const { run } = await inProject({ "context-ledger.json": { upstreams: { local: upstream.url } } });
    for (const host of ["claude-code", "codex", "opencode"]) await run(["init", host, "--global"]);
    const { code, stdout } = await run(["doctor"]);
    expect([code, stdout.match(/(?:claude-code|codex|opencode) can start|answers/g)]).toEqual([
      0,
      ["answers", "claude-code can start", "codex can start", "codex can start", "opencode can start"],
    ]);
    expect(upstream.seen).toMatchObject([{ method: "GET" }]);
  });

  it("tells a teammate who lacks the link in their home to run init", async () => {
    const { cwd, run } = await inProject({});
    for (const host of ["claude-code", "opencode"]) await run(["init", host], { HOME: join(cwd, "mine") });
    const fixesFor = async (home) =>
      (await run(["doctor"], { HOME: join(cwd, home) })).stdout.match(/(?<=Fix: Run ).*/g);
    expect(await fixesFor("mine")).toBeNull();
    expect(new Set(await fixesFor("theirs"))).toEqual(
      new Set(["context-ledger init claude-code", "context-ledger init opencode"]),
    );
  });

  it("says how to fix each fault", async () => {
    const gone = await startUpstream();
    await gone.close();
    const hook = { type: "command", command: "node /moved/context-ledger/dist/cli/main.js hook claude-code" };
    const { cwd, run } = await inProject({
      "context-ledger.json": { upstreams: { down: gone.url, long: `${gone.url}/v1/messages` } },
      ".claude/settings.json": { hooks: { SessionStart: [{ hooks: [hook] }] } },
      ".mcp.json": {
        mcpServers: { "context-ledger": { command: "npx", args: ["--no-install", "context-ledger", "mcp"] } },
      },
      ".codex/config.toml": "model = 'a'\nsecret = hush\n",
    });
    const { code, stdout } = await run(["doctor"], { ANTHROPIC_BASE_URL: gone.url });
    expect([code, stdout.match(/(?<=Fix: ).*/g)]).toEqual([
      1,
      [
        "Start the server, or correct the port",
        "Take /messages off its end",
        "Run context-ledger init claude-code",
        "Run npm install --save-dev context-ledger",
        "Correct the file, which codex can't read either",
        "Start context-ledger serve there, or unset ANTHROPIC_BASE_URL",
      ],
    ]);
    expect(stdout).not.toContain("hush");

    write(join(cwd, "context-ledger.json"), { models: { small: { trigger: 5000 } }, budget: 9000 });
    expect((await run(["doctor"])).stdout).toMatch(/FAULT +Settings: .*"trigger".*"small"/);
  });
});
