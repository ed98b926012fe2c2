import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };

const entries = Object.keys(manifest.exports)
  .filter((entry) => !entry.endsWith(".json"))
  .map((entry) => manifest.name + entry.slice(1));

// A name that is published can't be taken back, so a change here should be a decision. The built package is imported
// from within the repository, where its optional peers are installed.
test.each(entries)("%s exports what it did", (entry) => {
  const script = `console.log(JSON.stringify(Object.keys(await import("${entry}"))))`;
  const names = execFileSync(process.execPath, ["--input-type=module", "--eval", script], { encoding: "utf8" });
  expect(JSON.parse(names)).toMatchSnapshot();
});
