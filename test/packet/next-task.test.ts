import { expect, it } from "vitest";
import { Talk, under } from "../support/talk.ts";

const FIRST = "Add paging to the orders endpoint, 50 to a page";
const after = (message) => new Talk().user(FIRST).edit("/repo/orders.ts").agent("Done.").user(message);

it.each([
  "lgtm. now migrate the user table to uuid keys",
  "yes that works, next: build a dashboard with charts for revenue",
  "the login form crashes on safari, fix it",
  "Change the header colour back to blue on the orders page",
  "Still need a login page with OAuth",
  "Dashboard still loads slowly on mobile",
  "add a resume upload field to the orders form",
])("%j sets a new goal", (message) => {
  expect(under("Goal", after(message).edit("/repo/b.ts"))).toContain(message);
});

it.each([
  "lgtm. now commit it and push",
  "yes, now that it works we can push",
  "Yes please. Next time ask me before editing",
  "The test is still failing, fix it",
  "Anyway let's switch back to the orders endpoint",
  "Looks good. Now run the full test suite.",
  "You missed the negative case, fix it",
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

it("a request that opens as a remark sets the goal, though the agent first asks", () => {
  const talk = after("By the way, please migrate the whole auth module to OAuth.").agent("Which provider?");
  expect(under("Goal", talk.user("Google"))).toContain("auth module");
});

it("a lone command that set off a little work is the goal where nothing else is", () => {
  expect(under("Goal", new Talk().user("/review").run("git diff", "+a").agent("One finding."))).toContain("/review");
});
