import { expect, it } from "vitest";
import { begin, packet, Talk, under } from "../support/talk.ts";

const inWorktree = () =>
  begin().edit("/repo/a.ts").run("git worktree add ../wt/paging -b paging", "").edit("/wt/paging/a.ts");
const REMOVED = "/wt/paging/a.ts (edited; its worktree has since been removed)";
const UNTOUCHED = "a.ts (edited)";
const DIRTY = "fatal: '../wt/paging' contains modified or untracked files, use --force to delete it";

it.each([
  ["git worktree remove ../wt/paging", "/repo"],
  ["rm -rf /wt/paging && git worktree prune", "/repo"],
  ["rm -r ../wt", "/repo"],
  ["git worktree move ../wt/paging ../pages", "/pages"],
  ["git worktree move paging /wt/pages", "/wt/pages"],
  ["git worktree move ../wt/other ../wt/another", "/wt/paging"],
  ["git worktree move wt/paging /pages", "/pages"],
  ["git worktree move /else/paging /else/pages", "/wt/paging"],
  ["git worktree move ging /pages", "/wt/paging"],
  ["git worktree add /old/draft && git worktree move paging /old", "/old/paging"],
  ["git worktree remove paging", "/repo"],
  ["git worktree remove --force wt/paging", "/repo"],
  ["git worktree remove /else/paging", "/wt/paging"],
  ["git worktree add paging -b here && git worktree remove paging", "/wt/paging"],
  ["cd /wt/paging && git rm -rf .", "/wt/paging"],
  ["rm -rf /wt/paging/dist /wt/pag", "/wt/paging"],
])("has the work, after %j, in %s", (command, folder) => {
  expect(under("State of play", inWorktree().run(command, ""))).toMatch(new RegExp(`In ${folder}[,.]`));
});

it("takes a moved worktree's uncommitted edits along, until a commit in its new place", () => {
  const moved = () => inWorktree().edit("/wt/paging/late.ts").run("git worktree move /wt/paging /pages", "");
  expect(under("State of play", moved())).toMatch(/In \/pages\b.* late\.ts/);
  const state = under("State of play", moved().run("cd /pages && git commit -am Late", "[paging 5d6e7f8] Late"));
  expect(state).toMatch(/In \/pages\b.*5d6e7f8/);
  expect(state).not.toContain("late.ts");
});

it("keeps the work in a worktree that git refused to remove", () => {
  const refused = (command) => under("State of play", inWorktree().run(command, DIRTY, true));
  expect(refused("git worktree remove ../wt/paging && git branch -d paging")).toContain("In /wt/paging,");
  expect(refused("git worktree remove ../wt/paging || git worktree remove -f ../wt/paging; false")).toContain(
    "In /repo",
  );
});

it.each([
  ["git worktree remove paging", "", false, REMOVED],
  ["git worktree remove paging && git worktree add ../wt/paging", "", false, REMOVED],
  [
    "git worktree remove paging && git branch -d paging",
    "error: The branch 'paging' is not fully merged.",
    true,
    REMOVED,
  ],
  ["git worktree remove paging && git branch -D pages", "error: branch 'pages' not found", true, REMOVED],
  [
    "git worktree remove paging 2>/dev/null; git branch -d paging",
    "Deleted branch paging (was 1a2b3c4).",
    false,
    REMOVED,
  ],
  ["git worktree remove paging 2>/dev/null; echo done", "done", false, UNTOUCHED],
  ["git worktree remove paging 2>/dev/null; git branch -D pages", "error: branch 'pages' not found", true, UNTOUCHED],
  ["git worktree remove ../wt/paging && git branch -d paging", DIRTY, true, UNTOUCHED],
  ["git worktree remove /wt/pag", "", false, UNTOUCHED],
  ["git worktree remove paging; git worktree list", "/repo 1a2b3c4 [main]", false, REMOVED],
  ["git worktree remove paging 2>/dev/null; git branch -D old", "Deleted branch old (was 1a2b3c4).", false, UNTOUCHED],
  ["git worktree move paging /pages", "", false, "/wt/paging/a.ts (edited; its folder has since been moved)"],
  ["git worktree move paging /pages && git worktree move pages /wt/paging", "", false, UNTOUCHED],
])("tells what became of its files after %j, which printed %j", (command, output, failed, line) => {
  const [, newest] = under("Files changed", inWorktree().run(command, output, failed)).split("\n");
  expect(newest.slice(-line.length)).toBe(line);
});

it("takes a file that is edited after the removal to be there again", () => {
  const talk = inWorktree().run("git worktree remove paging && git worktree add ../wt/paging", "");
  expect(packet(talk.edit("/wt/paging/a.ts"))).not.toContain("has since been removed");
});

it("keeps a removed worktree's files marked in a later packet", () => {
  const later = new Talk().user(packet(inWorktree().run("git worktree remove paging", ""))).read("/repo/b.ts");
  expect(under("Files changed", later)).toContain(REMOVED);
});

it("says when the session's own folder has gone, until one is there again", () => {
  const entered = () => inWorktree().tool("EnterWorktree", {}, "Switched to worktree at /wt/paging. Done.");
  const removed = () => entered().run("git worktree remove --force .", "");
  expect(under("State of play", removed())).toMatch(/The worktree \/wt\/paging was removed \[\w{7}\]\./);
  expect(under("State of play", entered().run("git worktree move . /pages", ""))).toContain("/wt/paging was moved [");
  for (const talk of [
    removed().run("git -C /repo worktree add /wt/paging", ""),
    removed().tool("ExitWorktree", {}, "The session is back in /repo."),
    inWorktree().run("git worktree remove paging", ""),
  ])
    expect(under("State of play", talk)).not.toContain("The worktree");
});

it("says so in later packets too, until the session moves or a worktree is made", () => {
  const entered = inWorktree().tool("EnterWorktree", {}, "Switched to worktree at /wt/paging. Done.");
  const earlier = packet(entered.run("git worktree remove --force .", ""));
  const later = () => new Talk().user(earlier).read("/repo/b.ts");
  for (const talk of [later(), new Talk().user(packet(later())).read("/repo/c.ts")])
    expect(under("State of play", talk).match(/The worktree \/wt\/paging was removed/g)).toHaveLength(1);
  for (const talk of [
    later().run("git -C /repo worktree add /wt/paging", ""),
    later().tool("ExitWorktree", {}, "The session is back in /repo."),
  ])
    expect(under("State of play", talk)).not.toContain("The worktree");
});
