import { describe, expect, it } from "vitest";
import { buildPacket, compact } from "../../src/index.ts";
import { Talk } from "../support/talk.ts";

const VERBS = "rename export inline reorder cache delete split wrap log retry mock sort".split(" ");
const NOUNS = "parser router schema worker mailer ledger cursor socket bundle widget locale cipher tariff".split(" ");
const thing = (at) => `${NOUNS[at % NOUNS.length]}${String.fromCharCode(65 + (at % 26))}${at}`;
const lineWith = (text, words) => text.split("\n").find((line) => line.includes(words));

describe("a rule for the whole job", () => {
  const RULE = "Do not touch the files under vendor/.";
  const stepRules = (talk, say, from, count) => {
    for (let at = from; at < from + count; at++) {
      talk
        .user(say(`${VERBS[at % VERBS.length]} ${thing(at)}`))
        .edit(`/repo/${thing(at)}.ts`)
        .agent("Done.");
    }
    return talk;
  };

  it.each([
    (what) => `For this step, don't ${what}.`,
    (what) => `Fix the next one, and do not ${what}.`,
    (what) => `Never ${what}.`,
  ])("outranks 300 later ones such as %s", (say) => {
    const talk = stepRules(new Talk().user(RULE).agent("Understood."), say, 0, 300);
    expect(buildPacket(talk.request, { budget: 800 }).text).toContain(RULE);
  });

  it("outranks those on both sides of it, where it says that it lasts", () => {
    const say = (what) => `Fix the next one, and do not ${what}.`;
    const talk = stepRules(new Talk(), say, 0, 100).user("From now on, sign every commit.").agent("Understood.");
    expect(buildPacket(stepRules(talk, say, 100, 100).request, { budget: 1200 }).text).toContain("sign every commit");
  });
});

it.each([
  [0, false],
  [0, true],
  [12, false],
])(
  "keeps words with no cue through 40 compactions, typed before number %i, with work after them: %s",
  (typedAt, leadsToWork) => {
    const habits = ["amounts are in cents", "los precios van sin IVA"];
    let messages = [];
    let packet = "";
    for (let round = 0; round < 40; round++) {
      const talk = new Talk();
      for (const habit of round === typedAt ? habits : []) {
        talk.user(habit);
        if (leadsToWork) talk.edit("/repo/price.ts");
        talk.agent("Understood.");
      }
      for (let at = round * 6; at < round * 6 + 6; at++) {
        talk
          .user(`Could be nice to ${VERBS[at % VERBS.length]} ${thing(at)} so the ${thing(at * 7)} gets simpler.`)
          .read(`/repo/${thing(at)}.ts`, `export const ${thing(at)} = build(${at});\n`.repeat(40))
          .edit(`/repo/${thing(at)}.ts`)
          .agent(`${thing(at)} is changed, and ${thing(at * 7)} now calls it directly.`);
      }
      const fresh = JSON.parse(JSON.stringify(talk.messages).replaceAll("toolu_", `toolu_${round}_`));
      const result = compact(
        { model: "test", messages: [...messages, ...fresh] },
        { budget: 2400, packetBudget: 1200 },
      );
      [messages, packet] = [result.request.messages, result.packet];
    }
    for (const habit of habits) expect(lineWith(packet, habit)).toMatch(/^user \[/);
  },
);

describe("words that were taken back", () => {
  it.each([
    ["Never push to main.", "You can push to main now."],
    ["Don't touch the migrations folder.", "Forget what I said about the migrations folder."],
    ["Do not add dependencies.", "Adding dependencies is fine now."],
    ["Never modify the migrations folder.", "You can change migrations now."],
    ["Don't commit.", "Go ahead and commit."],
    ["Don't use mocks.", "Mocks are fine."],
    ["Do not modify the tests.", "Changing the tests is fine."],
    ["Do not modify the tests.", "You can fix the tests."],
    ["Don't run the browser tests locally.", "You can run the browser tests now."],
    ["Don't use mocks.", "No, use mocks."],
    ["No mocks, ever.", "Actually, mocks."],
    ["Don't commit anything yet.", "Looks good, commit it and push."],
    ["Do not push until I say so.", "ok push"],
    ["Tidy the parser, but don't commit the changes.", "Can you commit this?"],
    ["Don't run the migrations.", "Now run the migrations on staging."],
    ["Never push to main.", "Go ahead and push to main."],
  ])("%j is marked after %j, in this packet and the next", (rule, lifting) => {
    const first = buildPacket(
      new Talk().user(rule).agent("Understood.").busy(2).user(lifting).agent("Good.").busy(2, 2).request,
    ).text;
    const next = buildPacket(new Talk().user(first).agent("Continuing.").busy(1, 4).request).text;
    for (const text of [first, next]) {
      const [, pointer] = /\(perhaps taken back in \[(\w+)\]\)$/.exec(lineWith(text, rule));
      expect(lineWith(text, lifting)).toContain(pointer);
    }
  });

  it.each([
    ["Never push to main.", "You can push to main, but don't force push."],
    ["Never push to main.", "Forget what I said about never pushing to main."],
    ["Don't use npm.", "Use npm instead of pnpm."],
    ["Never push to main.", "I know I said never push to main, but you can do it now."],
    ["Never push to main.", '"Never push to main" doesn\'t apply anymore.'],
    ["Don't touch the tests.", "I said don't touch the tests, but that's fine now."],
    ["Don't use lodash.", "Never mind about lodash, it's fine."],
    ["Don't run the tests.", "Actually, why don't you run the tests now."],
    ["Don't commit.", "Actually, don't hesitate to commit."],
    ["Don't use npm.", "Actually I can't install pnpm so use npm."],
    ["Use Postgres and don't add an ORM.", "Actually use SQLite instead of Postgres, and don't add an ORM."],
    ["Don't use yarn.", "No, don't use npm, use yarn."],
    ["Never mock the database.", "You don't have to worry about mocking the database anymore."],
  ])("%j is lifted by %j, though that forbids too", (earlier, later) => {
    const talk = new Talk().user(earlier).agent("Understood.").busy(1).user(later).agent("Good.");
    expect(lineWith(buildPacket(talk.request).text, earlier)).toContain("taken back");
  });

  it.each([
    ["header teal", "No sticky header on small screens."],
    ["Never commit secrets.", "Go ahead and commit."],
    ["Do not modify the tests.", "the tests are fine, your code is wrong"],
    ["Don't touch the backend.", "no, the backend is ok, it's the stylesheet"],
    ["Never edit the migrations folder.", "you can read the migrations folder to see the schema"],
    ["Never force push.", "you can push now"],
    ["Never push to main.", "you can push to my branch"],
    ["Don't run the migrations.", "I ran the migrations myself, you can continue"],
    ["Don't push to main.", "wait, why did you push to main"],
    ["Don't use mocks.", "no, I said no mocks"],
    ["Always use pnpm.", "no, use pnpm not npm!!"],
    ["Always run the tests before committing.", "wait, run the tests before committing"],
    ["Never push to main.", "Go ahead and push."],
    ["Don't commit without asking.", "Go ahead and commit."],
    ["Don't commit.", "I'm going to review and commit."],
    ["Don't commit.", "Give me the commands to stage and commit."],
    ["Don't deploy.", "Add npm scripts for build and deploy."],
    ["Don't merge.", "Merge the two helper functions."],
    ["Don't push.", "Our CI steps are: build, test, push."],
    ["Never edit the generated files.", "Edit the generated files list in .gitignore."],
    ["Don't commit or push.", "Go ahead and commit."],
    ["Don't commit. Never touch vendor.", "Go ahead and commit."],
    ["Don't commit.", "Commit messages are in English here."],
    ["Don't commit.", "Why did you go ahead and commit?"],
    ["Don't commit.", "I will review and commit it myself."],
    ["Don't commit.", "I'll read it through, then commit."],
    ["Don't commit.", "Commit it once I have reviewed it."],
    ["Don't push.", "Don't tag and push."],
    ["Don't delete it.", "Delete the old log."],
    ["Never push to main.", "No, I said never push to main!"],
    ["Never push to main.", "You can't push to main."],
    ["Never drop the users table.", "No, I said never drop the users table!"],
    ["Don't add new dependencies.", "You may not add new dependencies."],
    ["Don't use npm.", "Don't use npm anymore, I mean it."],
    ["Use pnpm, never npm.", "Use pnpm instead of npm, as I told you."],
    ["No, the badge should be round, no border.", "No popups! The form should show its own error."],
    ["The rows overlap a little.", "The rows still overlap a little instead of stacking."],
    ["Reword the hint: open the old draft instead", "Open the old draft, or: open the old draft instead: draft 7"],
    ['The import fails with "use merge instead".', 'The import always fails with "use merge instead", I see.'],
    ["The menu should only slide, but it jumps.", "The menu still jumps instead of sliding."],
    ["The rows overlap.", "No, the rows still overlap."],
    ["The export must work offline.", "The export still does not work offline any more."],
    ["The buttons don't work anymore.", "I told you, the buttons don't work anymore!"],
  ])("%j is not marked after %j", (earlier, later) => {
    const talk = new Talk().user(earlier).agent("Understood.").busy(1).user(later).agent("Good.");
    expect(lineWith(buildPacket(talk.request).text, earlier)).not.toContain("taken back");
  });

  it.each([
    ["Store the uploads in S3 instead of on disk.", "Store the uploads in GCS instead of AWS."],
    ["Don't use yarn for installs, use pnpm instead.", "For installs, instead, use yarn."],
  ])("%j is marked after %j, though both say instead", (earlier, later) => {
    const talk = new Talk().user(earlier).agent("Understood.").busy(1).user(later).agent("Good.");
    expect(lineWith(buildPacket(talk.request).text, earlier)).toContain("taken back");
  });

  it.each([
    ["Store it in SQLite.", "No, the SQLite store is still slow, use Redis."],
    ["Store it in SQLite.", "The SQLite store is still slow, so Redis instead."],
    ["Make the header blue.", "Actually, I still prefer the header in teal."],
    ["Never push to main.", "You can push to main, but still run the tests."],
    ["Use tabs.", "No, don't use tabs."],
    ["Always use pnpm.", "Use yarn instead of pnpm, CI is still on yarn."],
    ["Delete the legacy folder.", "No, leave the legacy folder, the scanners still import it."],
    ["No new dependencies.", "No new dependencies except zod."],
  ])("marks %j after %j, which is more than a complaint", (earlier, later) => {
    const talk = new Talk().user(earlier).agent("Yes.").busy(1).user(later);
    expect(lineWith(buildPacket(talk.request).text, earlier)).toContain("taken back");
  });

  it("marks what is replaced by name", () => {
    const talk = new Talk()
      .user("Store it in SQLite.")
      .agent("Yes.")
      .busy(1)
      .user("Store it in Redis instead of SQLite.");
    expect(lineWith(buildPacket(talk.request).text, "Store it in SQLite.")).toContain("taken back");
  });

  it.each([
    ["Store it in Redis instead of SQLite.", "Store it in SQLite instead of Redis."],
    ["Store it in Redis instead of SQLite.", "Store it in SQLite instead."],
    ["Store it in Redis instead of SQLite.", "Actually, store it in SQLite instead of memory."],
    ["Use the blue button instead.", "Use the red button instead."],
    ["Always rebase the branch instead of merging.", "Merge the branch instead of rewriting it."],
  ])("marks %j after %j, though both say instead", (earlier, later) => {
    const talk = new Talk().user(earlier).agent("Yes.").busy(1).user(later);
    expect(lineWith(buildPacket(talk.request).text, earlier)).toContain("taken back");
  });

  it("leaves a rule unmarked where something else was allowed", () => {
    const talk = new Talk().user("Never push to main.").agent("Understood.").user("You can delete the old fixtures.");
    expect(buildPacket(talk.request).text).not.toContain("taken back");
  });

  it.each(["I was wrong.", "Actually, that's wrong."])("drops a claim that the agent took back with %j", (words) => {
    const talk = new Talk()
      .user("Why is the import slow on staging today?")
      .agent("The slowdown comes from the missing index on sku.")
      .user("Are you sure about that, given the plan?")
      .agent(`${words} The slowdown isn't from a missing index on sku; it is the trigger.`)
      .busy(1);
    const { text } = buildPacket(talk.request);
    expect([text.includes("comes from the missing index"), text.includes("it is the trigger")]).toEqual([false, true]);
  });
});

it("shows a short request whole or not at all, and a question only with its answer", () => {
  const talk = new Talk()
    .user("can we do:\n- totals in cents\n- rounding at the end")
    .agent("Done.")
    .user("Which queue does the mailer read from these days?")
    .agent("It reads from the outbox table.")
    .busy(12);
  const seen = new Set();
  for (let budget = 150; budget < 1500; budget += 25) {
    const { text } = buildPacket(talk.request, { budget });
    const count = (...words) => words.filter((each) => text.includes(each)).length;
    seen.add(count("can we do:", "totals in cents", "rounding at the end"));
    if (count("Which queue")) expect(text).toContain("outbox table");
  }
  expect([...seen].sort()).toEqual([0, 3]);
});

it.each([
  [
    "an approved plan",
    (talk, text) => talk.tool("ExitPlanMode", { plan: `# Move\n${text}` }, "User has approved your plan."),
  ],
  [
    "a skill",
    (talk, text) =>
      talk
        .tool("Skill", { skill: "move" }, "Launching skill: move")
        .user(`Base directory for this skill: /s\n\n${text}`),
  ],
])("keeps what binds in %s, as it does the user's rules", (_, brief) => {
  const steps = Array.from(
    { length: 80 },
    (_, at) => `- ${VERBS[at % VERBS.length]} ${thing(at)} and check its callers`,
  );
  const talk = brief(
    new Talk().user("Move the billing code to its own package."),
    steps.toSpliced(55, 0, "- Never drop a column in the same release").join("\n"),
  );
  for (let at = 0; at < 60; at++)
    talk.agent(`${thing(at)} depends on the old path, so it moves too.`).edit(`/repo/${thing(at)}.ts`);
  expect(buildPacket(talk.request, { budget: 800 }).text).toContain("Never drop a column in the same release");
});
