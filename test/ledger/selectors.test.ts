import { expect, it } from "vitest";
import { begin, packet } from "../support/talk.ts";

function staysOpen(failed: string, passed: string) {
  const talk = begin().run(failed, "1 failed", true).edit("/repo/src/total.ts").run(passed, "4 passed");
  return /\] failed/.test(packet(talk));
}

it.each([
  ["cargo test -p core", "cargo test -p cli"],
  ["cargo test", "cargo test -p cli"],
  ["cargo test", "cargo test parser"],
  ["npm test -w web", "npm test --workspace=api"],
  ["npx vitest run", "npx vitest run billing"],
  ["mvn test", "mvn test -pl api"],
  ["pytest", "pytest --deselect slow"],
  ["(cd web && npm test)", "(cd api && npm test)"],
  ["(cd api && go test ./...)", "pytest"],
  ["pytest", "npm test"],
  ["npm test", "cargo test"],
  ["composer test", "npm test"],
  ["npm run build", "docker build ."],
])("a failure of `%s` stands after a pass of `%s`", (failed, passed) => {
  expect(staysOpen(failed, passed)).toBe(true);
});

it.each([
  ["cargo test -p core", "cargo test --workspace"],
  ["cargo test -p core", "cargo test -p cli -p core"],
  ["cargo test parser_rounds", "cargo test parser"],
  ["npm test -w web", "npm test"],
  ["npx vitest run src/billing.test.ts", "npx vitest run billing"],
  ["mvn test -pl api", "mvn test -pl api,web"],
  ["npx vitest run", "npm test"],
  ["pytest", "make test"],
  ["(cd web && npx vitest run)", "cd web && npx vitest run"],
  ["go test ./cart", "go test -p 1 ./..."],
])("a failure of `%s` ends with a pass of `%s`", (failed, passed) => {
  expect(staysOpen(failed, passed)).toBe(false);
});

it.each([
  ["(cd web && npm test)", "` in web ["],
  ["(cd web && npm run lint) && npm test", "` ["],
  ["for d in a b; do (cd $d && npm test); done", "` ["],
])("places `%s` only where all of it ran", (command, ending) => {
  expect(/^Last verified: .*/m.exec(packet(begin().run(command, "1 failed", true)))?.[0]).toContain(ending);
});
