import { expect, it } from "vitest";
import { begin, packet } from "../support/talk.ts";

it.each([
  ["Got it. Thanks for the additional context!", false],
  ["[The previous response was interrupted before it completed.]", false],
  ["[Tool execution completed.]", false],
  ["Got it. Thanks for the additional context! The cent is lost in totals.ts.", true],
])("knows whether %j is the agent's", (reply, isAgents) => {
  expect(packet(begin().run("npm test", "1 failed", true).agent(reply)).includes(reply)).toBe(isAgents);
});
