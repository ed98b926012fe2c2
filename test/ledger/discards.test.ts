import { expect, it } from "vitest";
import { begin, Talk, under } from "../support/talk.ts";

const declaring = (name) => `export function ${name}(order) {`;
const edited = () => begin().edit("/repo/src/a.ts", declaring("roundUp"));
const DROPPED = "src/a.ts (edited; git was then told to drop its uncommitted edits)\n";
const KEPT = "src/a.ts (edited): roundUp (added)";

it.each([
  "git checkout -- src/a.ts",
  "git checkout src/a.ts",
  "git checkout -- .",
  "cd src && git restore a.ts",
  "git restore src",
  "git reset --hard",
  "git checkout -qf",
  "git reset --hard HEAD~2",
  "git restore . ; git apply --check /tmp/other",
  "git add -A && git reset --hard HEAD",
  "git add -A && git checkout HEAD -- src",
  "git add -A && git restore --staged --worktree .",
  "git add -A && git reset && git restore .",
])("reports neither the names nor the unchecked changes of an edit after %j", (command) => {
  const talk = edited().run(command, "");
  expect(under("Files changed", talk)).toContain(DROPPED);
  expect(under("Loose ends", talk)).toBe("");
});

it.each([
  ["git checkout -- src/b.ts", "", false],
  ["git checkout -- src/a.ts src/c.ts", "error: pathspec 'src/c.ts' did not match any file(s) known to git", true],
  ["git restore --staged .", "", false],
  ["git restore -p src/a.ts", "", false],
  ["git restore $FILE", "", false],
  ["git restore ':!src/a.ts'", "", false],
  ["git clean -fd src", "", false],
  ["git fetch && git reset --hard origin/main", "", false],
  ["git checkout main -- src/a.ts", "", false],
  ["git restore --source=main src/a.ts", "", false],
  ["git stash && git stash apply && git restore . && git checkout stash -- src/a.ts", "", false],
  ["git checkout -- src/a.ts src/new.ts 2>/dev/null; echo done", "done", false],
  ["git add -A && git restore .", "", false],
  ["git commit -am Round && git restore .", "[main 1a2b3c4] Round", false],
  ["git stash && git reset --hard && git stash pop", "Saved working directory\nDropped refs/stash@{0}", false],
  ["git diff > /tmp/saved && git restore . && git apply /tmp/saved", "", false],
  ["git diff > /tmp/saved && git restore . && patch -p1 < /tmp/saved", "patching file src/a.ts", false],
])("keeps an edit that %j may have left", (command, output, failed) => {
  const talk = edited().run(command, output, failed);
  expect(under("Files changed", talk)).toContain(KEPT);
  expect(under("Loose ends", talk)).toContain("src/a.ts");
});

it("keeps what was committed before a discard, and what is edited after it", () => {
  const talk = edited()
    .run("git commit -am Round", "[main 1a2b3c4] Round")
    .edit("/repo/src/a.ts", declaring("roundDown"))
    .run("git restore .", "")
    .edit("/repo/src/a.ts", declaring("roundEven"));
  expect(under("Files changed", talk)).toContain("src/a.ts (edited 3×): roundEven (added), roundUp (added)\n");
});

it("follows the order of writes within a line", () => {
  const files = (command) => under("Files changed", begin().run(command, ""));
  expect(files("sed -i s/a/b/ src/a.ts && git restore src/a.ts")).toContain(DROPPED);
  expect(files("sed -i s/a/b/ src/a.ts && git restore src/a.ts && sed -i s/a/c/ src/a.ts")).not.toContain("drop");
});

it("takes a new file to be untracked, unless git has taken its name", () => {
  const written = (command) =>
    begin().tool("Write", { file_path: "/repo/b.ts", content: "1" }, "Done.").run(command, "");
  expect(under("Files changed", written("git restore ."))).toContain("b.ts (created)");
  expect(under("Files changed", written("git restore b.ts"))).toContain("told to drop");
});

it.each([
  ["git restore .", "roundUp (added)"],
  ["git reset --hard", undefined],
  ["git commit -qm Round && git reset --hard", "roundUp (added)"],
  ["git reset && git restore .", undefined],
])("after a staged edit and an unstaged one, %j leaves %j", (command, names) => {
  const talk = edited().run("git add -A", "").edit("/repo/src/a.ts", declaring("roundDown")).run(command, "");
  expect(under("Files changed", talk).trim().split("): ")[1]).toBe(names);
});

it.each([
  ["File created successfully", "git add -u && ", false],
  ["File created successfully", "git add . && git reset && ", false],
  ["File created successfully", "git add . && ", true],
  ["The file /repo/b.ts has been updated", "", true],
])("tells by %j and %j whether git tracks a file that was written whole", (result, before, isTracked) => {
  const written = (command, output) =>
    begin()
      .tool("Write", { file_path: "/repo/b.ts", content: "1" }, result)
      .run(before + command, output);
  expect(under("Files changed", written("git reset --hard", "")).includes("told to drop")).toBe(isTracked);
  expect(under("State of play", written("git stash", "Saved working directory")).includes("Stashed")).toBe(isTracked);
});

it.each(["git checkout -f main", "git checkout -q Makefile"])(
  "stays on its branch, with nothing left, after %j",
  (command) => {
    const talk = begin().run("git branch --show-current", "main").edit("/repo/Makefile").run(command, "");
    expect(under("State of play", talk).trim()).toBe("State of play\nIn /repo, on branch main.");
  },
);

const DOUBTED = "src/a.ts (edited; git may since have dropped its edits): roundUp (added)";
const nextTurn = (talk) => talk.agent("Rounded up.").user("Now try the other way.");

it.each([
  ["the user", nextTurn],
  ["a helper", (talk) => talk.tool("Task", { prompt: "Please commit the work." }, "All done.")],
])("keeps the names of an edit that %s may have committed before a broad discard", (_, pass) => {
  const talk = pass(edited()).run("git reset --hard", "");
  expect(under("Files changed", talk)).toContain(DOUBTED);
  expect(under("Loose ends", talk)).toContain("src/a.ts");
});

it.each([
  ["git restore . && git apply /tmp/fix", DOUBTED],
  ["git restore . && git stash pop", DOUBTED],
  ["git restore . && git checkout stash -- src/a.ts", DOUBTED],
  ["git diff src/b.ts > /tmp/saved && git restore . && git apply /tmp/saved", DOUBTED],
  ["git diff HEAD -- src > $SAVED && git restore . && git apply $SAVED", KEPT],
  ["git restore . && git apply <<EOF\n--- a/b.ts\n+++ b/b.ts\n@@ -1 +1 @@\n-1\n+2\nEOF", DROPPED],
  ["cp src/a.ts /tmp/saved/ && git restore . && cp /tmp/saved/*.ts src/", DOUBTED],
  ["tar cf /tmp/saved.tar src && git restore . && tar xf /tmp/saved.tar", DOUBTED],
  ["cp -r src /tmp/saved && git restore . && cp b.ts c.ts", DROPPED],
  ["cp src/a.ts /tmp/saved && git restore . && tar czf /tmp/all.tgz src && cp -r src /tmp/all", DROPPED],
  ["git diff origin/main > /tmp/saved && git restore . && git apply /tmp/saved", KEPT],
  ["git diff --output /tmp/saved.diff && git restore . && git apply /tmp/saved.diff", KEPT],
  ["git diff | tee /tmp/saved && git restore . && git apply /tmp/saved", KEPT],
  ['SAVED=$(git diff) && git restore . && git apply <<< "$SAVED"', DOUBTED],
  ["git restore . && cp assets/*.png public/", DROPPED],
])("tells whether %j brought the edit back", (command, line) => {
  expect(under("Files changed", edited().run(command, ""))).toContain(line);
});

it("is sure of the return of only those edits that a diff was saved of", () => {
  const talk = edited().run("git diff > /tmp/saved", "").edit("/repo/src/a.ts", declaring("roundDown"));
  talk.run("git restore . && git apply /tmp/saved", "");
  expect(under("Files changed", talk)).toContain("may since have dropped its edits): roundDown (added), roundUp");
});

it("takes a file that was read before an append to be tracked, and one that was added before a check failed", () => {
  const stashed = (talk) => under("State of play", talk.run("git stash", "Saved working directory"));
  expect(stashed(begin().read("/repo/b.ts").run("echo 1 >> b.ts", ""))).toContain("Stashed: b.ts");
  const added = begin().run("touch b.ts", "").run("git add b.ts && npm test", "1 failed", true);
  expect(stashed(added)).toContain("Stashed: b.ts");
});

it.each([
  ["true", "", "Perhaps stashed"],
  ["git status -s", "?? notes.txt", undefined],
  ["git status -s", " M notes.txt", "Stashed"],
  ["git add notes.txt", "", "Stashed"],
])("knows by %j and %j whether a stash takes a file that was appended to", (command, output, said) => {
  const talk = begin().run("echo 1 >> notes.txt", "").run(command, output).run("git stash", "Saved working directory");
  expect(under("State of play", talk).match(/(?:Perhaps s|S)tashed(?=: notes.txt)/)?.[0]).toBe(said);
});

it.each([
  ["git add -A && git commit -m Round", "Stashed: b.ts"],
  ["npm test && git add -A && git commit -m Round", "Perhaps stashed: b.ts"],
])("follows a new file into a stash after %j failed", (command, said) => {
  const talk = begin().run("touch b.ts", "").run(command, "error: lint failed", true);
  expect(under("State of play", talk.run("git stash", "Saved working directory"))).toContain(said);
});

it("is not sure that git dropped a new file, where the line that would have added it failed", () => {
  const talk = begin().tool("Write", { file_path: "/repo/b.ts", content: "1" }, "File created successfully");
  talk.run("git push && git add b.ts", "error: failed to push some refs", true).run("git reset --hard", "");
  expect(under("Files changed", talk)).toContain("b.ts (created; git may since have dropped its edits)");
});

it("takes a user who breaks in to have committed nothing", () => {
  expect(under("Files changed", edited().user("Stop, undo that.").run("git restore .", ""))).toContain(DROPPED);
});

it("drops only this turn's edits for sure, where the user may have committed the last turn's", () => {
  const talk = nextTurn(edited()).edit("/repo/src/a.ts", declaring("roundDown")).run("git restore .", "");
  expect(under("Files changed", talk)).toContain("told to drop its uncommitted edits): roundUp (added)\n");
});

it.each([
  ["git restore src/a.ts", ""],
  ["git status --short && git restore .", " M src/a.ts"],
])("knows by %j that the last turn's edit was not committed", (command, output) => {
  expect(under("Files changed", nextTurn(edited()).run(command, output))).toContain(DROPPED);
});

it.each(["node_modules/tax/a.ts", "web/dist/a.ts", ".env", "web/.env.test", "settings.local.json"])(
  "is not sure that git dropped or stashed %s, which it may ignore",
  (path) => {
    const after = (command, output = "") => begin().edit(`/repo/${path}`).run(command, output);
    expect(under("Files changed", after("git restore ."))).toContain("may since have dropped");
    expect(under("Files changed", after(`git restore ${path}`))).toContain("told to drop");
    expect(under("State of play", after("git stash -u", "Saved working directory"))).not.toContain("Stashed");
    expect(under("State of play", after("git stash -a", "Saved working directory"))).toContain(`Stashed: ${path}`);
  },
);

it("takes no folder above the repository for an ignored one", () => {
  const talk = new Talk().user("<environment_context><cwd>/build/shop</cwd></environment_context>").user("Round.");
  expect(under("Files changed", talk.edit("/build/shop/a.ts").run("git restore .", ""))).toContain("told to drop");
});

it.each([
  ["git status -s", "?? src/a.ts"],
  ["git status -s", "?? src/"],
  ["git status", "On branch main\nUntracked files:\n\tsrc/a.ts\n\nnothing added to commit but untracked files present"],
])("takes from %j and %j that a file which was there is untracked", (status, listing) => {
  const after = (command, output = "") =>
    begin().run(status, listing).edit("/repo/src/a.ts", declaring("roundUp")).run(command, output);
  expect(under("Files changed", after("git reset --hard"))).toContain(DOUBTED);
  expect(under("Files changed", after("git add src && git reset --hard"))).toContain(DROPPED);
  expect(under("State of play", after("git stash", "Saved working directory"))).not.toContain("Stashed");
  expect(under("State of play", after("git stash -u", "Saved working directory"))).toContain("Stashed: src/a.ts");
});

it.each([
  [["git stash drop"], DOUBTED],
  [["git stash drop 'stash@{0}'"], DOUBTED],
  [["git stash clear"], DOUBTED],
  [["git stash drop stash@{1}"], KEPT],
  [["git stash apply", "git stash drop"], KEPT],
  [["git stash apply", "git restore .", "git stash pop"], KEPT],
  [["touch b.ts", "git stash -u", "git stash apply", "git stash drop"], KEPT],
])("follows a stashed edit through %j", (commands, line) => {
  const talk = edited();
  for (const command of ["git stash", ...commands])
    talk.run(command, /^git stash(?: -u)?$/.test(command) ? "Saved working directory" : "");
  expect(under("Files changed", talk)).toContain(line);
});
