import { describe, expect, it } from "vitest";
import { begin, packet } from "../support/talk.ts";

const pytest = (reason = "assert -1 == 3") =>
  `FAILED tests/test_a.py::test_add - ${reason}\n1 failed, 2 passed in 0.1s`;
const vitest = (reason) => ` FAIL  test/sum.test.ts > adds\n${reason}\n Tests  1 failed | 2 passed (3)`;
const ASSERTION = "AssertionError: expected -1 to be 3";
const UNITTEST =
  "FAIL: test_add (tests.test_a.Sums.test_add)\nAssertionError: -1 != 3\nRan 3 tests in 0.1s\nFAILED (failures=1)";
const PASSED = "2 passed in 0.1s";
const isOpen = (talk) => /\] failed/.test(packet(talk));
const edited = () => begin().edit("/repo/a.py");

describe("a failure stays open", () => {
  it.each([
    ["python3 -m unittest", UNITTEST, "python3 -m unittest tests.test_b"],
    ["pytest tests", pytest(), "pytest unit"],
    ["npm test", vitest(ASSERTION), "npm test -- cart"],
    ["make test", pytest(), "make test ARGS='-k mul'"],
    ["pytest", pytest(), "pytest tests/test_b.py"],
    ["pytest", pytest(), "pytest other/tests"],
    ["pytest", "ERROR tests/test_a.py - ImportError\n1 error in 0.1s", "pytest tests/test_a.py"],
    ["pytest -x", pytest(), "pytest tests/test_a.py"],
  ])("in %j, where only another part has passed", (command, output, rerun) => {
    expect(isOpen(edited().run(command, output, true).edit("/repo/a.py").run(rerun, PASSED))).toBe(true);
  });

  it("where the line that would have run it again stopped before it", () => {
    const talk = edited()
      .run("vitest run", vitest(ASSERTION), true)
      .run("tsc --noEmit && vitest run", "a.ts(1,1): error TS2322: Type 'number' is wrong.", true)
      .edit("/repo/a.ts")
      .run("tsc --noEmit", "");
    expect(packet(talk)).toMatch(/`vitest run` \[\w+\] failed/);
  });
});

describe("a failure is over", () => {
  it.each([
    ["python3 -m unittest", UNITTEST, "python3 -m unittest tests.test_a"],
    ["pytest", pytest(), "pytest tests"],
    ["pytest", pytest(), "pytest tests/test_a.py"],
    ["npm test", vitest(ASSERTION), "npm test -- sum"],
    ["make test", pytest(), "make test lint V=1"],
    ["vitest", vitest(ASSERTION), "vitest run"],
  ])("in %j, once the part that failed has passed", (command, output, rerun) => {
    expect(isOpen(edited().run(command, output, true).edit("/repo/a.py").run(rerun, PASSED))).toBe(false);
  });

  it("once the only file that it ran is deleted", () => {
    const failed = () => edited().run("pytest tests/test_a.py", pytest(), true);
    const lines = [
      "rm tests/test_a.py",
      "git mv tests/test_a.py tests/test_b.py",
      "rm tests/test_a.py; touch tests/test_a.py",
    ];
    expect(lines.map((line) => isOpen(failed().run(line, "")))).toEqual([false, true, true]);
  });
});

it.each([
  "cp a.py /tmp/a.bak && sed -i 's/+/-/' a.py && pytest | tail -3; cp /tmp/a.bak a.py",
  "sed -i 's/+/-/' a.py && pytest | tail -3; git checkout a.py",
  "git checkout -q HEAD~1 && pytest | tail -3; git checkout -q main",
  "git worktree add -q /tmp/base HEAD && (cd /tmp/base && pytest | tail -3); git worktree remove /tmp/base",
])("a failure that %j provokes and undoes is none", (line) => {
  const talk = edited().run("pytest", PASSED).run(line, pytest());
  expect([isOpen(talk), /`pytest` \[\w+\] passed/.test(packet(talk))]).toEqual([false, true]);
});

it.each([
  [ASSERTION, true],
  ["ReferenceError: c is not defined", false],
])("a test that failed before the edits, and now gives %j, is not their doing: %s", (reason, isOld) => {
  const talk = begin()
    .run("npm test", vitest(ASSERTION), true)
    .edit("/repo/a.ts")
    .run("npm test", vitest(reason), true);
  expect(packet(talk).includes("as it did without the edits")).toBe(isOld);
});

it("a push that finds nothing to send is no failed one", () => {
  const talk = begin()
    .run("git push origin topic", "error: src refspec topic does not match any", true)
    .run("git push origin main", "Everything up-to-date");
  expect(packet(talk)).not.toContain("The last push failed");
});

it.each([
  "rm -f test.db; pytest | tail -3; rm -f test.db",
  "rm -f out.json; pytest | tee out.json",
  "sed -i 's/+/-/' a.py; pytest | tail -3; git checkout -- README.md",
])("a failure in %j, which only tidies up, is one", (line) => {
  expect(isOpen(edited().run("pytest", PASSED).run(line, pytest()))).toBe(true);
});

it("a filter that finds nothing fails no check", () => {
  expect(isOpen(edited().run("set -o pipefail; pytest | tee out.log | grep FAIL", "", true))).toBe(false);
});
