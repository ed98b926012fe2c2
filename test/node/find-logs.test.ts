import { mkdirSync, mkdtempSync, realpathSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterEach, beforeEach, expect, it } from "vitest";
import { findSessionLog, sessionsInEnvironment } from "../../src/node/find-logs.ts";
import { findNewestLog } from "../../src/node/index.ts";

let home: string;
let project: string;

beforeEach(() => {
  home = realpathSync(mkdtempSync(join(tmpdir(), "newest-")));
  project = join(home, "my_app");
  for (const folder of [".git", "src"]) mkdirSync(join(project, folder), { recursive: true });
});
afterEach(() => rmSync(home, { recursive: true }));

function log(relative: string, modified: number, payload = {}, fields = {}): string {
  const path = join(home, relative);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `${JSON.stringify({ type: "session_meta", payload, ...fields })}\n`);
  utimesSync(path, modified, modified);
  return path;
}

const claudeFolder = () => project.replace(/[^a-z0-9]/gi, "-");
const piFolder = () => `-${project.replaceAll("/", "-")}--`;
const find = (environment = {}, directory = project) =>
  findNewestLog({ directory, environment: { HOME: home, ...environment } });

it("takes the newest log of any host", async () => {
  expect(await find()).toBeUndefined();
  const claude = log(`.claude/projects/${claudeFolder()}/a.jsonl`, 10);
  expect(await find()).toEqual({ path: claude, host: "Claude Code" });
  const pi = log(`.pi/agent/sessions/${piFolder()}/a.jsonl`, 20);
  expect(await find()).toEqual({ path: pi, host: "pi" });
  const codex = log(".codex/sessions/2026/01/02/rollout-a.jsonl", 30, { cwd: project });
  expect(await find()).toEqual({ path: codex, host: "Codex" });
});

it("passes over other projects and subagents, from anywhere in the repository", async () => {
  const own = log(`.claude/projects/${claudeFolder()}/a.jsonl`, 10);
  log(`.claude/projects/${claudeFolder()}/agent-1.jsonl`, 20);
  log(".codex/sessions/other.jsonl", 30, { cwd: home });
  log(".codex/sessions/sub.jsonl", 40, { cwd: project, source: { subagent: "review" } });
  expect((await find({}, join(project, "src")))?.path).toBe(own);
});

it.each([
  ["CLAUDE_CONFIG_DIR", () => `projects/${claudeFolder()}`],
  ["CODEX_HOME", () => "sessions/2026"],
  ["PI_CODING_AGENT_DIR", () => `sessions/${piFolder()}`],
])("honours %s", async (variable, folder) => {
  const path = log(`elsewhere/${folder()}/a.jsonl`, 10, { cwd: project });
  expect((await find({ [variable]: join(home, "elsewhere") }))?.path).toBe(path);
});

const piName = (id: string) => `2026-03-04T05-06-07-089Z_${id}.jsonl`;

it("finds the session that pi names, by the whole of its id", async () => {
  const own = log(`.pi/agent/sessions/${piFolder()}/${piName("tax_v1.2")}`, 10);
  log(`.pi/agent/sessions/${piFolder()}/${piName("till_v1.2")}`, 20);
  const search = { environment: { HOME: home, PI_SESSION_ID: "tax_v1.2" } };
  expect(sessionsInEnvironment(search)).toEqual([{ host: "pi", sessionId: "tax_v1.2" }]);
  expect((await findSessionLog("tax_v1.2", search))?.path).toBe(own);
});

it("takes the file that pi names for that session alone, wherever it lies", async () => {
  const own = log(`elsewhere/${piName("tax")}`, 10);
  const [, other] = ["tax", "till"].map((id) => log(`.pi/agent/sessions/--other--/${piName(id)}`, 20));
  const search = { environment: { HOME: home, PI_SESSION_FILE: own } };
  expect((await findSessionLog("tax", search))?.path).toBe(own);
  expect((await findSessionLog("till", search))?.path).toBe(other);
});

it("tells the projects in pi's flat folder apart by their headers", async () => {
  const own = log(`flat/${piName("a")}`, 10, {}, { type: "session", cwd: project });
  log(`flat/${piName("b")}`, 20, {}, { type: "session", cwd: home });
  expect(await find({ PI_CODING_AGENT_SESSION_DIR: "~/flat" })).toEqual({ path: own, host: "pi" });
});
