import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { ContextLedgerError } from "../../errors.ts";
import { parseOutcomes, type TaskOutcome } from "../../eval/gate/outcomes.ts";
import { parseFacts } from "../../eval/logs/facts.ts";
import type { LogSource } from "../../eval/sources.ts";
import { decodeText } from "../../input/decode.ts";
import { placed, unreadableFile } from "../../node/file-error.ts";
import { listLogs } from "../../node/list-logs.ts";
import { readLog } from "../../node/read-log.ts";
import { policyNames, registerPolicy } from "../../rank/policies.ts";
import type { Policy } from "../../rank/policy.ts";
import { isRecord, parseJson } from "../../transcript/json.ts";
import type { EvalFlags } from "./flags.ts";

/** Reads a small text file. Any error names it. */
export async function readWith<Value>(path: string, parse: (text: string) => Value): Promise<Value> {
  try {
    const bytes = await readFile(path).catch((error) => Promise.reject(unreadableFile(error)));
    return parse(decodeText(bytes));
  } catch (error) {
    throw placed(error, path);
  }
}

/** A JSON array, or JSON Lines. */
export function readOutcomes(path: string): Promise<TaskOutcome[]> {
  return readWith(path, (text) => {
    const whole = parseJson(text);
    const lines = text.split(/[\r\n]/).filter((line) => line.trim() !== "");
    return parseOutcomes(whole === undefined ? lines.map(parseJson) : [whole].flat());
  });
}

function parseSources(text: string): Map<string, string> {
  const value = parseJson(text);
  if (isRecord(value) && Object.values(value).every((source) => typeof source === "string"))
    return new Map(Object.entries(value as Record<string, string>));
  throw new ContextLedgerError("malformed-input", 'Expected a JSON object such as { "log name": "project" }');
}

function stemOf(path: string): string {
  return basename(path)
    .replace(/\.gz$/i, "")
    .replace(/\.[^.]+$/, "");
}

/** The facts of `NAME.jsonl` are in `NAME.facts.json` beside it, or in `NAME.json` in the facts folder. */
export async function findLogs(paths: readonly string[], flags: EvalFlags): Promise<LogSource[]> {
  const factsFolder = flags.facts;
  const sources = flags.sources === undefined ? undefined : await readWith(flags.sources, parseSources);
  const missing = [...paths, factsFolder].find((path) => path !== undefined && path !== "-" && !existsSync(path));
  if (missing !== undefined) throw new ContextLedgerError("unreadable-file", `${missing}: No such file`);
  const isFacts = (path: string): boolean =>
    factsFolder !== undefined && resolve(dirname(path)) === resolve(factsFolder);
  const files = (await listLogs(paths)).filter(({ path, isNamed }) => isNamed || !isFacts(path));
  if (files.length === 0) throw new ContextLedgerError("empty-input", `No log is in ${paths.join(", ")}`);
  const logs = files.map(({ path }) => {
    const name = stemOf(path);
    const places = [join(dirname(path), `${name}.facts.json`), factsFolder && join(factsFolder, `${name}.json`)];
    return { path, name, factsPath: places.find((place) => place && existsSync(place)) };
  });
  if (factsFolder !== undefined && !logs.some(({ factsPath }) => factsPath)) {
    const expected = `Expected a file such as ${logs[0]?.name}.json`;
    throw new ContextLedgerError("invalid-option", `${factsFolder}: No facts are here for these logs. ${expected}`);
  }

  return logs.map(({ path, name, factsPath }) => async () => {
    const facts = factsPath ? await readWith(factsPath, (text) => parseFacts(parseJson(text))) : [];
    return { name, input: await readLog(path), facts, source: sources?.get(name) };
  });
}

/** Runs the user's module, and gives the names of the policies that it registered or exported as its default. */
export async function loadPolicies(path: string): Promise<string[]> {
  if (!existsSync(path)) throw new ContextLedgerError("unreadable-file", `${path}: No such file`);
  const known = new Set(policyNames());
  try {
    const module: { default?: Policy | Policy[] } = await import(pathToFileURL(path).href);
    for (const policy of [module.default ?? []].flat()) if (typeof policy.worth === "function") registerPolicy(policy);
  } catch (error) {
    throw new ContextLedgerError("invalid-option", `${path}: The module failed to load (${String(error)})`);
  }
  const added = policyNames().filter((name) => !known.has(name));
  if (added.length > 0) return added;
  const advice =
    "Call registerPolicy from the copy of context-ledger that is running, or export the policy as the default";
  throw new ContextLedgerError("invalid-option", `${path}: The module registered no policy. ${advice}`);
}
