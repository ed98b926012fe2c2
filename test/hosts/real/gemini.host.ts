import { join } from "node:path";
import { expect, it } from "vitest";
import { promptOf } from "../../support/providers/server.ts";
import { NEEDLE, PROMPT, write } from "../support.ts";
import { AGENTS, sandboxForAll } from "./every-agent.ts";
import { runBehindGateway, writeStock } from "./gateway.ts";
import { conversationOf, startModel } from "./story.ts";

const { path, run: shell, args } = AGENTS.gemini;

it("gemini starts behind a gateway with run, and keeps the mark of a recall", async () => {
  const reads = Array.from({ length: 6 }, (_, at) => shell(`cat stock-${at}.txt`));
  const recall = { name: "ledger_recall", input: { query: "zeppelin" } };
  const { url, agent } = await startModel({
    steps: [...reads, recall, shell("pwd"), shell("ls")],
    isSummaryRequest: () => false,
  });
  const sandbox = sandboxForAll(url);
  writeStock(sandbox);
  const flags = ["--trigger", "35000", "--budget", "18000"];
  const { stdout, stderr } = await runBehindGateway(sandbox, flags, ["gemini", path()], ...args, "--prompt", PROMPT);

  expect([stdout, stderr]).toEqual([
    expect.stringContaining("Done."),
    expect.stringMatching(/1 cut, 1 recall.*Spent \$/),
  ]);
  expect(agent.slice(6).map((request) => conversationOf(request).includes(NEEDLE))).toEqual([false, true, true, true]);
  const [earlier, later] = [agent[7], agent[9]].map(({ body }) => promptOf(body));
  expect(later.slice(0, earlier.length)).toEqual(earlier);
});

it("a rule from a nested GEMINI.md outlasts a cut", async () => {
  const rule = "Never reorder the columns of a table.";
  const reads = Array.from({ length: 6 }, (_, at) => shell(`cat stock-${at}.txt`));
  const { url, agent } = await startModel({
    steps: [{ name: "read_file", input: { file_path: "db/tables.sql" } }, ...reads, shell("pwd"), shell("ls")],
    isSummaryRequest: () => false,
  });
  const sandbox = sandboxForAll(url);
  writeStock(sandbox);
  write(join(sandbox.project, "db/tables.sql"), "create table crates (id int);\n");
  write(join(sandbox.project, "db/GEMINI.md"), `# Tables\n\n${rule}\n`);
  const flags = ["--trigger", "35000", "--budget", "18000"];
  await runBehindGateway(sandbox, flags, ["gemini", path()], ...args, "--prompt", PROMPT);

  const last = conversationOf(agent.at(-1));
  expect(last).not.toContain("Newly Discovered Project Context");
  expect(last).toMatch(new RegExp(`project instructions \\[\\w+\\]: "Tables\\n ${rule}`));
});
