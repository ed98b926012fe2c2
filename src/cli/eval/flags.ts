import * as z from "zod/mini";
import { option } from "../../options.ts";

const text = z.string().check(z.minLength(1));
export const flagsSchema = z.strictObject({
  facts: option(text, "A folder with NAME.json for each labelled log NAME"),
  sources: option(text, "A JSON file that gives each log's project by the log's name"),
  fixtures: option(z.boolean(), "Run the fixtures as well as the logs"),
  load: option(z.array(text), "A module that registers policies"),
  gate: option(text, "Judge this policy, or the one in this module, against the default"),
  outcomes: option(text, "For --gate: a file of task outcomes under both policies"),
  model: option(text, "Send the histories to this OpenAI-compatible URL, with the key in CONTEXT_LEDGER_API_KEY"),
  modelName: option(text, "For --model: the model to ask for"),
  modelCases: option(z.int().check(z.positive()), "For --model: how many cases it gets (15)"),
  baseline: option(text, "Fail if the fixtures score worse than in this file"),
  writeBaseline: option(text, "Write the fixtures' scores to this file"),
});

export type EvalFlags = z.infer<typeof flagsSchema> & { readonly json?: boolean };
