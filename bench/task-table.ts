// tsx bench/task-table.ts RESULTS [BLOCK]: fills a table in docs/tasks.md from a trial's results.jsonl.
import { readWith } from "../src/cli/eval/files.ts";
import { trialGrid } from "../src/cli/eval/tasks.ts";
import { markdownGrid } from "../src/cli/grid.ts";
import { scoreArms } from "../src/eval/tasks/results.ts";
import { parseResults } from "../src/eval/tasks/store.ts";
import { writeBlocks } from "./docs.ts";

const [path, block = "main"] = process.argv.slice(2);
if (path === undefined) throw new Error("Give the path of a results.jsonl");
const scores = scoreArms(await readWith(path, parseResults));
const losses = scores
  .filter(({ arm, lost }) => arm !== "window" && lost.length > 0)
  .map(({ arm, lost }) => `\`${arm}\` lost ${lost.join(", ")}.`);
writeBlocks("tasks.md", { [block]: `${markdownGrid(trialGrid(scores))}\n\n${losses.join(" ")}`.trimEnd() });
