// Fits the ranking's weights to a folder of logs, and scores them on authors that were left out.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { Command } from "commander";
import { markdownGrid, percent } from "../../src/cli/grid.ts";
import { ContextLedgerError } from "../../src/errors.ts";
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

interface Flags {
  readonly labels: string;
  readonly out?: string;
  readonly publish?: boolean;
}

async function fit(paths: readonly string[], flags: Flags): Promise<void> {
  // The fit may take minutes, so this is not left for the writing to find.
  if (flags.out !== undefined && !existsSync(dirname(flags.out)))
    throw new ContextLedgerError("invalid-option", `${dirname(flags.out)}: No such folder`);
  const examples = (await readCases(paths, await readLabels(flags.labels))).map(exampleOf);
  if (examples.length === 0) throw new ContextLedgerError("empty-input", "No log there is long enough to learn from");
  const ranking = fitRanking(examples);
  console.log(
    Object.entries(ranking)
      .map(([name, points]) => `${name} ${points}`)
      .join(", "),
  );

  if (flags.out !== undefined) {
    const { floor, floorBesideNote } = precisionFrontier;
    const rest = `floor: ${floor}, floorBesideNote: ${floorBesideNote}, ranking: ${JSON.stringify(ranking, null, 2)}`;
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
}

const command = new Command("npm run fit --")
  .argument("<logs...>", "Logs, or folders of them")
  .option("--labels <file>", "Labelled facts", fileURLToPath(new URL("labels.jsonl", import.meta.url)))
  .option("--out <file>", "Write the fitted policy as a module")
  .option("--publish", "Rewrite the default weights and their figures")
  .action(fit);
await command.parseAsync().catch((error: unknown) => {
  if (!(error instanceof ContextLedgerError)) throw error;
  command.error(`error: ${error.message}`);
});
