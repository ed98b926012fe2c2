import { describe, expect, it } from "vitest";
import { begin, packet, Talk, under } from "../../support/talk.ts";

describe("a write in a line that ended well", () => {
  it.each([
    ["[ -f a.ts ] || cp b.ts a.ts", "a.ts (perhaps created)"],
    ["grep -q x a.ts || echo x >> a.ts", "a.ts (perhaps edited)"],
    ["test -f b.ts && rm a.ts; ls", "a.ts (perhaps deleted)"],
    ["if [ -f b.ts ]; then ls; sed -i s/x/y/ a.ts; fi", "a.ts (perhaps edited)"],
    ["case $OSTYPE in darwin*) touch a.ts;; esac", "a.ts (perhaps created)"],
    ["git diff --quiet && touch a.ts; ls", "a.ts (perhaps created)"],
    ["bash -c '[ -f b.ts ] && touch a.ts'; ls", "a.ts (perhaps created)"],
    ["[ -f b.ts ] && exit 0; touch a.ts", "a.ts (perhaps created)"],
    ["cp -n b.ts a.ts", "a.ts (perhaps created)"],
  ])("is in doubt after `%s`", (command, line) => {
    const talk = begin().run(command, "");
    expect(under("Files changed", talk)).toContain(line);
    expect(under("State of play", talk)).toContain("Uncommitted, as far as seen: perhaps a.ts.");
    expect(under("Loose ends", talk).includes("a.ts")).toBe(!line.includes("deleted"));
  });

  it.each([
    "test -f b.ts && touch a.ts",
    "bash -c '[ -f b.ts ] && touch a.ts'",
    "grep -n total b.ts && touch a.ts; ls",
    "mkdir -p out && touch a.ts; ls",
    "if [ -f b.ts ]; then ls; fi; touch a.ts",
    "[ -f b.ts ] || { echo missing; exit 1; }; touch a.ts",
    "[ -d out ] || mkdir out && touch a.ts; ls",
  ])("is sure after `%s`", (command) => {
    expect(under("Files changed", begin().run(command, ""))).toContain("a.ts (created)");
  });

  it.each(["if [ -f stop ]; then rm src/a.ts; fi", "if [ -f stop ]; then rm -r src; fi"])(
    "leaves an earlier edit standing after `%s`",
    (command) => {
      const talk = begin().edit("/repo/src/a.ts").run(command, "");
      expect(under("Files changed", talk)).toContain("a.ts (edited; perhaps deleted since)");
      expect(under("Files changed", talk.read("/repo/src/a.ts"))).toContain("a.ts (edited)");
    },
  );
});

describe("a write in doubt", () => {
  const COPY = "[ -f a.ts ] || cp b.ts a.ts";
  const APPEND = "grep -q x a.ts || echo x >> a.ts";
  const REMOVE = "if [ -f stop ]; then rm a.ts; fi";

  it.each([
    [COPY, "git status -s", "?? a.ts", "a.ts (perhaps created)"],
    [APPEND, "git status -s", " M a.ts", "a.ts (perhaps edited)"],
    [`cat a.ts; ${REMOVE}`, "git status -s", " D a.ts", "a.ts (deleted)"],
    [COPY, "ls", "a.ts", "a.ts (perhaps created)"],
  ])("after `%s`, where `%s` prints %j, is listed as %s", (command, look, output, line) => {
    expect(under("Files changed", begin().run(command, "").run(look, output))).toContain(line);
    expect(under("Files changed", begin().run(`${command}; ${look}`, output))).toContain(line);
  });

  it.each([
    [COPY, "ls a.ts; true", "ls: a.ts: No such file or directory"],
    [REMOVE, "ls", "a.ts"],
  ])("was not made by `%s` where `%s` prints %j", (command, look, output) => {
    const talk = begin().run(command, "").run(look, output);
    expect(under("Files changed", talk) + under("State of play", talk)).not.toContain("a.ts");
  });

  it("is not ruled out by a look while the file is stashed", () => {
    const talk = begin().run("touch a.ts", "").run(APPEND, "").run("git stash -uq", "");
    talk.run("cat a.ts", "cat: a.ts: No such file or directory", true).run("git stash pop -q", "");
    expect(under("Files changed", talk)).toContain("a.ts (created; perhaps edited since)");
  });

  it("is not confirmed by git's word of an earlier edit", () => {
    const talk = begin().edit("/repo/a.ts").run(APPEND, "").run("git status -s", " M a.ts");
    expect(under("Files changed", talk)).toContain("a.ts (edited; perhaps edited since)");
  });

  it.each([
    ["git add -A && git commit -m Round", "[main 1a2b3c4] Round\n 1 file changed"],
    ["git status -s", ""],
  ])("is no longer uncommitted after `%s`", (command, output) => {
    expect(under("State of play", begin().run(COPY, "").run(command, output))).not.toContain("a.ts");
  });

  it("follows the sure ones, and is not read back as one of them", () => {
    const talk = begin().edit("/repo/c.ts").run(COPY, "");
    expect(under("State of play", talk)).toContain("Uncommitted, as far as seen: c.ts; perhaps a.ts.");
    const later = new Talk().user(packet(talk)).run("./seed", "");
    expect(under("State of play", later)).toContain("Uncommitted, as far as seen: c.ts.");
  });
});

describe("a command that may have been passed over", () => {
  it("doesn't show that a deleted file is back", () => {
    const talk = begin().read("/repo/a.ts").run("rm a.ts", "").run("[ -f a.ts ] && cat a.ts || echo gone", "gone");
    expect(under("Files changed", talk)).toContain("a.ts (deleted)");
  });

  it("passes a check only by what it prints", () => {
    const command = "[ -f .skip ] || npm test";
    expect(packet(begin().run(command, ""))).not.toContain("passed");
    expect(packet(begin().run(command, " Test Files  1 passed (1)\n      Tests  4 passed (4)"))).toContain("] passed");
  });

  it("may have dropped the agent's edits", () => {
    const talk = begin().edit("/repo/a.ts").run("if [ -f stop ]; then git checkout -- a.ts; fi", "");
    expect(under("Files changed", talk)).toContain("git may since have dropped its edits");
  });

  it("made an issue only if it printed an address", () => {
    const command = "if [ -f ready ]; then echo go; gh issue create --title Rounding; fi";
    expect(under("Done outside", begin().run(command, ""))).toBe("");
    const made = begin().run(command, "go\nhttps://github.com/acme/shop/issues/7");
    expect(under("Done outside", made)).toMatch(/^issue.*issues\/7/m);
  });

  it("perhaps published a package", () => {
    expect(under("Done outside", begin().run("[ -d dist ] && npm publish; ls", ""))).toMatch(
      /^perhaps package published/m,
    );
  });
});
