import { expect, it } from "vitest";
import { buildPacket } from "../../src/index.ts";
import { eventWith, section, Talk } from "../support/talk.ts";

const begin = () => new Talk().user("Please get the tests to pass.");
const PASS = "test result: ok. 4 passed; 0 failed;";

it.each(["Zq7xKp29vLmT4w", "correct_horse_battery"])("quotes no secret from a command's output: %s", (secret) => {
  const { text } = buildPacket(begin().run("printenv", `DB_PASSWORD=${secret}\nCACHE_BACKEND=redis`).request);
  expect(text).toContain("CACHE_BACKEND");
  expect(text).not.toContain(secret);
});

it.each([
  ["/repo/cli", true],
  ["/repo", false],
])("a pass in %s leaves a failure in /repo/api open: %s", (directory, isOpen) => {
  const talk = begin()
    .run("cd /repo/api && cargo test", "test a ... FAILED\ntest result: FAILED. 1 passed; 1 failed;", true)
    .run(`cd ${directory} && cargo test`, PASS);
  expect(section(buildPacket(talk.request).text, "Where it stands").includes("Open: ")).toBe(isOpen);
});

it.each([
  ["git stash", "stale"],
  ["git restore src/lib.rs", "stale"],
  ["git checkout other", "stale"],
  ["git checkout -b other", "no edits since"],
  ["git restore --staged src/lib.rs", "no edits since"],
])("after %s, a check is: %s", (command, freshness) => {
  expect(
    section(buildPacket(begin().run("cargo test", PASS).run(command, "").request).text, "Where it stands"),
  ).toContain(freshness);
});

it("doesn't call a command ok whose exit code a pipe hid", () => {
  const steps = (command) => section(buildPacket(begin().run(command, "done").request).text, "Since the goal");
  expect([steps("./migrate").includes("→ ok"), steps("./migrate | tail").includes("→ ok")]).toEqual([true, false]);
});

it.each([
  ["<rules>\nNever touch the schema.\n</rules>\nAdd an export.", "Never touch", "user"],
  [
    "why?\nerror[E0382]: borrow of moved value\n --> src/a.rs:4:5\nhelp: consider cloning it",
    "consider cloning",
    "paste",
  ],
  ["look:\nupload time=12:00 level=INFO msg=slow\nfix it", "level=INFO", "paste"],
  ["[Previous conversation summary]\nThe tests pass. Must push next.", "Must push", "summary"],
])("in %j, %j is from: %s", (message, words, speaker) => {
  expect(eventWith(buildPacket(new Talk().user(message).request).receipt, words).source.speaker).toBe(speaker);
});

it("takes a binding request in the form of a question for a rule", () => {
  const talk = new Talk().user("Could you keep the API unchanged from now on?").agent("Yes.").busy(1);
  expect(eventWith(buildPacket(talk.request).receipt, "unchanged")).toMatchObject({
    kind: "constraint",
    mustPreserve: true,
  });
});

it("doesn't take a run of no tests for a pass", () => {
  const talk = begin().run(
    "cargo test typo",
    "running 0 tests\n\ntest result: ok. 0 passed; 0 failed; 0 ignored; 9 filtered out",
  );
  expect(section(buildPacket(talk.request).text, "Checks")).toContain("verdict unknown");
});

it("doesn't call a failure fresh once a formatter has rewritten the files", () => {
  const talk = begin()
    .run("npm test", "[warn] a.js\n[warn] Code style issues found", true)
    .run("npx prettier --write a.js", "a.js 5ms");
  expect(section(buildPacket(talk.request).text, "Where it stands")).toMatch(/`npm test`.* 1 edit since/);
});

it("quotes a failing run's verdict where its output names no test", () => {
  const talk = begin()
    .run("go test ./...", "ok  \tshop/api\t0.1s\nFAIL\tshop/cart\t3.2s\nFAIL", true)
    .read("/repo/cart.go");
  const noted = talk.agent("<ledger-note>\nNext: find the test.\n</ledger-note>");
  expect(section(buildPacket(noted.request).text, "Where it stands")).toContain("shop/cart");
});
