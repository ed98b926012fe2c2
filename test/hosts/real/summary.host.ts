import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { type Received, startMockProvider } from "../../support/providers/server.ts";
import { RULE, write } from "../support.ts";
import { AGENTS, sandboxForAll } from "./every-agent.ts";
import { executableOf } from "./install.ts";
import { packetsIn } from "./story.ts";

const KNOWN = "Always write the dates as ISO 8601.";
/** One false claim, one of the user's two rules, and not the other. */
const SUMMARY = `<summary>\nThe report is being fixed. All tests pass. The user said: ${KNOWN}\n</summary>`;
const HOSTS = [
  { host: "claude-code", flags: ["--"], inputTokens: 990_000 },
  { host: "codex", flags: ["--dangerously-bypass-hook-trust"], inputTokens: 200_000 },
] as const;

it.each(HOSTS)(
  "$host gets corrections to its own summary, and what that lacks",
  async ({ host, flags, inputTokens }) => {
    const steps = [{ line: "node --test" }, { line: "true", inputTokens }];
    const agent: Received[] = [];
    const provider = await startMockProvider({
      reply(request) {
        const newest = JSON.stringify((request.body.messages ?? request.body.input).slice(-2));
        if (/detailed summary|CHECKPOINT COMPACTION/i.test(newest)) return { text: SUMMARY };
        if (!request.body.tools?.length) return { text: "A title" };
        const step = steps[agent.push(request) - 1];
        return step
          ? { ...step, calls: [{ id: `call_${agent.length}`, ...AGENTS[host].run(step.line) }] }
          : { text: "Done." };
      },
    });
    onTestFinished(() => provider.close());
    const sandbox = sandboxForAll(provider.url);
    write(
      join(sandbox.project, "a.test.js"),
      'require("node:test")("adds the crates", () => require("assert").ok(0));',
    );
    await sandbox.init(host, "--global");
    const prompt = `Fix the totals of the shipment report, which are too low.\n\n${"The figures go to the port. ".repeat(20)}\n\n${KNOWN}\n\n${RULE}`;
    await sandbox.run(executableOf(host), ...AGENTS[host].args, ...flags, prompt);

    const [packet] = packetsIn(agent[2]);
    expect(packet).toMatch(/The summary says "tests pass", but the last run of `node --test`.* failed/);
    expect(packet).toContain(RULE);
    expect(packet).not.toContain(KNOWN);
  },
);
