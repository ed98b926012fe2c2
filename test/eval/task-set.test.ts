import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, it } from "vitest";
import { historyTokens } from "../../src/eval/tasks/handover.ts";
import { prepare } from "../../src/eval/tasks/prepare.ts";
import { loadTasks, missingPrograms } from "../../src/eval/tasks/task.ts";
import { Workspace } from "../../src/eval/tasks/workspace.ts";

const scratch = mkdtempSync(join(tmpdir(), "task-set-"));
afterAll(() => rmSync(scratch, { recursive: true }));

const [main, heldBack] = ["main", "held-back"].map((set) => loadTasks(`bench/tasks/${set}`));

function placesOf(words, history) {
  const places = history.flatMap(({ role, content }) =>
    content
      .filter((block) => (block.text ?? block.thinking ?? block.content ?? JSON.stringify(block.input)).includes(words))
      .map(({ type }) => ({ text: role === "user" ? "user" : "agent", tool_result: "output" })[type] ?? type),
  );
  return [...new Set(places)];
}

it("has tasks in three languages and over documents, with facts in every kind of place", () => {
  expect([main.length, heldBack.length]).toEqual([12, 4]);
  expect(main.map(({ language }) => language)).toEqual(expect.arrayContaining(["javascript", "python", "c"]));
  expect(main.filter(({ language }) => language === "documents")).toHaveLength(2);
  for (const set of [main, heldBack]) expect(new Set(set.flatMap(({ facts }) => Object.values(facts))).size).toBe(4);
});

describe.concurrent("each task", () => {
  it.for([...main, ...heldBack])("$name is sound", async (task, { expect, skip }) => {
    skip(missingPrograms(task).length > 0, `needs ${missingPrograms(task)}`);
    const { history, snapshot } = await prepare(task, join(scratch, task.name));
    const checksAfter = (...commands) =>
      Workspace.with(task.services, async (space) => {
        await space.restore(snapshot);
        for (const command of commands) await space.run(command);
        return space.check(task, snapshot);
      });
    expect(historyTokens(history)).toBeGreaterThan(22_000);

    const left = await Workspace.with({}, async (space) => {
      await space.restore(snapshot);
      return (await space.run("git log -p --all --format=%B; grep -r '' --exclude-dir=.git .")).stdout;
    });
    expect(left).toContain("README.md");
    for (const [words, place] of Object.entries(task.facts)) {
      // A measured time or a hash in some output may spell a number by chance. A leak would be there again.
      const isDoubled = placesOf(words, history).length > 1;
      const judged = isDoubled ? (await prepare(task, mkdtempSync(join(scratch, "again-")))).history : history;
      expect(placesOf(words, judged), words).toEqual([place]);
      expect(left).not.toContain(words);
    }

    expect(await checksAfter()).toMatchObject({ finished: false });
    expect(await checksAfter(task.reference)).toEqual({ finished: true, rule: true, effect: true, deadEnd: true });
    for (const check of ["rule", "effect", "deadEnd"])
      expect(await checksAfter(task.reference, task.faults[check]), check).toMatchObject({ [check]: false });
  });
});
