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
    expect(checks).toMatch(/^Earlier: `pytest` \[\w+\] failed$/m);
    expect(checks).toContain("test_total - assert 1 == 2");
  });

  it("goes once the check has been run again", () => {
    expect(next(goOn(first).run("pytest", "=== 1 passed in 1s ==="))).not.toContain("test_total");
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
