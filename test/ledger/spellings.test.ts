import { expect, it } from "vitest";
import { begin, packet, Talk, under } from "../support/talk.ts";

const onWindows = (): Talk =>
  new Talk()
    .user("<environment_context><cwd>C:\\Shop</cwd></environment_context>")
    .user("Fix the rounding.")
    .edit("C:\\Shop\\src\\Total.ts");

it.each([
  ["history", onWindows],
  ["chain", () => new Talk().user(packet(onWindows()))],
])("two spellings of a drive path are one file in a %s", (_, start) => {
  const talk = start().edit("c:\\shop\\SRC\\total.ts");
  for (const heading of ["Files changed", "State of play", "Loose ends"])
    expect(under(heading, talk).match(/\S*total\.ts/gi)).toEqual([expect.stringMatching(/^src\/total\.ts$/i)]);
  talk.run("git add src/Total.ts && git commit -m Round", "[main 1a2b3c4] Round");
  expect(under("State of play", talk)).not.toContain("Uncommitted");
});

it("a change of case alone is still a move", () => {
  const talk = onWindows().run("git mv src/Total.ts src/total.ts", "");
  expect(under("Files changed", talk)).toContain("src/total.ts (moved from src/Total.ts, and edited)");
});

it("elsewhere they are two files", () => {
  expect(under("Files changed", begin().edit("/repo/A.ts").edit("/repo/a.ts")).match(/a\.ts/gi)).toHaveLength(2);
});
