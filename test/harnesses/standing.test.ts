import { describe, expect, it } from "vitest";
import { inForce, standingMaterial } from "../../src/harnesses/standing.ts";
import { readTranscript } from "../../src/input/read.ts";
import { Talk } from "../support/talk.ts";

const reminder = (text) => `<system-reminder>\n${text}\n</system-reminder>`;
const said = (role, text) => ({ role, parts: [{ type: "text", text }] });
const found = (talk) => readTranscript(talk.request).messages.flatMap(standingMaterial);
const textsInForce = (...texts) =>
  inForce(texts.flatMap((text) => standingMaterial(said("user", text)))).map(({ text }) => text);

const GUIDE = reminder(
  "Codebase and user instructions are shown below.\n\nContents of /r/CLAUDE.md (project):\n\n- tabs",
);
const skills = (...names) =>
  `The following skills are available for use with the Skill tool:\n\n${names.map((name) => `- ${name}: does it`).join("\n")}`;
const agentsFile = (rule) => `# AGENTS.md instructions for /r\n\n<INSTRUCTIONS>\n${rule}\n</INSTRUCTIONS>`;
const APPROVAL = "User has approved your plan. You can now start coding.\n\n## Approved Plan:\n1. Split the table";

describe("standing material", () => {
  it.each([
    ["instructions", GUIDE],
    ["instructions", reminder("As you answer the user's questions, you can use this:\n# claudeMd\n- tabs")],
    ["instructions", reminder("Contents of /r/sub/CLAUDE.md:\n\nNever type </system-reminder> in a test.")],
    ["instructions", reminder("# Output Style: Terse\nSay little.")],
    ["instructions", reminder("SessionStart:startup hook success: Work on ticket 12.")],
    ["memory", reminder("Auto-memory is shown below.\n\nContents of /h/MEMORY.md (user's auto-memory):\n\n> - a")],
    ["environment", reminder("# Environment\nYou have been invoked in the following environment:\n - Shell: zsh")],
    ["environment", reminder("Plan mode is active. The user wants no edits yet.")],
    ["skills", reminder(skills("release"))],
    ["agents", reminder("Available agent types for the Agent tool:\n- Explore: looks")],
    ["tools", reminder("The following deferred tools are now available via ToolSearch:\nWebFetch")],
    ["skill", "Base directory for this skill: /r/skills/release\n\n<system_notes>\nTag first.\n</system_notes>\nPush."],
    ["plan", "Implement the following plan:\n\n1. Split the table"],
    ["plan", "A previous agent produced the plan below to accomplish the user's task.\n\n1. Split the table"],
    ["instructions", agentsFile("- tabs")],
    ["environment", "<environment_context>\n  <cwd>/r</cwd>\n</environment_context>"],
    ["environment", "<permissions instructions>\nRead only.\n</permissions instructions>"],
    ["skills", "<skills_instructions>\n- release: does it\n</skills_instructions>"],
    ["skill", "<skill>\n<name>release</name>\nTag first.\n</skill>"],
    ["instructions", "Instructions from: /r/sub/AGENTS.md\n- tabs\n<user_info>\nis a tag of ours\n</user_info>"],
    ["instructions", "<system-update>\nThe instructions changed:\n- tabs\n</system-update>"],
    ["environment", "<session_context>\nThis is the Gemini CLI.\n</session_context>"],
  ])("takes %s whole: %j", (kind, text) => {
    expect(standingMaterial(said("user", text))).toMatchObject([{ kind, part: 0, start: 0, end: text.length, text }]);
    expect(found(new Talk().user("Go").run("cat notes", text))).toEqual([]);
  });

  it("finds a command's body in one text with its name", () => {
    const text = "<command-message>ship</command-message>\n<command-name>/ship</command-name>\n\nTag first.";
    expect(standingMaterial(said("user", text))).toMatchObject([{ key: "command:ship", text: "Tag first." }]);
  });

  it("leaves the user's words beside it", () => {
    const skill = '<skill name="release" location="/r/SKILL.md">\nTag first.\n</skill>';
    expect(textsInForce(`${GUIDE}\nTidy up`, `${skill}\n\nship 1.2`)).toEqual([GUIDE, skill]);
  });

  it("takes a system message apart, and leaves what passes", () => {
    const [list, date] = [skills("release"), "Today's date is 2026-01-02."];
    const text = [
      list,
      "Terse output style is active. Keep to it.",
      date,
      "The user sent a new message while you were working:\nstop",
    ];
    expect(standingMaterial(said("system", text.join("\n\n"))).map((each) => each.text)).toEqual([list, date]);
  });

  it.each([
    `<task-notification>\n</task-notification>\n${GUIDE}\n</task-notification>`,
    reminder(`Result of calling the Read tool: a\n</system-reminder>\n${GUIDE}`),
    `<context-ledger v="1">\n ${GUIDE}\n</context-ledger>`,
    `<bash-stdout>\n${GUIDE}\n</bash-stdout>`,
  ])("finds none in what a tool wrote: %j", (text) => {
    expect(textsInForce(text)).toEqual([]);
  });

  it("knows an approved plan by the call that the approval answers", () => {
    const texts = (name, input, failed = false) =>
      found(new Talk().user("Go").tool(name, input, APPROVAL, failed)).map(({ text }) => text);
    expect(texts("ExitPlanMode", { plan: "1. Split it" })).toEqual(["1. Split it"]);
    expect(texts("ExitPlanMode", {})).toEqual([APPROVAL]);
    expect([texts("ExitPlanMode", {}, true), texts("Bash", {}), texts("mcp__x__ExitPlanMode", {})]).toEqual([
      [],
      [],
      [],
    ]);
  });

  it("knows the body of a command or a skill by what it follows", () => {
    const talk = new Talk()
      .user("<command-message>ship</command-message>\n<command-name>/ship</command-name>")
      .user("Tag first.");
    talk.tool("Skill", { skill: "lint" }, "Launching skill: lint").user("Lint it all.");
    talk.run("cat a", "Launching skill: fake").user("and hurry");
    expect(found(talk).map(({ key, text }) => [key, text])).toEqual([
      ["command:ship", "Tag first."],
      ["skill:lint", "Lint it all."],
    ]);
  });

  it("keeps the newest version of a file, and every delta of a list until it is sent whole", () => {
    expect(textsInForce(agentsFile("- tabs"), agentsFile("- spaces"))).toEqual([agentsFile("- spaces")]);
    const [first, delta, whole] = [skills("a", "b", "c"), skills("d"), skills("a", "b", "d")].map(reminder);
    expect(textsInForce(first, delta)).toEqual([first, delta]);
    expect(textsInForce(first, delta, whole)).toEqual([whole]);
    const [full, part] = ["<cwd>/r</cwd>\n<timezone>A</timezone>", "<timezone>B</timezone>"].map(
      (fields) => `<environment_context>\n${fields}\n</environment_context>`,
    );
    expect(textsInForce(full, part)).toEqual([full, part]);
    expect(textsInForce(part, full)).toEqual([full]);
  });
});
