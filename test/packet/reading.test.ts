import { describe, expect, it } from "vitest";
import { buildPacket } from "../../src/index.ts";
import { section, Talk } from "../support/talk.ts";

const under = (heading, talk, options) => section(buildPacket(talk.request, options).text, heading);
const begin = () => new Talk().user("Please add refunds to the billing service.");
const replace = (talk, path, old_string, new_string) =>
  talk.tool("Edit", { file_path: path, old_string, new_string }, "Updated.");

describe("what was built", () => {
  const code = [
    "// Refund is money on its way back.",
    "type Refund struct {\n\tCents int\n}",
    "",
    "// Issue never exceeds the charge.",
    "func Issue(\n\tcharge Charge,\n) error {\n\treturn send(charge)\n}",
  ].join("\n");
  const write = (path) => begin().tool("Write", { file_path: path, content: code }, "Created.");

  it("is a short type whole, and a function by its comment and signature", () => {
    const files = under("Files changed", write("/repo/refund.go"));
    expect(files).toContain("refund.go (created): Refund, Issue");
    expect(files).toContain('"// Refund is money on its way back.\n type Refund struct {\n Cents int\n }"');
    expect(files).toContain('"// Issue never exceeds the charge.\n func Issue(\n charge Charge,\n ) error { …"');
  });

  it("leaves out the body of a type that a later edit went into", () => {
    const files = under(
      "Files changed",
      replace(write("/repo/refund.go"), "/repo/refund.go", "Cents int", "Cents int64"),
    );
    expect(files).toContain('type Refund struct { …"');
  });

  it("is only names in a test file", () => {
    expect(under("Files changed", write("/repo/refund_test.go")).trim()).toMatch(/\(created\): Refund, Issue$/);
  });
});

describe("a removed declaration", () => {
  const removed = () => replace(begin(), "/repo/pay.py", "def old_total(order):\n  return 0", "");

  it("is a loose end until a check has run", () => {
    expect(under("Files changed", removed())).toContain("old_total (removed)");
    expect(under("Loose ends", removed())).toMatch(/No test.*pay\.py/);
    expect(under("Loose ends", removed().run("pytest", "4 passed in 0.1s"))).toBe("");
  });
});

describe("the background of a short request", () => {
  const worked = () => {
    const talk = new Talk()
      .user("Refunds should go back to the card that was charged.")
      .agent("Shall I start?")
      .user("ok");
    for (const name of ["a", "b", "c", "d"]) talk.edit(`/repo/${name}.ts`);
    return talk;
  };

  it("is the request behind the edits", () => {
    const talk = worked().agent("Done.").user("and the tests?");
    expect(under("Goal", talk)).toMatch(/^Goal\n.*the card that was charged/);
    expect(under("The user's newest", talk)).toContain("and the tests?");
  });

  it.each([
    ["yes, and clear the context first", false],
    ["commit and push the changes please", false],
    ["Never touch the ledger tables from now on.", false],
    ["Why does the gateway charge a fee for refunds?", false],
    ["はい、続けて", false],
    ["Can we refund to a gift card as well?", true],
    ["Add paging to the orders API.", true],
    ["ok, now add rate limiting to the login endpoint", true],
    ["注文一覧にページ送りを追加してください", true],
  ])("gives way to %j as the goal: %s", (said, isTask) => {
    const goal = under("Goal", worked().agent("Done.").user(said));
    expect([goal.includes(said), goal.includes("the card that was charged")]).toEqual([isTask, !isTask]);
  });

  it("is the question that it answers, though a remark with code follows that", () => {
    const talk = begin().agent("**Move it?** That keeps `pay` free of cycles.").user("yes");
    expect(under("The user's newest", talk)).toContain("Move it?");
  });
});

it("keeps a short code block whole or not at all, at every budget", () => {
  const lines = ['"currency": "EUR",', '"rounding": "bankers",', '"ceiling": 5000'];
  const talk = begin()
    .agent(`The agreed settings:\n\`\`\`json\n{\n${lines.join("\n")}\n}\n\`\`\``)
    .busy(3);
  const counts = new Set();
  for (let budget = 150; budget < 1500; budget += 15) {
    const { text } = buildPacket(talk.request, { budget });
    counts.add(lines.filter((line) => text.includes(line)).length);
  }
  expect([...counts].sort()).toEqual([0, 3]);
});

it("says that a check needed to leave the sandbox", () => {
  const talk = begin().tool(
    "shell",
    { command: "pytest", sandbox_permissions: "require_escalated" },
    "4 passed in 0.1s",
  );
  expect(under("Where it stands", talk)).toContain("`pytest` outside the sandbox");
});

it("finds the chosen option in the reply before one that only weighs the options", () => {
  const talk = begin()
    .agent("Two ways:\n1. Refund at once\n2. Queue refunds overnight\nWhich one?")
    .user("How much work would the second one be for us?")
    .agent("About ten times that of option (1). Shall I do (1)?")
    .user("let's do 2");
  expect(under("The user's newest", talk)).toContain("2. Queue refunds overnight");
});

it("keeps how the newest request ended, though old requests would fill the budget", () => {
  const talk = new Talk().busy(30).user("Is it the same in both modes?").agent("It is: both call one helper.");
  expect(buildPacket(talk.request, { budget: 300 }).text).toContain("It is: both call one helper.");
});

it.each([
  ["I never understood this module.", false],
  ["I never understood this module. Never edit it.", true],
])("%j is protected as a rule: %s", (said, isProtected) => {
  const { events } = buildPacket(new Talk().user(said).agent("Noted.").busy(1).request).receipt;
  expect(events.find(({ text }) => text === said).mustPreserve).toBe(isProtected);
});

it("gives a short choice the paragraph after it as its reason", () => {
  const talk = begin().agent("I'm going with a queue.\n\nForking for each job doubled the memory on staging.").busy(1);
  const { events } = buildPacket(talk.request).receipt;
  const pointerOf = (words) => events.find(({ text }) => text.includes(words));
  expect(pointerOf("going with").dependsOn).toContain(pointerOf("Forking").pointer);
});

describe("after errands", () => {
  const interrupted = () =>
    new Talk()
      .user("The invoices show the wrong tax rate for Norway, so correct them.")
      .run("billing reissue --country NO", "queued as batch B-7741")
      .user("Unrelated: which of our two office printers should we replace first, given their age and cost?")
      .agent("The older one, on the second floor.")
      .user("Also draft me a short line to thank the support team for last week.")
      .agent("Thank you all for a calm and quick week.");

  it.each([
    "Now finish up the invoice work.",
    "Where were we? Back to the invoices, please.",
    "They need it soon. Please finish.",
  ])("%j goes back to the task", (said) =>
    expect(under("Goal", interrupted().user(said))).toMatch(/^Goal\n.*wrong tax rate/),
  );

  it("still tells of an unknown command, with its answer", () => {
    expect(buildPacket(interrupted().busy(15).request, { budget: 2000 }).text).toMatch(
      /`billing reissue --country NO`.*\n "queued as batch B-7741"/,
    );
  });
});

it("a colour code that opens a quote goes whole", () => {
  const { text } = buildPacket(new Talk().user("\x1b[32mNever edit the vendor folder.\x1b[0m").request);
  expect(text).toContain('"Never edit the vendor folder."');
});
