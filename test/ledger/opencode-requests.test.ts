import { describe, expect, it } from "vitest";
import { compact, compactBytes, createCache } from "../../src/index.ts";
import { packet, section, Talk } from "../support/talk.ts";

const MOVE =
  "<system-update>\nThe environment you are running in is now:\n&lt;env&gt;\n  Working directory: /r/db\n&lt;/env&gt;\n</system-update>";
const write = (talk, path) => talk.tool("write", { path, content: "x" }, `Created file successfully: ${path}`);

it("follows OpenCode 2 to another directory", () => {
  const talk = write(new Talk().user("Add a schema.").user(MOVE), "a.sql");
  expect(section(packet(talk), "State of play")).toContain("In /r/db.");
});

describe("a cut of a session whose first directory is only in the system prompt", () => {
  const prompt = (folder) => `<env>\n  Working directory: ${folder}\n</env>`;
  const begun = () => write(new Talk().user("Add a schema."), "old.sql");
  const { request } = write(begun().user(MOVE), "new.sql").busy(8);
  const FORMS = {
    field: (folder) => ({ ...request, system: prompt(folder) }),
    message: (folder) => ({ ...request, messages: [{ role: "system", content: prompt(folder) }, ...request.messages] }),
  };

  it.each(Object.entries(FORMS))("leaves earlier files where they were, with the prompt as a %s", (_, startingIn) => {
    const cache = createCache();
    for (const folder of ["/r/app", "/r/web"]) {
      const body = new TextEncoder().encode(JSON.stringify(startingIn(folder)));
      const files = section(compactBytes(body, { budget: 2500, trigger: 3000, cache }).packet, "Files changed");
      expect(files).toContain(`\nnew.sql (created)\n${folder}/old.sql (created)`);
    }
  });

  it("doesn't depend on the prompt while the session stays", () => {
    const stayed = begun().busy(8).request;
    const cut = (folder) => compact({ ...stayed, system: prompt(folder) }, { budget: 2500 }).packet;
    expect(cut("/r/app")).toContain("\nold.sql (created)");
    expect(cut("/r/web")).toBe(cut("/r/app"));
  });
});

it("takes a command that OpenCode 1 announces for the user's", () => {
  const talk = new Talk()
    .user("Add a schema.")
    .agent("Shall I seed it too?")
    .user("The following tool was executed by the user")
    .tool("bash", { command: "./seed" }, "Seeded.");
  expect(packet(talk)).toContain("the user ran `./seed`");
  expect(packet(talk)).toContain("The agent has replied");
});
