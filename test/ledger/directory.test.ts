import { describe, expect, it } from "vitest";
import { begin, packet, section, Talk } from "../support/talk.ts";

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

describe("a request that states the folder once", () => {
  const placeAfter = (talk, command = "make test") =>
    /`make test`(?: in (\S+))? \[/.exec(packet(talk.run(command, "Error: broken", true)))[1] ?? "the root";

  it.each([
    ["a cd", begin().run("cd api && ls", "a.py").run("pwd", "/repo/api"), "api"],
    ["two of them", begin().run("cd packages/api", "").run("cd ../web", ""), "packages/web"],
    ["a line that failed", begin().run("cd api", "").run("cd src && ./x", "no", true), "api"],
    ["a cd that failed", begin().run("cd api; ls", "bash: cd: api: No such file or directory\na.py"), "the root"],
    ["a cd that may have failed unheard", begin().run("cd api 2>/dev/null && ls || echo none", "none"), "the root"],
    ["a cd on a condition", begin().run("[ -d api ] && cd api; ls", "a.py"), "the root"],
    ["a server's own cd", begin().run("cd api && npm start &", ""), "the root"],
    ["a cd to a variable", begin().run("cd api", "").run("cd $ROOT", ""), "the root"],
    ["a subshell", begin().run("(cd api && ls)", "a.py"), "the root"],
    ["a reset", begin().run("cd api", "").run("cd /tmp && ls", "a\nShell cwd was reset to /repo"), "the root"],
    ["a way back to the root", begin().run("cd api", "").run('cd "$(git rev-parse --show-toplevel)"', ""), "the root"],
    [
      "a job in the background",
      begin().tool("Bash", { command: "cd api && ./x", run_in_background: true }, ""),
      "the root",
    ],
    ["a shell that starts afresh", begin().tool("bash", { command: "cd api" }, ""), "the root"],
  ])("places a command after %s", (_what, talk, place) => {
    expect(placeAfter(talk)).toBe(place);
  });

  it("goes back to the root within a line", () => {
    const line = 'cd "$(git rev-parse --show-toplevel)" && echo x >> .gitignore';
    expect(packet(begin().run("cd api", "").run(line, ""))).toContain("as far as seen: .gitignore.");
  });

  it("enters one folder only once", () => {
    expect(placeAfter(begin().run("cd api && ls", "a.py"), "cd api && make test")).toBe("api");
  });
});
