import { describe, expect, it } from "vitest";
import { buildPacket } from "../../src/index.ts";
import { begin, packet, section, Talk } from "../support/talk.ts";

const cwd = (folder) => `<environment_context><cwd>${folder}</cwd></environment_context>`;
const keep = (talk) => talk;

/** The packet of a history whose first part was replaced by its packet. */
const resumed = (before, after) => packet(after(new Talk().user(packet(before(begin())))));

/** What a packet says must not depend on where its history was compacted before. */
function expectBothWays(heading, before, after, pattern) {
  expect(section(packet(after(before(begin()))), heading)).toMatch(pattern);
  expect(section(resumed(before, after), heading)).toMatch(pattern);
}

it("carries nothing from under an unknown heading", () => {
  const pinned = buildPacket(begin().request, { pins: ["Release on Friday"] }).text;
  const earlier = pinned.replace(/(?<=Release on Friday"\n)/, "\n## Weather\nIt rains today.\n");
  expect(earlier).toContain("It rains");
  const later = packet(new Talk().user(earlier).edit("/repo/a.ts"));
  expect(later).toContain("Release on Friday");
  expect(later).not.toContain("It rains");
});

it("a quoted path still names its file when the root has moved", () => {
  const [first, second] = ["/home/dev/projects/shop", "/home/dev/projects/site"];
  const said = `We'll use ${first}/src/cart.ts, because lib/…/totals.ts is gone.`;
  const earlier = packet(new Talk().user(cwd(first)).user("Find where totals are computed.").agent(said));
  expect(earlier).toContain("use …/src/cart.ts");
  const later = new Talk().user(earlier).read(`${first}/a.ts`).user(cwd(second)).edit(`${second}/b.ts`);
  expect(packet(later)).toContain(said);
});

describe("a cut before a slash", () => {
  const root = "/home/dev/projects/shop";
  const start = (folder = root) => new Talk().user(cwd(folder)).user("Find where totals are computed.");
  const stays = (earlier) => packet(new Talk().user(earlier).read(`${root}/a.ts`));
  const moves = (earlier, from = root) =>
    packet(new Talk().user(earlier).read(`${from}/a.ts`).user(cwd("/other")).edit("/other/b.ts"));

  it.each(["…/vendor/tax.ts", "https://…/rates"])("is not the root where the agent wrote %s", (path) => {
    const said = (own) => `We'll use ${own}, because ${root}/src/cart.ts is gone.`;
    expect(moves(stays(packet(start().agent(said(path)))))).toContain(said(path.replace("…", "...")));
  });

  it("is not a root that was too short to abridge, in a stored packet", () => {
    const earlier = packet(start("/repo").agent("We'll use X/tax.ts, because it rounds.")).replace("X/", "…/");
    expect(moves(earlier, "/repo")).toContain("use …/tax.ts");
  });

  it("is not the root where a quote leaves out what went before a path", () => {
    const filler = `Looking at ${"this and that, ".repeat(40)}in turn.`;
    const talk = start().agent(`${filler}\n/etc/shop.conf is the cause, because it sets the rounding mode.`);
    talk.user("Now round the taxes on every invoice in the same way.");
    expect(moves(buildPacket(talk.request, { budget: 200 }).text)).toContain('"… /etc/shop.conf is the cause');
  });

  it("stays the root in a task and in a plan's title", () => {
    const talk = start()
      .tool("ExitPlanMode", { plan: `# Split ${root}/cart.ts\n\nMove the rounding.` }, "User has approved your plan.")
      .tool("TaskCreate", { subject: `Fix ${root}/a.ts`, description: `See ${root}/b.ts` }, "Task #1 created");
    const text = moves(stays(packet(talk)));
    expect(section(text, "Tasks")).toContain(`Fix ${root}/a.ts (task 1)\n "See ${root}/b.ts"`);
    expect(section(text, "Goal")).toContain(`"Split ${root}/cart.ts"`);
  });

  it("leaves a pin as it was given", () => {
    const pin = `Keep …/tax.ts and ${root}/cart.ts`;
    expect(moves(stays(buildPacket(start().request, { pins: [pin] }).text))).toContain(pin);
  });
});

describe("uncommitted edits behind a packet", () => {
  const edited = (talk) => talk.run("git branch --show-current", "main").edit("/repo/a.ts").edit("/repo/b.ts");

  it.each([
    ["another edit", (talk) => talk.edit("/repo/c.ts").edit("/repo/a.ts"), /seen: a\.ts, c\.ts, b\.ts\./],
    ["a shell edit", (talk) => talk.run("sed -i s/x/y/ a.ts", ""), /seen: a\.ts, b\.ts\./],
    [
      "a commit of one",
      (talk) => talk.run("git add a.ts && git commit -m A", "[main 1a2b3c4] A\n 1 file changed"),
      /seen: b\.ts\./,
    ],
    ["a reset of another repository", (talk) => talk.run("git -C /other reset --hard", ""), /seen: b\.ts, a\.ts\./],
    ["a clean tree and an edit", (talk) => talk.run("git status -s", "").edit("/repo/c.ts"), /seen: c\.ts\.$/m],
    [
      "a switch by the user",
      (talk) => talk.run("git branch --show-current", "topic"),
      /^In \/repo, on branch topic\.$/m,
    ],
  ])("follow %s", (_, after, pattern) => expectBothWays("State", edited, after, pattern));

  it("allow for those that were not named, until all is committed", () => {
    const many = (talk) => [..."abcdefghij"].reduce((each, name) => each.edit(`/repo/${name}.ts`), talk);
    expect(resumed(many, (talk) => talk.edit("/repo/k.ts"))).toMatch(/seen: k\.ts, j\.ts, .*e\.ts and perhaps more\./);
    const committed = (talk) => talk.run("git commit -am All", "[main 1a2b3c4] All").edit("/repo/k.ts");
    expectBothWays("State", many, committed, /seen: k\.ts\.$/m);
  });

  it("stay in git's own listing while all of it holds", () => {
    const listed = (talk) => edited(talk).run("git status -s", " M a.ts\n M b.ts");
    expect(resumed(listed, (talk) => talk.edit("/repo/c.ts"))).toMatch(
      /seen: c\.ts\. Earlier: git status .*: b\.ts, a\.ts\./,
    );
    expect(resumed(listed, (talk) => talk.run("git restore a.ts", ""))).toMatch(/seen: b\.ts\.$/m);
  });

  it.each([
    ["staged before the packet", (talk) => talk.edit("/repo/a.ts").run("git add a.ts", ""), 2],
    ["listed as a folder", (talk) => talk.run("git status -s", "?? lib/"), 1],
  ])("go with a commit that may have held them, %s", (_, before, count) => {
    const commit = (talk) =>
      talk
        .edit("/repo/lib/b.ts")
        .run("git add lib/b.ts && git commit -m B", `[main 1a2b3c4] B\n ${count} files changed`);
    expectBothWays("State", before, commit, /"B", no push seen since\.$/m);
  });

  it("are named once where no directory is known", () => {
    const edit = (talk) => talk.run("sed -i s/x/y/ lib/c.ts", "");
    const earlier = packet(edit(new Talk().user("Fix it.").read("/srv/shop/lib/b.ts").edit("/srv/shop/a.ts")));
    expect(packet(edit(new Talk().user(earlier)))).toContain("seen: lib/c.ts, a.ts.");
  });
});

describe("the place of a packet's work", () => {
  const committed = (talk) => talk.edit("/repo/a.ts").run("git commit -am A", "[main 1a2b3c4] A");
  const movesOn = (talk) => talk.user(cwd("/other")).edit("/other/b.ts");

  it("stays when the shell goes further in", () => {
    expectBothWays("State", committed, (talk) => talk.user(cwd("/repo/web")).read("/repo/web/a.ts"), /^In \/repo, on/m);
  });

  it("is spelled out in its lines when the work moves, through any number of packets", () => {
    const checked = (talk) => committed(talk).read("/repo/lib/c.ts").run("npm test", "1 failed", true);
    const moved = resumed(checked, (talk) => movesOn(talk.read("/repo/a.ts")));
    for (const text of [moved, packet(new Talk().user(moved).read("/other/c.ts"))]) {
      expect(text).toMatch(/^In \/other\. .*Also committed in \/repo, last 1a2b3c4 "A"\.$/m);
      expect(section(text, "Files changed")).toMatch(/^b\.ts \(edited\).*\n\/repo\/a\.ts \(edited\)/m);
      expect(text).toMatch(/^\/repo\/lib\/ c\.ts$/m);
      expect(text).toMatch(/`npm test` in \/repo \[\w+\] failed/);
    }
  });

  it("is the project's new folder, where the history resumes in an unrelated one", () => {
    const text = resumed((talk) => talk.edit("/repo/a.ts"), movesOn);
    expect(text).toContain("In /other. Uncommitted, as far as seen: b.ts, a.ts.");
  });

  it("is not that of a history that the packet was pasted into", () => {
    const talk = new Talk().user("Fix the mailer.").edit("/mail/a.ts").edit("/mail/b.ts");
    const text = packet(talk.user(packet(committed(begin()))).read("/mail/c.ts"));
    expect(text).not.toMatch(/^In \/repo/m);
    expect(text).toContain("Paths are from /mail. Uncommitted, as far as seen: b.ts, a.ts.");
    expect(section(text, "Files changed")).toMatch(/^\/repo\/a\.ts \(edited\)/m);
  });

  it("is not given to the relative paths of a history that the packet was pasted into", () => {
    const pasted = packet(committed(begin()).run("npm test", "1 failed", true));
    const text = packet(new Talk().user("Fix the mailer.").edit("a.ts").user(pasted).edit("b.ts"));
    expect(text).not.toContain("Paths are from");
    expect(section(text, "Files changed").match(/^\S+(?= \(edited)/gm)).toEqual(["b.ts", "a.ts", "/repo/a.ts"]);
    expect(text).toContain("`npm test` in /repo [");
  });

  it("stays with its own lines when another packet is pasted after it", () => {
    const own = new Talk()
      .user(cwd("/mail"))
      .user("Fix the mailer.")
      .edit("/mail/a.ts")
      .run("make test", "1 failed", true);
    const talk = new Talk()
      .user(packet(own))
      .edit("/mail/b.ts")
      .user(packet(committed(begin())))
      .edit("/mail/c.ts");
    const text = packet(talk);
    expect(text).toContain("Paths are from /mail.");
    expect(section(text, "Files changed").match(/^\S+(?= \(edited)/gm)).toEqual(["c.ts", "b.ts", "a.ts", "/repo/a.ts"]);
    expect(text).toMatch(/Earlier: `make test` \[\w+\] failed/);
    expect(packet(talk.run("cd /mail && make test", "4 passed"))).not.toMatch(/\] failed/);
  });

  it("marks a commit that git has moved on from", () => {
    expectBothWays(
      "State",
      committed,
      (talk) => talk.run("git pull", "Fast-forward"),
      /"A".*; a git pull came after it\./,
    );
  });
});

describe("a file behind a packet", () => {
  const source = "export function roundTotal(order) {}";
  const created = (talk) => talk.tool("Write", { file_path: "/repo/lib/a.ts", content: source }, "File created");

  it.each([
    ["stays new, with its names", (talk) => talk.edit("/repo/lib/a.ts"), /^lib\/a\.ts \(created\): roundTotal/m],
    ["goes with its folder", (talk) => talk.run("rm -rf lib", "").edit("/repo/b.ts"), /^lib\/a\.ts \(deleted\)/m],
    ["is new under any name", (talk) => talk.run("mv lib/a.ts lib/b.ts", ""), /^lib\/b\.ts \(created\)/m],
  ])("%s", (_, after, pattern) => expectBothWays("Files changed", created, after, pattern));

  it.each([
    ["a call of it", "return roundTotal(order);", /\(created\): roundTotal$/m],
    ["its bare name", "roundTotal", /\(created\)$/m],
  ])("keeps a name unless it is renamed, where an edit replaces %s", (_, old_string, pattern) => {
    const edit = (talk) => talk.tool("Edit", { file_path: "/repo/lib/a.ts", old_string, new_string: "x" }, "Updated.");
    expectBothWays("Files changed", created, edit, pattern);
  });

  it.each([
    ["the rest of its declaration", "roundTotal(", 0],
    ["its declaration, many edits ago", "export function roundTotal(order) {", 70],
  ])("loses a name where an edit replaces %s", (_, old_string, laterEdits) => {
    function edit(talk: Talk): Talk {
      talk.tool("Edit", { file_path: "/repo/lib/a.ts", old_string, new_string: "roundSum(" }, "Updated.");
      for (let count = 0; count < laterEdits; count++) talk.edit("/repo/lib/a.ts");
      return talk;
    }
    expect(section(resumed(created, edit), "Files changed")).toMatch(/\(created\)$/m);
  });

  it("loses its names when it is written whole", () => {
    const rewritten = (talk) =>
      talk.tool("Write", { file_path: "/repo/lib/a.ts", content: "export function roundTax() {}" }, "Done");
    expectBothWays("Files changed", created, rewritten, /^lib\/a\.ts \(created\): roundTax$/m);
  });

  it("keeps the word of a discard, and the lines that were read", () => {
    const dropped = (talk) =>
      talk
        .edit("/repo/a.ts")
        .run("git restore a.ts", "")
        .tool("Read", { file_path: "/repo/b.ts", offset: 5, limit: 10 }, "x");
    const after = (talk) => talk.run("test -f x && rm a.ts; ls", "");
    expectBothWays("Files changed", dropped, after, /drop its uncommitted edits; perhaps deleted since\)/);
    expectBothWays("Files read", dropped, after, /b\.ts L5-14/);
  });

  it("keeps a comma in its name when the root moves", () => {
    const moves = (talk) => talk.read("/repo/c.ts").user(cwd("/other")).edit("/other/b.ts");
    expectBothWays("Files changed", (talk) => talk.edit("/repo/a, b.txt"), moves, /^\/repo\/a, b\.txt \(edited/m);
  });

  it("keeps the name that it was moved from", () => {
    const moved = (talk) => talk.run("mv old.ts new.ts", "");
    expectBothWays(
      "Files changed",
      moved,
      (talk) => talk.edit("/repo/new.ts"),
      /^new\.ts \(moved from old\.ts, and edited\)/m,
    );
  });

  it("that was read is not new when it is written, and is listed once", () => {
    const read = (talk) => talk.read("/repo/lib/a.ts").read("/repo/lib/b.ts").read("/repo/lib/c.ts");
    const after = (talk) => talk.run("echo 1 > lib/a.ts", "").read("/repo/lib/b.ts");
    expectBothWays("Files changed", read, after, /^lib\/a\.ts \(edited\)/m);
    expectBothWays("Files read", read, after, /^Files read\nlib\/ b\.ts · c\.ts\n\n/);
  });

  it("stays unchecked until a check runs", () => {
    expectBothWays("Loose ends", created, (talk) => talk.edit("/repo/b.ts"), /changes to b\.ts, lib\/a\.ts$/m);
    const edited = (talk) => talk.edit("/repo/a.ts");
    expect(resumed(edited, (talk) => talk.run("git restore a.ts", ""))).not.toContain("Loose ends");
    expect(resumed(created, (talk) => talk.run("npm test", "4 passed"))).not.toContain("Loose ends");
  });
});

describe("a failure behind a packet", () => {
  const stands = (failed, after) => {
    const failing = (talk) => talk.run(failed, "FAILED t.py::test_total\n1 failed", true);
    const results = [packet(after(failing(begin()))), resumed(failing, after)].map((text) => /\] failed/.test(text));
    expect(results[0]).toBe(results[1]);
    return results[1];
  };
  const passing =
    (...commands) =>
    (talk) =>
      commands.reduce((each, command) => each.run(command, "4 passed"), talk.edit("/repo/a.py"));

  it("stands when the same words pass in another folder", () => {
    expect(stands("cd /repo/web && npm test", passing("cd /repo/api && npm test"))).toBe(true);
    expect(stands("cd /repo/web && npm test", passing("cd /repo/web && npm test"))).toBe(false);
  });

  it("ends when its parts pass one by one", () => {
    expect(stands("make lint && make test", passing("make test", "make lint"))).toBe(false);
  });

  const long = (files) => `pytest ${Array.from({ length: files }, (_, at) => `tests/t${at}.py`).join(" ")}`;

  it("of a long command ends when that passes, or all of the tests do", () => {
    expect([stands(long(30), passing(long(30))), stands(long(30), passing("pytest"))]).toEqual([false, false]);
  });

  it("of a long command keeps its place when the root moves", () => {
    const root = "/home/dev/projects/shop/services/billing";
    const command = long(25).replaceAll("tests/", `${root}/`);
    const earlier = packet(new Talk().user(cwd(root)).user("Fix it.").run(command, "1 failed", true));
    const later = new Talk().user(earlier).read(`${root}/a.py`).user(cwd("/other")).edit("/other/b.py");
    expect(packet(later)).toContain(`\`${command}\` in ${root} [`);
  });

  it("stands after a command that differs only in words too many to compare", () => {
    const command = long(45).replaceAll("tests/", "");
    const failing = (talk) => talk.run(`${command} a.py`, "1 failed", true);
    expect(resumed(failing, passing(`${command} b.py`))).toMatch(/\] failed/);
  });

  it.each([20, 36])("stands after a command that differs only after its first %i files", (files) => {
    const command = long(files).replaceAll("tests/", "tests/unit/");
    expect(stands(`${command} a.py`, passing(`${command} b.py`))).toBe(true);
  });

  it("stands after a pass in another subshell, or a second look that hides the verdict", () => {
    expect(stands("(cd web && npm test)", passing("(cd api && npm test)"))).toBe(true);
    expect(stands("npm test", (talk) => talk.run("npm test | head -1", "> shop@1.0.0 test"))).toBe(true);
  });

  it("of two subshells ends only when both pass", () => {
    const both = (folder) => `(cd ${folder} && npm test) && (cd web && npm test)`;
    expect([stands(both("api"), passing(both("api"))), stands(both("api"), passing(both("cli")))]).toEqual([
      false,
      true,
    ]);
  });

  it("of CI ends with a push", () => {
    const pushed = (talk) => talk.run("git push", "To g:a/b\n   1111111..9c41e07  main -> main");
    expect([stands("gh pr checks", pushed), stands("gh pr checks", passing())]).toEqual([false, true]);
  });
});

describe("tasks behind a packet", () => {
  const create = (talk, id, subject) => talk.tool("TaskCreate", { subject }, `Task #${id} created successfully`);
  const planned = (talk) => create(create(talk, 1, "Round totals"), 2, "Round taxes (#12)");

  it("are ticked off by their ids, and stay beside new ones", () => {
    const after = (talk) => create(talk.tool("TaskUpdate", { taskId: "1", status: "completed" }, "Updated"), 3, "Ship");
    const list =
      /^completed: Round totals \(task 1\)\npending: Round taxes \(#12\) \(task 2\)\npending: Ship \(task 3\)$/m;
    expectBothWays("Tasks", planned, after, list);
  });

  it("can be reopened", () => {
    const update = (status) => (talk) => talk.tool("TaskUpdate", { taskId: "1", status }, "Updated");
    expectBothWays(
      "Tasks",
      (talk) => update("completed")(planned(talk)),
      update("in_progress"),
      /^in progress: Round totals/m,
    );
  });

  describe("go stale as in the whole history, with a packet after each request", () => {
    const task = (topic) => (talk) =>
      talk
        .user(`Rewrite the ${topic} module so that it streams its rows to the client.`)
        .edit(`/repo/${topic}.ts`)
        .agent("Done.");
    const goOn = (talk) => talk.user("Go on.").edit("/repo/a.ts").agent("Done.");

    it.each([
      ["three new tasks", [task("export"), task("search"), task("upload")], false],
      ["a new task and two go-aheads", [task("export"), goOn, goOn], false],
      ["two new tasks", [task("export"), task("search")], true],
      ["go-aheads alone", [goOn, goOn, goOn, goOn], true],
    ])("after %s", (_, turns, stay) => {
      const start = () => planned(begin()).agent("Planned.");
      const whole = packet(turns.reduce((talk, turn) => turn(talk), start()));
      const chained = turns.reduce((text, turn) => packet(turn(new Talk().user(text))), packet(start()));
      expect([whole, chained].map((text) => text.includes("pending: Round totals"))).toEqual([stay, stay]);
    });
  });

  it("give way to a whole new list", () => {
    const after = (talk) => talk.tool("TodoWrite", { todos: [{ content: "Ship", status: "pending" }] }, "Done");
    expectBothWays("Tasks", planned, after, /^Tasks\npending: Ship\n\n/);
  });
});

describe("the goal behind a packet", () => {
  const working = (talk) =>
    talk
      .edit("/repo/a.ts")
      .agent("The totals round now.")
      .user("Round the taxes on every invoice in the same way, and show them per line.");
  const edits = (talk) => talk.edit("/repo/c.ts");

  it("stays, though its calls are out of sight", () => {
    const asked = (talk) => talk.agent("Done.").user("Why is the tax off by one cent?").edit("/repo/tax.ts");
    expectBothWays("Goal", asked, (talk) => talk.read("/repo/a.ts"), /Why is the tax off/);
  });

  it("is not replaced by an answer to a question tool", () => {
    const question = "Which mode?";
    const answer = `User has answered your questions: "${question}"="Round half to even in every currency". You can now continue.`;
    const answered = (talk) => edits(working(talk).tool("AskUserQuestion", { questions: [{ question }] }, answer));
    expectBothWays("Goal", answered, edits, /show them per line\."\n\n$/);
    expect(resumed(answered, edits)).toContain("Round half to even");
  });

  it("is not called done where the user broke in", () => {
    const brokenInto = (talk) =>
      edits(working(talk).agent("The cause is that `taxOf` truncates, because it uses `Math.floor`."))
        .user("Use the helper in money.ts for that, not your own.")
        .read("/repo/money.ts");
    expectBothWays("Goal", brokenInto, edits, /show them per line\."\n\n$/);
  });

  it("keeps its plan's title, and tells how far the agent is", () => {
    const plan = "# Round in one place\n\nMove all rounding into `money.ts`.";
    const approved = (talk) => talk.tool("ExitPlanMode", { plan }, "User has approved your plan.");
    expectBothWays("Goal", approved, edits, /^The latest approved plan \[\w+\]: "Round in one place"$/m);
    expectBothWays("Where", approved, edits, /Last step: edited c\.ts/);
  });
});

it("a dead end carries on", () => {
  const stuck = (talk) => talk.run("pytest", "bash: pytest: command not found", true).run("uv run pytest", "4 passed");
  expectBothWays("Dead ends", stuck, keep, /command not found"; then `uv run pytest` worked/);
});
