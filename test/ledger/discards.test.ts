import { expect, it } from "vitest";
import { buildPacket } from "../../src/index.ts";
import { begin, section } from "../support/talk.ts";

const under = (heading, talk) => section(buildPacket(talk.request).text, heading);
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
  "git checkout -qf main",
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
