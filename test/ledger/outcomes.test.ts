import { describe, expect, it } from "vitest";
import { buildPacket } from "../../src/index.ts";
import { section, Talk } from "../support/talk.ts";

const cwd = (folder) => `<environment_context><cwd>${folder}</cwd></environment_context>`;
const begin = () => new Talk().user(cwd("/work/repo")).user("Fix the rounding.");
const edited = () => begin().edit("/work/repo/a.ts");
const packet = (talk) => buildPacket(talk.request).text;
const under = (heading, talk) => section(packet(talk), heading);

describe("a hidden exit code", () => {
  const hidden = (command) => `sh -c '${command}'; echo "exit $?"`;
  const REFUSED = "[guard] The settings file is unstaged.\nexit 1";

  it.each(["git commit -am Round", "git commit -qam Round", "git commit -qam Round && git push -q"])(
    "doesn't vouch for %j",
    (command) => {
      const talk = edited().run(hidden(command), REFUSED);
      expect(under("State of play", talk.run("git push", "Everything up-to-date"))).not.toMatch(/Last commit|pushed/);
    },
  );

  it("doesn't vouch for a quiet push", () => {
    const talk = edited().run("git commit -am Round", "[main 1a2b3c4] Round").run(hidden("git push -q"), REFUSED);
    expect(under("State of play", talk)).toContain('Last commit 1a2b3c4 "Round".');
  });

  it.each([
    [hidden("git commit -am Round"), "[main 1a2b3c4] Round\nexit 0"],
    ["git commit -qam Round; git log --oneline -1", "1a2b3c4 Round"],
  ])("leaves %j to be confirmed by its output", (command, output) => {
    expect(under("State of play", edited().run(command, output))).toContain('Last commit 1a2b3c4 "Round"');
  });
});
