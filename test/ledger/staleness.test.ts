import { describe, expect, it } from "vitest";
import { buildPacket } from "../../src/index.ts";
import { begin, packet, Talk } from "../support/talk.ts";

const PASSED = " Tests  4 passed (4)";
const FAILED = " FAIL  a.test.ts > rounds\n Tests  1 failed (1)";
const SCRIPT = "python3 - <<'E'\nopen('a.py', 'w').write(fixed)\nE";
const BULK_EDITS = [
  "sed -i 's/cents/pence/' src/*.js",
  "grep -rl cents src | xargs sed -i '' 's/cents/pence/'",
  "find src -name '*.js' -exec perl -pi -e 's/cents/pence/' {} +",
  "find src -name '*.snap' -delete",
  `for f in src/a.js src/b.js; do sed -i 's/cents/pence/' "$f"; done`,
  "patch -p1 < fix.diff",
  "rm src/*.js",
  "mv src/*.js lib/",
  "cp fixed/*.js src/",
  SCRIPT,
];

const freshness = (talk) => /`npm run lint` \[\w{7}\] passed, (no edits|stale)/.exec(packet(talk))?.[1];
const linted = () => begin().edit("/repo/a.ts").run("npm run lint", "");

describe("a pass", () => {
  it.each(BULK_EDITS)("is stale after %j", (command) => {
    expect(freshness(linted().run(command, ""))).toBe("stale");
  });

  it.each([
    "sed -n 1,5p src/*.js",
    "sed -i 's/a/b/' /tmp/*.txt",
    "rm -f *.log",
    "rm -rf dist/*",
    "cp src/*.js /tmp/backup/",
    'rm -rf "$work"',
    'cp src/*.js "$work"',
    "find . -name __pycache__ -exec rm -rf {} +",
    "find . -name '*.js' -exec grep -l cents {} +",
  ])("is fresh after %j", (command) => {
    expect(freshness(linted().run(command, ""))).toBe("no edits");
  });

  it.each([
    ["git merge main", "CONFLICT (content): Merge conflict in a.ts\nAutomatic merge failed; fix conflicts", "stale"],
    ["git pull && ./smoke.sh", "Fast-forward\nsmoke: 1 page is down", "stale"],
    [`${SCRIPT}\n./smoke.sh`, "smoke: 1 page is down", "stale"],
    ["git pull && ./smoke.sh", "fatal: unable to access the remote", "no edits"],
    ["git status -sb && git rebase origin/main && git push", "## main\nerror: cannot rebase", "no edits"],
    ["git checkout topic", "error: pathspec 'topic' did not match any file(s) known to git", "no edits"],
    ["npm test && git checkout main && ./smoke.sh", FAILED, "no edits"],
  ])("after %j has failed with %j is: %s", (command, output, expected) => {
    expect(freshness(linted().run(command, output, true))).toBe(expected);
  });

  it.each([
    ["npm run lint && sed -i 's/a/b/' a.ts", "stale"],
    ["npm run lint && git checkout main", "stale"],
    ["sed -i 's/a/b/' a.ts && npm run lint", "no edits"],
    ["set -o pipefail; npm run lint 2>&1 | tee lint.txt", "no edits"],
    ["npm run lint && rm -rf build", "no edits"],
    ["npm run lint > lint.txt && git commit -qam Round", "no edits"],
  ])("in the line %j is: %s", (command, expected) => {
    expect(packet(begin().edit("/repo/a.ts").run(command, ""))).toContain(`passed, ${expected}`);
  });
});

describe("an edit that only the harness noticed", () => {
  const note = (path) =>
    `<system-reminder>\nNote: ${path} was modified, either by the user or by a linter. Here it is:\n1\tx\n</system-reminder>`;
  const DOUBT = "passed, perhaps stale: a file has changed on disk";

  it.each([
    ["after the reply", linted().agent("Done.").user(note("/repo/a.ts")).user("Go on."), DOUBT],
    ["beside the check's own result", linted().user(note("/repo/a.ts")), "passed, no edits since"],
    ["to a document", linted().agent("Done.").user(note("/repo/README.md")).user("Go on."), "passed, no edits since"],
  ])("%s", (_when, talk, expected) => {
    expect(packet(talk)).toContain(expected);
  });

  it("casts doubt from a log too", () => {
    const said = linted().agent("Done.").user("Go on.").messages;
    const records = [
      ...said.map((message) => ({ type: message.role, message })),
      { type: "attachment", attachment: { type: "edited_text_file", filename: "/repo/a.ts" } },
    ];
    expect(buildPacket(records.map((record) => JSON.stringify(record)).join("\n")).text).toContain(DOUBT);
  });

  it("casts doubt on an earlier packet's check", () => {
    const talk = new Talk().user(packet(linted())).agent("Done.").user(note("/repo/a.ts")).user("Go on.");
    expect(packet(talk)).toContain(DOUBT);
  });
});

describe("a failure", () => {
  it.each(["pytest -q > /tmp/p.log 2>&1", "set -o pipefail; pytest -q | tee /tmp/p.log"])(
    "is known from the exit code of %j",
    (line) => {
      expect(packet(begin().edit("/repo/a.py").run(line, "", true))).toContain("] failed, no edits since");
    },
  );

  it.each(BULK_EDITS)("that follows %j is not called older than the edits", (command) => {
    const talk = begin()
      .run(command, "")
      .run("npm test", FAILED, true)
      .edit("/repo/b.ts")
      .run("npm test", FAILED, true);
    expect(packet(talk)).toMatch(/\] failed, no edits since/);
  });

  it.each([
    [
      "git stash -q && npm test | tail; git stash pop -q && npm test | tail",
      `${FAILED}\n${PASSED}`,
      "ran, verdict unknown",
    ],
    ["git stash -q && npm test | tail; git stash pop -q && npm test | tail", `${FAILED}\n${FAILED}`, "failed"],
    ["npm test | tail; npm test | tail", `${FAILED}\n${PASSED}`, "failed"],
  ])("in %j with %j gives: %s", (line, output, verdict) => {
    expect(packet(begin().edit("/repo/a.ts").run(line, output))).toContain(`] ${verdict}`);
  });
});
