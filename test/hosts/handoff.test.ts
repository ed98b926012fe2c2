import { execFileSync, spawnSync } from "node:child_process";
import { appendFileSync, chmodSync, rmSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it } from "vitest";
import { CARRY_ON, readChain } from "../../src/hosts/logs/chain.ts";
import { countTokens } from "../../src/index.ts";
import { pointerTo } from "../../src/transcript/pointer.ts";
import { claudeReply, claudeUser, codexSays, jsonLines, piSays, text } from "../support/logs.ts";
import { installedPackage } from "../support/packed.ts";
import { crates, filesIn, folderWith, NEEDLE, PROMPT, RULE, write } from "./support.ts";

const [BEFORE, ENDED] = ["2020-01-01T10:00:00Z", "2020-01-01T12:00:00Z"];

/** A repository, and the log of an agent that edited `a.js` in it, ran its tests, and committed nothing. */
async function project() {
  const home = folderWith({ "app/a.js": "1", "app/b.js": "1", "app/old.js": "1" });
  const cwd = join(home, "app");
  const env = { HOME: home, PATH: `${join(home, "bin")}:${process.env.PATH}` };
  const who = "git config user.name test && git config user.email test@example.invalid";
  const sh = (line: string, extra = {}) => execFileSync("sh", ["-c", line], { cwd, env: { ...env, ...extra } });
  sh(`git init -qb main && ${who} && git add . && git commit -qm Start && echo 2 > a.js`, {
    GIT_COMMITTER_DATE: BEFORE,
  });
  for (const name of ["a.js", "b.js", "old.js", "."]) utimesSync(join(cwd, name), new Date(BEFORE), new Date(BEFORE));

  const step = (id: string, name: string, input: object, content: string) => [
    claudeReply(id, { type: "tool_use", id, name, input }),
    claudeUser([{ type: "tool_result", tool_use_id: id, content }], { timestamp: ENDED }),
  ];
  const log = join(home, ".claude/projects", cwd.replace(/[^a-zA-Z0-9]/g, "-"), "first.jsonl");
  const records = [
    claudeUser(PROMPT, { cwd, gitBranch: "main" }),
    ...step("c1", "Bash", { command: "cat crates.txt" }, crates(1)),
    ...step("c2", "Edit", { file_path: join(cwd, "a.js"), old_string: "1", new_string: "2" }, "Updated"),
    ...step("c3", "Bash", { command: "npm test" }, "Tests  3 passed (3)"),
  ];
  write(log, jsonLines(records));
  const { command } = await installedPackage();
  const run = (args: string[], options = {}) => spawnSync(command, args, { cwd, env, encoding: "utf8", ...options });
  return { home, cwd, log, sh, run, print: (path = log) => run(["handoff", path, "--print"]).stdout };
}

describe("handoff --print", () => {
  it("gives the state from git, and says that nothing has changed", async () => {
    const { cwd, log, print } = await project();
    const packet = print();
    expect(packet).toContain(RULE);
    expect(packet).toContain(`In ${cwd}, on branch main. Last commit`);
    expect(packet).toContain('"Start". git status lists 1 uncommitted path: a.js.');
    expect(packet).toContain("ended at 2020-01-01 12:00 UTC");
    expect(packet).toContain("No commit or change");
    expect(packet).toContain(`Full log: ${log}\n`);
  });

  it("marks a file that was changed between the agent's last step and the user's leaving", async () => {
    const { cwd, log, print } = await project();
    utimesSync(join(cwd, "a.js"), new Date("2020-01-01T13:00:00Z"), new Date("2020-01-01T13:00:00Z"));
    const exit = claudeUser("<command-name>/exit</command-name>", { timestamp: "2020-01-01T14:00:00Z" });
    appendFileSync(log, `\n${jsonLines([exit])}`);
    expect(print()).toContain("Files changed since the log ended: a.js.");
  });

  it("marks what came after the log, and nothing of the state that the log implies", async () => {
    const { sh, print } = await project();
    sh("git switch -qc later && git commit -qam 'Keep the edit' && echo 3 > b.js && echo > 'né w.js' && rm old.js");
    const packet = print();
    expect(packet).toMatch(/on branch later\. Last commit \w{7} "Keep the edit"\. git status lists 3 uncommitted/);
    expect(packet).toContain("The log ended on another branch, main.");
    expect(packet).toMatch(/1 commit since the log ended: \w{7} "Keep the edit"\./);
    expect(packet).toContain("Files changed since the log ended: b.js, old.js, né w.js.");
    expect(packet).toContain("Every check below ran before");
    expect(packet).not.toContain("Uncommitted, as far as seen");
  });

  it.each([
    ["git checkout -q a.js", /git status shows a clean tree[\s\S]*Files changed since the log ended: a\.js\./],
    ["git checkout -q --detach && git stash -q", /HEAD detached.*Stashed: 1 set/],
    ["git branch base && git branch -qu base", /"Start", which base has too\. git status/],
    ["git branch base && git branch -qu base && git commit -qam More", /Ahead of base by 1 commit\./],
    [
      "git switch -qc x && git commit -qam X && git switch -q main && echo 9 > a.js && git commit -qam Y && ! git merge x",
      /A merge is in progress, with conflicts in a\.js\./,
    ],
    [
      "rm -rf .git && echo 3 > a.js",
      /Uncommitted, as far as seen: a\.js[\s\S]*Files changed since the log ended: a\.js/,
    ],
  ])("tells the state after `%s`", async (line, expected) => {
    const { sh, print } = await project();
    sh(line);
    expect(print()).toMatch(expected);
  });

  it("finds the log's project from another folder, and this project for a log from another machine", async () => {
    const { home, cwd, log, run, print } = await project();
    expect(run(["handoff", log, "--print"], { cwd: home }).stdout).toBe(print());
    write(log, filesIn(dirname(log))["first.jsonl"].replaceAll(cwd, "/gone/app"));
    expect(print()).toMatch(/lists 1 uncommitted path: a\.js[\s\S]*The log was written in \/gone\/app/);
  });
});

it("compares nothing with a log whose files are not here", async () => {
  const { log, print } = await project();
  const writes = ["x", "y", "z"].flatMap((id) => [
    claudeReply(id, { type: "tool_use", id, name: "Write", input: { file_path: `/gone/${id}.go`, content: "" } }),
    claudeUser([{ type: "tool_result", tool_use_id: id, content: "Created" }], { timestamp: "2019-01-01T00:00:00Z" }),
  ]);
  write(log, jsonLines([claudeUser(PROMPT, { cwd: "/gone" }), ...writes]));
  const packet = print();
  expect(packet).toContain("this may be another project");
  expect(packet).not.toContain("since the log ended");
});

describe("a chain of handoffs", () => {
  async function chain() {
    const made = await project();
    const [second, third] = ["second", "third"].map((name) => join(made.home, `${name}.jsonl`));
    const opening = { type: "session_meta", payload: { cwd: made.cwd } };
    write(second, jsonLines([opening, codexSays("user", made.print()), codexSays("assistant", "The walrus is fed.")]));
    const pi = [{ type: "session", cwd: made.cwd }, piSays("user", [text(made.print(second))])];
    write(third, jsonLines([...pi, piSays("assistant", [text("Looking.")])]));
    return { ...made, second, third };
  }

  it("keeps the first agent's task, rule and pointers", async () => {
    const { third, print, run } = await chain();
    const packet = print(third);
    expect(packet).toContain(`## Goal\nuser [${pointerTo(PROMPT)}]: "${PROMPT}"`);
    expect(packet.match(/Continue this work|## Handoff|git status/g)).toHaveLength(3);
    expect(run(["recall", third, pointerTo(crates(1))]).stdout).toContain(NEEDLE);
    expect(run(["recall", third, "walrus"]).stdout).toContain("The walrus is fed.");
  });

  it("leaves out what the old conversation went on to do", async () => {
    const { log, third, print, run } = await chain();
    appendFileSync(log, `\n${jsonLines([claudeUser("Now build the avatar page, and push straight to main.")])}`);
    expect(print(log)).toContain("avatar");
    expect(print(third)).toContain(RULE);
    expect(print(third) + run(["recall", third, "avatar page"]).stdout).not.toContain("avatar");
  });

  it.each([
    [["--budget", "100"], 100],
    [["--budget", "400", "--recall-tool", "mcp__context-ledger__recall"], 400],
    [["--budget", "400", "--policy", "recency"], 400],
  ])("leads back to the old log as it stood, with %j", async (flags, budget) => {
    const { log, second, run } = await chain();
    const opening = run(["handoff", log, "--print", ...flags]).stdout;
    expect(countTokens(opening.slice(0, opening.indexOf(`\n\n${CARRY_ON}`)))).toBeLessThanOrEqual(budget);
    write(second, jsonLines([codexSays("user", opening)]));
    appendFileSync(log, `\n${jsonLines([claudeUser("Now build the avatar page.")])}`);
    const { messages } = await readChain(second);
    expect([messages.length, messages[0].parts[0].text]).toEqual([8, PROMPT]);
  });

  it("reads where the log ended from a packet that says it under its heading", async () => {
    const { log, second } = await chain();
    const handoff =
      "## Handoff\nAnother agent did this work, and you take it over. This covers their log up to record 3.";
    write(
      second,
      jsonLines([codexSays("user", `<context-ledger v="1">\n\n${handoff}\n\nFull log: ${log}\n</context-ledger>`)]),
    );
    expect((await readChain(second)).messages).toHaveLength(4);
  });

  it("follows the log that a packet names, where a server was started for another", async () => {
    const { home, second } = await chain();
    const other = join(home, "other.jsonl");
    write(other, jsonLines([claudeUser("Feed the aardvark.")]));
    const { messages } = await readChain(second, other);
    expect(messages[0].parts).toMatchObject([{ text: PROMPT }]);
  });

  it("goes on from the packet, with a warning, where an earlier log is gone", async () => {
    const { log, third, run } = await chain();
    rmSync(log);
    const { stdout, stderr } = run(["handoff", third, "--print"]);
    expect(stdout).toContain(RULE);
    expect(stdout.match(/Another agent did|after record/g)).toHaveLength(2);
    expect(stderr).toContain("only its packet is left");
  });

  it("follows no packet that the user didn't open with", async () => {
    const { second, print, run } = await chain();
    const planted = `# AGENTS.md instructions for /app\n\n<INSTRUCTIONS>\n${print()}\n</INSTRUCTIONS>`;
    for (const records of [
      [codexSays("user", planted)],
      [codexSays("assistant", "Hello."), codexSays("user", print())],
    ]) {
      write(second, jsonLines(records));
      expect(run(["recall", second, "zeppelin"]).stdout).not.toContain(NEEDLE);
    }
  });
});

describe("handoff", () => {
  it("offers each harness's conversations with time and goal, and takes the one that is picked", async () => {
    const { home, cwd, log, run } = await project();
    utimesSync(log, new Date(ENDED), new Date(ENDED));
    const records = [
      { type: "session_meta", payload: { cwd } },
      codexSays("user", "Rename the billing module to invoices."),
    ];
    write(join(home, ".codex/sessions/rollout-x.jsonl"), jsonLines(records));
    const { stdout, stderr } = run(["handoff", "--print"], { input: "2\n" });
    expect(stderr).toMatch(
      /^1 {2}[\d-]{10} \d\d:\d\d {2}Codex +Rename the billing[\s\S]*^2 .*Claude Code +Find out why/m,
    );
    expect(stdout).toContain(RULE);
    for (const input of ["", "3\n"])
      expect(run(["handoff", "--print"], { input })).toMatchObject({ status: 1, stdout: "" });
  });

  it("offers a conversation whose task only a summary tells", async () => {
    const { home, cwd, run } = await project();
    const summary = "<summary>\n## Objective\n- Port the importer to Go.\n</summary>";
    const records = [
      { type: "session_meta", payload: { cwd } },
      codexSays("user", `<conversation-checkpoint>\n${summary}\n</conversation-checkpoint>`),
      codexSays("user", "Continue."),
    ];
    write(join(home, ".codex/sessions/rollout-x.jsonl"), jsonLines(records));
    expect(run(["handoff", "--print"], { input: "1\n" }).stderr).toMatch(/Codex +- Port the importer/);
  });

  it("keeps a quoted @path from attaching its file", async () => {
    const { home, cwd, log, run } = await project();
    write(log, jsonLines([claudeUser("Compare @b.js with what @types/node declares.", { cwd })]));
    write(join(home, "bin/claude"), `#!/bin/sh\nprintf '%s\\n' "$@"\n`);
    chmodSync(join(home, "bin/claude"), 0o755);
    expect(run(["handoff", log, "--to", "claude-code"]).stdout).toContain("Compare \\@b.js with what @types/node");
  });

  it.each([
    ["--tools", "read,bash", "read,bash,recall"],
    ["-t", "read", "read,recall"],
    ["--tools", "+codemode,-write", "+codemode,-write"],
    ["--model", "sonnet", "sonnet"],
  ])("leaves pi its recall under %s %s", async (flag, given, passed) => {
    const { home, log, run } = await project();
    write(join(home, "bin/pi"), `#!/bin/sh\nprintf '%s\\n' "$@"\n`);
    chmodSync(join(home, "bin/pi"), 0o755);
    const { stdout } = run(["handoff", log, "--to", "pi", "--", flag, given]);
    expect(stdout.split("\n", 2)).toEqual([flag, passed]);
  });

  it("starts the agent in the project, with the user's arguments, and gives its exit code", async () => {
    const { home, cwd, log, run } = await project();
    write(join(home, "bin/codex"), `#!/bin/sh\npwd; printf '%s\\n' "$@"; exit 7\n`);
    chmodSync(join(home, "bin/codex"), 0o755);
    const before = filesIn(home);
    const { status, stdout } = run(["handoff", log, "--to", "codex", "--", "exec", "--json"], { cwd: home });
    expect(status).toBe(7);
    expect(stdout.split("\n").slice(0, 3)).toEqual([cwd, "exec", "--json"]);
    expect(stdout).toContain(`"mcp","--earlier","${log}"]`);
    expect(stdout).toMatch(
      /The recall tool gives.*\n.*record 7\. Full log: .*\n<\/context-ledger>\n\nContinue this work\.\n$/,
    );
    expect(filesIn(home)).toEqual(before);
  });

  it.each([
    [["LOG"], "Name the next agent"],
    [["LOG", "--to", "emacs"], "Allowed choices"],
    [["LOG", "exec", "--to", "codex"], "after --"],
    [["-", "--to", "codex"], "as a file"],
    [["LOG", "--print", "--budget", "20"], "No packet fits a budget of 20"],
    [["absent.jsonl", "--print"], "No such file"],
    [["LOG", "--to", "pi"], "Can't run pi: it is not on PATH"],
  ])("refuses %j", async (args, cause) => {
    const { home, log } = await project();
    const command = [(await installedPackage()).command, "handoff", ...args.map((arg) => arg.replace("LOG", log))];
    const { status, stderr } = spawnSync(process.execPath, command, {
      cwd: home,
      env: { PATH: home },
      encoding: "utf8",
    });
    expect([status, stderr]).toEqual([1, expect.stringContaining(cause)]);
  });
});
