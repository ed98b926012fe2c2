import { expect, it } from "vitest";
import { begin, packet } from "../support/talk.ts";

const FIRST_CODE = ["$", "{PIPESTATUS[0]}"].join("");

const verdictOf = (command, output) =>
  /\] (passed|failed|ran, verdict unknown)/.exec(packet(begin().run(command, output)))?.[1];

it.each([
  ['npm test > /tmp/t.log 2>&1; echo "exit=$?"', "exit=1", "failed"],
  ['npm test > /tmp/t.log 2>&1; echo "exit=$?"', "exit=0", "passed"],
  ["cd web && npx tsc --noEmit\necho $?", "0", "passed"],
  [`make test | tail -1; echo "=== code ${FIRST_CODE} ==="`, "done\n=== code 2 ===", "failed"],
  ['npm run lint >/dev/null && npm test >/dev/null; echo "rc: $?"', "rc: 0", "passed"],
  ['npm run lint >/dev/null; echo "lint $?"; npm test >/dev/null; echo "test $?"', "lint 1\ntest 0", "failed"],
  ['npm run lint >/dev/null; npm test >/dev/null; echo "rc: $?"', "rc: 0", "ran, verdict unknown"],
  ['make test | tail -1; echo "exit=$?"', "done\nexit=0", "ran, verdict unknown"],
  ['make test >/dev/null; ls; echo "exit=$?"', "exit=0", "ran, verdict unknown"],
  ['make test >/dev/null & echo "exit=$?"', "exit=0", "ran, verdict unknown"],
  ['gh pr checks 7; echo "exit=$?"', "exit=8", "ran, verdict unknown"],
  [`make test | head -9; echo "rc ${FIRST_CODE}"`, "Tests  4 passed (4)\nrc 141", "passed"],
  [`yes | make test | tail; echo "rc ${FIRST_CODE}"`, "Tests  4 passed (4)\nrc 141", "passed"],
  [
    'git stash -q; npm test >/dev/null; echo "before $?"; git stash pop -q; npm test; echo "after $?"',
    "before 1\nTests  4 passed (4)\nafter 0",
    "passed",
  ],
  ["make test; echo $?", "3\n0", "ran, verdict unknown"],
  ['npm test; echo "exit=$?"', 'npm error Missing script: "test"\nexit=1', undefined],
])("reads %j with the output %j as: %s", (command, output, verdict) => {
  expect(verdictOf(command, output)).toBe(verdict);
});
