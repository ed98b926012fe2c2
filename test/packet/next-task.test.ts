import { expect, it } from "vitest";
import { Talk, under } from "../support/talk.ts";

const FIRST = "Add paging to the orders endpoint, 50 to a page";
const after = (message) => new Talk().user(FIRST).edit("/repo/orders.ts").agent("Done.").user(message);

it.each([
  "lgtm. now migrate the user table to uuid keys",
  "yes that works, next: build a dashboard with charts for revenue",
  "the login form crashes on safari, fix it",
  "Change the header colour back to blue on the orders page",
  "add a resume upload field to the orders form",
])("%j sets a new goal", (message) => {
  expect(under("Goal", after(message).edit("/repo/b.ts"))).toContain(message);
});

it.each([
  "lgtm. now commit it and push",
  "yes, now that it works we can push",
  "the build fails, fix it",
  "still broken, same error as before",
  "it's still showing the wrong total",
  "ok back to the orders endpoint please",
])("%j leaves the goal", (message) => {
  expect(under("Goal", after(message).edit("/repo/b.ts"))).toContain(FIRST);
});

it("a remark for the record leaves the goal", () => {
  const talk = after("btw my staging address is https://staging.example and the user is ada").agent("Noted.");
  expect(under("Goal", talk.user("continue"))).toContain(FIRST);
});
