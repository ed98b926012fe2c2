import { expect, it } from "vitest";
import { packet, section, Talk } from "../support/talk.ts";

it("follows OpenCode 2 to another directory", () => {
  const talk = new Talk()
    .user("Add a schema.")
    .user(
      "<system-update>\nThe environment you are running in is now:\n&lt;env&gt;\n  Working directory: /r/db\n&lt;/env&gt;\n</system-update>",
    )
    .tool("write", { path: "a.sql", content: "x" }, "Created file successfully: a.sql");
  expect(section(packet(talk), "State of play")).toContain("In /r/db.");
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
