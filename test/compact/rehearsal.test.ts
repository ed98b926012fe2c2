import { queryObjects } from "node:v8";
import { expect, it, vi } from "vitest";
import { Talk } from "../support/talk.ts";

const request = new Talk()
  .user("Tag the release.")
  .tool("Bash", { command: "git tag v2" }, "")
  .agent("Tagged it. ".repeat(900))
  .user("Thanks.").request;
const bytes = new TextEncoder().encode(JSON.stringify(request));

/** It is made once in a process, so each test loads the library anew. */
function load() {
  vi.resetModules();
  return import("../../src/index.ts");
}

it.each([
  ["compact", request],
  ["compactBytes", bytes],
])("from the second cut on, %s keeps one of each reader alive, and no more", async (door, input) => {
  const library = await load();
  const { GitOutput } = await import("../../src/ledger/repository/git-output.ts");
  const { Selection } = await import("../../src/rank/selection.ts");
  const alive = () => [GitOutput, Selection].map((kind) => queryObjects(kind, { format: "count" }));
  for (const kept of [0, 1, 1]) {
    expect(library[door](input, { budget: 1000 }).status).toBe("compacted");
    // The optimising compiler holds on to a job's objects while it works.
    await expect.poll(alive, { timeout: 10_000 }).toEqual([kept, kept]);
  }
});

it("shows the caller's tokenizer nothing of it", async () => {
  const { compact } = await load();
  const [first, second] = [1, 2].map(() => {
    const tokenizer = vi.fn((text) => text.length / 4);
    compact(request, { budget: 1000, tokenizer });
    return tokenizer.mock.calls;
  });
  expect(first).not.toEqual([]);
  expect(second).toEqual(first);
});
