import { expect, it } from "vitest";
import { begin, packet } from "../../support/talk.ts";

const FILES = Array.from({ length: 8 }, (_, at) => `tests/test_totals_${at}.py`).join(" ");
const shown = (command, failed) =>
  /^Last verified: `(.*)`/m.exec(packet(begin().run(command, failed ? "1 failed" : "4 passed", failed)))?.[1];

it.each([
  `(cd api && pytest ${FILES}) && (cd web && npm test)`,
  `(cd api && pytest ${FILES}) && npm test`,
  `npm test && (cd api && pytest ${FILES})`,
])("shows the long failing check `%s` with its subshells whole", (command) => {
  expect(shown(command, true)).toBe(command);
});

it("cuts a long passing check at its end, and not inside its first subshell", () => {
  const command = `(cd api && npm test) && (cd web && pytest ${FILES})`;
  expect(shown(command, false)).toBe(`${command.slice(0, 180).trimEnd()}…`);
});

it("leaves out a subshell that holds the whole of a long check", () => {
  expect(shown(`(cd api && ruff check && pytest ${FILES})`, true)).toBe(`ruff check && pytest ${FILES}`);
});

it("takes a nested substitution for no cut subshell", () => {
  const check = `ruff check $(git diff --name-only $(git merge-base HEAD main)) && pytest ${FILES}`;
  expect(shown(`(cd api && ${check})`, true)).toBe(check);
});
