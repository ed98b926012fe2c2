import { describe, expect, it } from "vitest";
import { buildPacket } from "../../src/index.ts";
import { section, Talk } from "../support/talk.ts";

const FAILURE = "FAILED t.py::test_total - assert 1 == 2\n=== 1 failed in 1s ===";
const first = buildPacket(
  new Talk()
    .user("Fix the totals.")
    .edit("/srv/shop/total.py")
    .run("git commit -am Fix", "[feat/x 9c41e07] Fix\n 1 file changed")
    .run("pytest", FAILURE, true).request,
).text;
const goOn = (packet) => new Talk().user(packet).agent("Continuing.").user("Go on.");
const next = (talk) => buildPacket(talk.request).text;

describe("an earlier packet's failure", () => {
  it("carries on through two more, and no longer claims to be fresh", () => {
    const checks = section(next(goOn(next(goOn(first).edit("/srv/shop/total.py"))).read("/srv/shop/a.py")), "Checks");
    expect(checks).toMatch(/^Earlier: `pytest` \[\w+\] failed, stale: changes since$/m);
    expect(checks).toContain("test_total - assert 1 == 2");
  });

  it("goes once the check has been run again", () => {
    expect(next(goOn(first).run("pytest", "=== 1 passed in 1s ==="))).not.toContain("test_total");
  });

  it.each([
    ["pytest", false],
    ["pytest tests/", true],
    ["pytest other/test_tax.py", true],
    ["ruff check .", true],
    ["npm test", true],
  ])("of one file goes after `%s` only if that ran the file", (command, stays) => {
    const earlier = next(new Talk().user("Fix the totals.").run("pytest shop/t.py", FAILURE, true));
    const later = goOn(earlier).run(command, "=== 4 passed in 1s ===");
    expect(next(later).includes("test_total")).toBe(stays);
  });
});

describe("an earlier packet's edits", () => {
  const edited = next(
    new Talk()
      .user("Fix the totals.")
      .edit("/srv/shop/a.py")
      .run("pytest", "=== 4 passed in 1s ===")
      .edit("/srv/shop/b.py"),
  );

  it("keep a pass stale through two more", () => {
    const checks = section(next(goOn(next(goOn(edited).read("/srv/shop/c.py"))).read("/srv/shop/d.py")), "Checks");
    expect(checks).toMatch(/^Earlier: `pytest` \[\w+\] passed, stale: 1 edit since$/m);
  });

  it.each([
    ["git reset --hard", ["b.py", "a.py"]],
    ["git checkout -- .", ["b.py", "a.py"]],
    ["git restore a.py", ["a.py"]],
    ["git checkout -b topic", []],
    ["git restore --staged a.py", []],
    ["git restore lib/a.py", []],
    ["cd docs && git checkout .", []],
  ])("are in doubt after `%s` where it names them", (command, doubted) => {
    const packet = next(goOn(edited).run(command, ""));
    expect(packet.match(/^\S+(?= \(edited; git may since have dropped)/gm) ?? []).toEqual(doubted);
    const left = ["b.py", "a.py"].filter((name) => !doubted.includes(name));
    expect(/Uncommitted, as far as seen: (.*?)\.$/m.exec(packet)?.[1].split(", ") ?? []).toEqual(left);
  });
});

describe("an earlier packet's state of play", () => {
  it("keeps its root and branch, and learns of a push", () => {
    const pushed = goOn(first)
      .read("/srv/shop/lib/a.py")
      .run("git push", "To g:a/b\n   1111111..9c41e07  feat/x -> feat/x");
    expect(section(next(goOn(next(pushed)).read("/srv/shop/lib/b.py")), "State").split("\n")[1]).toBe(
      'Paths are from /srv/shop, on branch feat/x. Earlier: Last commit 9c41e07 "Fix", pushed.',
    );
  });

  it("gives way to a new commit", () => {
    const state = section(next(goOn(first).run("git commit -am More", "[feat/x 1a2b3c4] More")), "State");
    expect([state.includes("1a2b3c4"), state.includes("9c41e07")]).toEqual([true, false]);
  });
});
