import { expect, it } from "vitest";
import { Talk, under } from "../support/talk.ts";

it("takes the directory from the session's context", () => {
  const talk = new Talk()
    .user(
      "<session_context>\nThis is the Gemini CLI.\n- **Workspace Directories:**\n  - /srv/shop\n  - /srv/docs\n</session_context>",
    )
    .user("Fix the rounding.")
    .edit("a.js")
    .edit("/srv/shop/a.js");
  expect(under("State of play", talk)).toContain("/srv/shop");
  expect(under("Files changed", talk).match(/a\.js/g)).toHaveLength(1);
});
