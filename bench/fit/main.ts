// Fits the ranking's weights to a folder of logs, and scores them on authors that were left out.
// npm run fit -- LOGS… [--labels FILE] [--out POLICY.mjs] [--publish]
import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { markdownGrid, percent } from "../../src/cli/grid.ts";
import { precisionFrontier } from "../../src/rank/policies.ts";
import { writeBlocks } from "../docs.ts";
import { readCases } from "./cases.ts";
import { exampleOf } from "./examples.ts";
import { fitRanking } from "./fit.ts";
import { type Outcome, SETTINGS, scoreHeldOut } from "./held-out.ts";
import { readLabels } from "./labels.ts";

const WEIGHTS = new URL("../../src/rank/weights.json", import.meta.url);

function share(outcomes: readonly Outcome[]): string {
  return outcomes.length === 0 ? "-" : percent(outcomes.filter(({ isKept }) => isKept).length / outcomes.length);
}

function table(
  outcomes: readonly Outcome[],
  title: string,
  groups: readonly string[],
  groupOf: (outcome: Outcome) => string,
): string {
  const columns: Record<string, (outcome: Outcome) => boolean> = {
    Facts: ({ kind }) => kind !== "name",
    Rules: ({ kind }) => kind === "rule",
    "Names used next": ({ kind }) => kind === "name",
  };
  const rows = groups.map((group) => {
    const own = outcomes.filter((outcome) => groupOf(outcome) === group);
    return [group, ...Object.values(columns).map((test) => share(own.filter(test)))];
  });
  const first = outcomes.filter(({ setting }) => setting === outcomes[0]?.setting);
  const titles = Object.entries(columns).map(([name, test]) => `${name} (${first.filter(test).length})`);
  return markdownGrid({ titles: [title, ...titles], rows });
}

const { values: flags, positionals: paths } = parseArgs({
  allowPositionals: true,
  options: {
    labels: { type: "string", default: fileURLToPath(new URL("labels.jsonl", import.meta.url)) },
    out: { type: "string" },
    publish: { type: "boolean" },
  },
});
const examples = (await readCases(paths, readLabels(flags.labels))).map(exampleOf);
if (examples.length === 0) throw new Error("Name a folder with at least one long log: npm run fit -- LOGS");
const ranking = fitRanking(examples);
console.log(
  Object.entries(ranking)
    .map(([name, points]) => `${name} ${points}`)
    .join(", "),
);

if (flags.out !== undefined) {
  const rest = `floor: ${precisionFrontier.floor}, ranking: ${JSON.stringify(ranking, null, 2)}`;
  writeFileSync(flags.out, `export default { name: "fitted", worth: (fact) => fact.prominence, ${rest} };\n`);
}

const authors = [...new Set(examples.map(({ author }) => author))];
if (authors.length < 2) console.log("The logs have one author, so none can be left out.");
else {
  const outcomes = scoreHeldOut(examples, (author) => console.error(`Leaving out ${author}`));
  const [standard] = Object.keys(SETTINGS);
  const heldOut = table(outcomes, "Kept word for word", Object.keys(SETTINGS), ({ setting }) => setting);
  const byAuthor = table(
    outcomes.filter(({ setting }) => setting === standard),
    standard as string,
    authors,
    ({ author }) => author,
  );
  console.log(`\n${heldOut}\n\n${byAuthor}`);
  if (flags.publish) {
    writeFileSync(WEIGHTS, `${JSON.stringify({ ...JSON.parse(readFileSync(WEIGHTS, "utf8")), ranking }, null, 2)}\n`);
    writeBlocks("results.md", { "held-out": heldOut });
  }
}
