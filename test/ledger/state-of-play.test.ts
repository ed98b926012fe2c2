import { describe, expect, it } from "vitest";
import { packet, section, Talk } from "../support/talk.ts";

const edited = () =>
  new Talk()
    .user("<environment_context><cwd>/repo</cwd></environment_context>")
    .user("Fix the rounding.")
    .edit("/repo/a.ts");
const committed = () => edited().run("git commit -am One", "[topic 1a2b3c4] One");
const state = (talk) => section(packet(talk), "State of play");
const carriedOn = (talk) => new Talk().user(packet(talk)).read("/repo/a.ts");

describe("a helper's report", () => {
  const reported = (report, prompt = "Tidy up, then commit.") =>
    state(committed().run("git status -s", " M b.ts").tool("Task", { prompt }, report));

  it("outdates the status where it names a new commit", () => {
    const text = reported("Committed the rest as 77c0ffe.");
    expect(text).toContain('"One"; a helper may have committed since.');
    expect(text).not.toContain("b.ts");
  });

  it("changes nothing where it was only to read the history", () => {
    expect(reported("It came with 77c0ffe.", "Find the commit that broke it.")).toContain("b.ts");
  });

  it.each(["Commit 1a2b3c4 looks right.", "Nothing to commit in 1234567 rows."])("changes nothing with %j", (report) =>
    expect(reported(report)).toMatch(/no push seen since.*b\.ts/),
  );
});

it("calls no commit the last once a log has shown a later one", () => {
  const talk = committed().run("git log --oneline -2", "5d6e7f8 Two\n1a2b3c4 One");
  expect(state(talk)).toContain("HEAD was last seen at 5d6e7f8");
  expect(state(talk.run("git switch main", "Switched to branch 'main'"))).not.toContain("1a2b3c4");
});

it.each([
  ["head -6", true],
  ["head -c 99", true],
  ["tail -n 20", true],
  ["head -3", false],
  ["head -c 23", false],
  ["grep ts", false],
])("takes a status of three paths through %j for whole: %s", (filter, isWhole) => {
  const talk = edited().run(`git status --short | ${filter}`, " M a.ts\n M b.ts\n?? c.ts");
  expect(state(talk).includes("3 uncommitted paths")).toBe(isWhole);
});

it.each([
  ["git status | head -5", "On branch dev\nUntracked files:\n\tb.ts\n\tc.ts"],
  [
    "git status",
    "<persisted-output>\nPreview (first 2KB):\nOn branch dev\nUntracked files:\n\tb.ts\n...\n</persisted-output>",
  ],
  ["git status --short", " M b.ts\n\n[Showing lines 900-900 of 900 (50.0KB limit). Full output: /tmp/out.log]"],
])("takes %j for a part of the list where it may have been cut", (command, output) => {
  const said = state(edited().run(command, output));
  expect(said).toContain("a.ts");
  expect(said).not.toContain("listed");
});

it.each([
  ["Bash", "git push", true],
  ["Bash", "git push | tail -1", false],
  ["Bash", "git push; echo done", false],
  ["shell", "git push", false],
])("believes the exit code of %s %j, which printed no report: %s", (tool, command, isPushed) => {
  expect(state(committed().tool(tool, { command }, "sent topic")).includes(", pushed")).toBe(isPushed);
});

it("tells of the commits in a second repository", () => {
  const talk = committed().agent("Done.").user("Now the handbook.").edit("/docs/a.md");
  talk.run("cd /docs && git commit -am Two", "[main 5d6e7f8] Two");
  const other = 'Also committed in /repo, on branch topic, last 1a2b3c4 "One", no push seen since.';
  expect(state(talk)).toContain("In /docs, on branch main. Last commit 5d6e7f8");
  expect(state(talk)).toContain(other);
  expect(state(carriedOn(talk))).toContain(other);
  expect(packet(talk)).toContain("→ committed 1a2b3c4");
});

it("tells of discarded changes that were not the agent's", () => {
  const then = (...run) =>
    edited()
      .run("git status -s", " M a.ts\n M b.ts")
      .run(...run);
  const talk = then("git restore a.ts b.ts", "");
  for (const each of [talk, carriedOn(talk)]) expect(state(each)).toMatch(/Discarded .*\]: b\.ts\./);
  expect(state(then("git restore --staged b.ts", ""))).not.toContain("Discarded");
  expect(state(then("git checkout -- b.ts", "error: locked", true))).not.toContain("Discarded");
});

describe("a removed file and a merge", () => {
  const made = "Fast-forward\n db/plan.sql | 2 ++\n 1 file changed, 2 insertions(+)\n create mode 100644 db/plan.sql";
  const removed = () => edited().read("/repo/db/plan.sql").edit("/trees/next/db/plan.sql").run("rm db/plan.sql", "");

  it.each([
    ["git pull", made],
    ["git pull | tail -1", " create mode 100644 db/plan.sql"],
  ])("is back, and no change, once %j has written it", (command, output) => {
    const talk = removed().run(command, output);
    expect(state(talk)).toContain("Uncommitted, as far as seen: a.ts.");
    expect(section(packet(talk), "Files changed")).toContain("\ndb/plan.sql (deleted, and back since)");
  });

  it.each([
    ["git pull", "Fast-forward\n b.ts | 2 ++"],
    ["git pull", "Fast-forward\n plan.sql | 2 ++"],
    ["git pull && git diff --stat", "Fast-forward\n b.ts | 2 ++\n 1 file changed\n db/plan.sql | 2 ++"],
    ["git pull && git show --stat", "Fast-forward\n b.ts | 2 ++\ncommit 5d6e7f8\n\n db/plan.sql | 2 ++"],
  ])("stays removed where %j wrote others", (command, output) => {
    const talk = removed().run(command, output);
    expect(state(talk)).toContain("db/plan.sql");
    expect(section(packet(talk), "Files changed")).toContain("\ndb/plan.sql (deleted)");
  });

  it("leaves an edit that an autostash put back", () => {
    const output = "Created autostash: 5d6e7f8\nFast-forward\n a.ts | 2 ++\nApplied autostash.";
    expect(state(edited().run("git pull --autostash", output))).toContain("a.ts");
  });
});

describe("a status in rtk's words", () => {
  const told = (output, talk = edited()) => state(talk.run("rtk git status", output));
  const cutList = (name) => `${name}: 3 files\n   Makefile\n   ... +2 more`;

  it.each(["📌 dev...origin/dev", "* dev...origin/dev\nclean — nothing to commit"])("reads %j as clean", (output) => {
    expect(told(output)).toContain("on branch dev. git status showed a clean tree.");
  });

  it.each([
    "📌 dev...origin/dev [ahead 2]\n📝 Modified: 1 files\n   b.ts\n❓ Untracked: 1 files\n   c.ts",
    "* dev...origin/dev [ahead 2]\n+ Staged: 1 files\n   b.ts\n? Untracked: 1 files\n   c.ts",
    "* dev...origin/dev [ahead 2]\n M b.ts\n?? c.ts",
  ])("reads the whole of %j", (output) => {
    expect(told(output)).toMatch(/by 2 commits.* listed 2 uncommitted paths: b\.ts, c\.ts\.\n/);
  });

  it.each([cutList("📝 Modified"), cutList("✅ Staged"), "✅ Staged: 1 files\n   b.ts\n⚠️  Conflicts: 1 files"])(
    "keeps an edit that %j may leave unnamed",
    (lists) => expect(told(`📌 dev\n${lists}`)).toMatch(/dev\. Uncommitted, as far as seen: a\.ts\.\n/),
  );

  it("keeps only a new file where the untracked ones are cut", () => {
    const talk = edited().tool("Write", { file_path: "/repo/new.ts", content: "1" }, "File created successfully");
    expect(told(`📌 dev\n${cutList("❓ Untracked")}`, talk)).toContain("Uncommitted, as far as seen: new.ts.");
  });

  it("leaves nothing after a commit where all was staged", () => {
    const talk = edited()
      .run("git add docs", "")
      .run("git status", `📌 dev\n${cutList("✅ Staged")}`);
    expect(state(talk.run("git commit -m One", "[dev 1a2b3c4] One\n 3 files changed"))).not.toContain("a.ts");
  });

  it.each([
    ["git status | tail -1; git branch", "\n* dev\n  main"],
    ["rtk git status | head -1", "📌 dev"],
  ])("takes %j for no clean tree", (command, output) => {
    expect(state(edited().run(command, output))).toContain("a.ts");
  });
});

describe("a command that may have moved HEAD", () => {
  const unanswered = (command) => {
    const talk = committed().run(`git fetch; ${command}`, "");
    talk.messages.pop();
    return talk;
  };

  it.each([
    ["git merge next", "merge"],
    ["git pull --rebase", "pull"],
    ["git reset --soft HEAD~1", "reset"],
    ["git commit -qm Two", "commit"],
    ["git checkout -q main", "checkout"],
  ])("is not asserted while %j has no result", (command, verb) => {
    expect(state(unanswered(command))).toContain(`; a git ${verb} may have come after it.`);
  });

  it.each([
    ["make && git pull", "make: *** [all] Error 2", "may have come"],
    ["make && git pull && make", "Fast-forward\n b.ts | 1 +\nmake: *** [all] Error 2", "came"],
    ["git pull -q; make", "make: *** [all] Error 2", "came"],
  ])("is asserted only if the failed %j reached it", (command, output, words) => {
    expect(state(committed().run(command, output, true))).toContain(`; a git pull ${words} after it.`);
  });

  it("takes a merge's output for no sign of a commit", () => {
    const talk = committed().run("git pull && make && git commit -qm Two", "Fast-forward\nmake: *** Error 2", true);
    expect(state(talk)).toContain("; a git commit may have come after it.");
  });

  it("keeps its doubt through a packet, until another settles it", () => {
    const doubted = committed().run("make && git pull", "make: *** [all] Error 2", true);
    expect(state(carriedOn(doubted))).toContain("since; a git pull may have come after it.");
    expect(state(carriedOn(doubted).run("git pull", "Fast-forward"))).toContain("since; a git pull came after it.");
  });
});

it.each([
  ["git status -sb", "## main...origin/main [ahead 1, behind 2]"],
  [
    "git status",
    "On branch main\nYour branch and 'origin/main' have diverged,\nand have 1 and 2 different commits each, respectively.\n\nnothing to commit, working tree clean",
  ],
])("says that the branch has diverged, by %j", (command, output) => {
  expect(state(edited().run(command, output))).toContain(
    "Ahead of origin/main by 1 commit and behind by 2 at the last",
  );
});

it.each([
  ["npm version patch", true],
  ["npx standard-version", true],
  ["npm version patch --no-git-tag-version", false],
  ["npm version", false],
])("%j may have committed: %s", (command, mayHave) => {
  const talk = committed().run(command, "v1.0.1");
  expect(packet(talk).includes("a git commit may have come after it")).toBe(mayHave);
});
