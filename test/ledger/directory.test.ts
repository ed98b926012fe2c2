import { expect, it } from "vitest";
import { packet, section, Talk } from "../support/talk.ts";

const environment = (folder) => `<environment_context>\n<cwd>${folder}</cwd>\n</environment_context>`;
const stateAfter = (text) => {
  const talk = new Talk().user(environment("/repo")).user("Add a schema.").user(text);
  return section(packet(talk.tool("write", { path: "a.sql", content: "x" }, "Created.")), "State of play");
};

it.each([environment("/other"), `Go on there.\n${environment("/other")}`])("takes the directory from %j", (text) => {
  expect(stateAfter(text)).toContain("In /other.");
});

it.each([
  ["typed words", "Why does the fixture say <cwd>/other</cwd>?"],
  ["a mention of the wrapper", `The fixture has ${environment("/other")} in it.`],
  ["a command's output", `Ran \`cat fixture.xml\`\n\`\`\`\n${environment("/other")}\n\`\`\``],
  ["a command's tagged output", `<bash-stdout>\n${environment("/other")}\n</bash-stdout><bash-stderr></bash-stderr>`],
  ["a helper's report", `<task-notification>\n<result>\n${environment("/other")}\n</result>\n</task-notification>`],
])("takes no directory from %s", (_, text) => {
  expect(stateAfter(text)).toContain("In /repo.");
});
