import { writeFile } from "node:fs/promises";
import { ContextLedgerError } from "../../errors.ts";
import { type EvaluateOptions, evaluate } from "../../eval/evaluate.ts";
import { findRegressions, measureBaseline, parseBaseline } from "../../eval/gate/baseline.ts";
import { gate } from "../../eval/gate/gate.ts";
import type { Verdict } from "../../eval/gate/judge.ts";
import type { CommonOptions } from "../../eval/options.ts";
import type { ProgressListener } from "../../eval/sources.ts";
import { policyNames } from "../../rank/policies.ts";
import { parseJson } from "../../transcript/json.ts";
import { Progress } from "../progress.ts";
import { note, oneLine, print, printJson } from "../terminal.ts";
import { findLogs, loadPolicies, readOutcomes, readWith } from "./files.ts";
import type { EvalFlags } from "./flags.ts";
import { describeEvaluation, describeGate } from "./report.ts";

/** 1 is for errors, as in every command. */
const EXIT_CODES: Readonly<Record<Verdict, number>> = { promote: 0, reject: 2, "not enough evidence": 3 };

interface Request {
  readonly flags: EvalFlags;
  readonly options: CommonOptions;
  readonly logs: EvaluateOptions["logs"];
  readonly onProgress: ProgressListener;
}

interface Answer {
  readonly data: unknown;
  readonly text: string;
  readonly exitCode: number;
}

async function compare({ flags, options, logs, onProgress }: Request): Promise<Answer> {
  const { model: url, modelName: name, modelCases: cases, fixtures } = flags;
  const model = url === undefined ? undefined : { url, name, cases, apiKey: process.env.CONTEXT_LEDGER_API_KEY };
  const data = await evaluate({ ...options, logs, fixtures, model, onProgress });
  const liveFailed = data.live?.runs.every(({ failure }) => failure !== undefined) ?? false;
  if (data.runs.length === 0)
    note(`No log gave a case${data.unused.length > 0 ? ". A smaller --budget can test shorter logs" : ""}`);
  else if (liveFailed) note("No run of the live lane succeeded");
  return { data, text: describeEvaluation(data), exitCode: data.runs.length === 0 || liveFailed ? 1 : 0 };
}

/** The candidate is a policy's name, or a module that registers one. */
async function candidateName(candidate: string): Promise<string> {
  if (policyNames().includes(candidate) || !/[\\/]|\.[cm]?[jt]s$/.test(candidate)) return candidate;
  const names = await loadPolicies(candidate);
  if (names.length === 1) return names[0] as string;
  const advice = `Pass it to --load, and one of ${names.join(", ")} to --gate`;
  throw new ContextLedgerError("invalid-option", `${candidate}: The module registered several policies. ${advice}`);
}

async function judgeCandidate(candidate: string, { flags, options, logs, onProgress }: Request): Promise<Answer> {
  const outcomes = flags.outcomes === undefined ? undefined : await readOutcomes(flags.outcomes);
  const data = await gate(await candidateName(candidate), { ...options, logs, outcomes, onProgress });
  return { data, text: describeGate(data), exitCode: EXIT_CODES[data.verdict] };
}

async function checkBaseline(path: string, { options, onProgress }: Request): Promise<Answer> {
  const before = await readWith(path, (text) => parseBaseline(parseJson(text)));
  const now = await measureBaseline({ ...options, ...before.settings }, onProgress);
  const regressions = findRegressions(before, now);
  if (regressions.length === 0 && findRegressions(now, before).length > 0)
    note("Some scores are above the baseline. Use --write-baseline to hold on to them");
  const verdict = `${regressions.length > 0 ? "Worse" : "No worse"} than the baseline in ${path}`;
  const text = [...regressions, verdict].map(oneLine).join("\n");
  return { data: { regressions, ...now }, text, exitCode: regressions.length > 0 ? EXIT_CODES.reject : 0 };
}

async function writeBaseline(path: string, { options, onProgress }: Request): Promise<Answer> {
  const data = await measureBaseline(options, onProgress);
  await writeFile(path, `${JSON.stringify(data, null, 2)}\n`).catch(({ code }: NodeJS.ErrnoException) => {
    throw new ContextLedgerError("unreadable-file", `${path}: The file can't be written (${code})`);
  });
  return { data, text: oneLine(`Wrote the baseline to ${path}`), exitCode: 0 };
}

function answer(request: Request): Promise<Answer> {
  const { flags } = request;
  if (flags.gate !== undefined) return judgeCandidate(flags.gate, request);
  if (flags.baseline !== undefined) return checkBaseline(flags.baseline, request);
  return flags.writeBaseline === undefined ? compare(request) : writeBaseline(flags.writeBaseline, request);
}

export async function runEval(paths: readonly string[], flags: EvalFlags, options: CommonOptions): Promise<void> {
  for (const path of flags.load ?? []) await loadPolicies(path);
  const logs = paths.length > 0 ? await findLogs(paths, flags) : undefined;
  const progress = new Progress();
  const onProgress: ProgressListener = (done, total, name) => progress.show(done, total, name);
  const { data, text, exitCode } = await answer({ flags, options, logs, onProgress }).finally(() => progress.clear());
  if (flags.json) printJson(data);
  else print(text);
  process.exitCode = exitCode;
}
