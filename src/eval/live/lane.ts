import { compactWithSummary } from "../../compact/summary/compact-with-summary.ts";
import { ContextLedgerError } from "../../errors.ts";
import { quotient } from "../../fog/counts.ts";
import { writePacket } from "../../packet/packet.ts";
import type { Case, Conversation } from "../case.ts";
import type { Bench } from "../options.ts";
import { type Failure, reasonOf } from "../run.ts";
import { score } from "../score.ts";
import { mean, sum } from "../statistics.ts";
import { complete, type Model } from "./client.ts";
import { countCorrect, type Probe, probePrompt, probesFor } from "./probes.ts";

/** `packet` is the packet with no summary, as the mark to beat. */
const MODES = ["packet", "augment", "replace"] as const;
const DEFAULT_CASES = 15;
/** After this many failed runs in a row the endpoint is taken to be down. */
const MOST_FAILURES_IN_A_ROW = 6;

export interface LiveRun {
  readonly case: string;
  readonly mode: (typeof MODES)[number];
  readonly probes: number;
  readonly correct: number;
  /** Of the text that the mode left, word for word. */
  readonly recall: number;
  readonly inputTokens: number;
  readonly outputTokens: number | null;
  readonly milliseconds: number | null;
  /** Why it failed. Its probes then count as wrong. */
  readonly failure?: string;
}

export interface LiveResult {
  readonly modes: readonly (Omit<LiveRun, "case" | "failure"> & { readonly accuracy: number | null })[];
  readonly runs: readonly LiveRun[];
}

/** Has a real model summarise in each mode, and then answer probes from what is left. */
export class LiveLane {
  readonly #model: Model;
  readonly #bench: Bench;
  readonly #runs: LiveRun[] = [];
  readonly #familiesAsked = new Set<string>();

  constructor(model: Model, bench: Bench) {
    this.#model = model;
    this.#bench = bench;
  }

  /** Calls cost money, so it takes one case of each log and one fixture of each family. */
  async probe({ cases, group, isFixture }: Conversation): Promise<void> {
    const isFull = this.#runs.length >= (this.#model.cases ?? DEFAULT_CASES) * MODES.length;
    if (isFull || this.#isDown() || (isFixture && this.#familiesAsked.has(group))) return;
    if (isFixture) this.#familiesAsked.add(group);
    const subject = cases.find(({ suite }) => suite === "facts") ?? cases[0];
    const probes = subject ? probesFor(subject) : [];
    if (!subject || probes.length === 0) return;
    for (const mode of MODES) {
      const place = { case: subject.id, mode, probes: probes.length };
      const nothing = { correct: 0, recall: 0, inputTokens: 0, outputTokens: null, milliseconds: null };
      const run = await this.#run(subject, mode, probes).catch((error) => ({ ...nothing, failure: reasonOf(error) }));
      this.#runs.push({ ...place, ...run });
    }
  }

  failures(): Failure[] {
    const failed = this.#runs.flatMap(({ case: id, mode, failure }) =>
      failure === undefined ? [] : [{ subject: `live ${id}`, method: mode, reason: failure }],
    );
    const stopped = { subject: "live lane", reason: `It stopped after ${MOST_FAILURES_IN_A_ROW} failed runs in a row` };
    return this.#isDown() ? [...failed, stopped] : failed;
  }

  result(): LiveResult {
    const modes = MODES.map((mode) => {
      const runs = this.#runs.filter((run) => run.mode === mode);
      const [probes, correct] = [sum(runs.map((run) => run.probes)), sum(runs.map((run) => run.correct))];
      return {
        mode,
        probes,
        correct,
        accuracy: quotient(correct, probes),
        recall: mean(runs.map(({ recall }) => recall)) ?? 0,
        inputTokens: mean(runs.map(({ inputTokens }) => inputTokens)) ?? 0,
        outputTokens: mean(runs.map(({ outputTokens }) => outputTokens)),
        milliseconds: mean(runs.map(({ milliseconds }) => milliseconds)),
      };
    });
    return { modes, runs: this.#runs };
  }

  #isDown(): boolean {
    return this.#runs.slice(-MOST_FAILURES_IN_A_ROW).filter(({ failure }) => failure).length === MOST_FAILURES_IN_A_ROW;
  }

  async #run(
    subject: Case,
    mode: LiveRun["mode"],
    probes: Probe[],
  ): Promise<Omit<LiveRun, "case" | "mode" | "probes">> {
    const start = performance.now();
    const { text, inputTokens } = await this.#compact(subject, mode);
    const milliseconds = performance.now() - start;
    const correct = countCorrect(await complete(this.#model, probePrompt(text, probes)), probes);
    const outputTokens = this.#bench.count(text);
    return { correct, recall: score(text, subject).recall, inputTokens, outputTokens, milliseconds };
  }

  async #compact({ history, budget }: Case, mode: LiveRun["mode"]): Promise<{ text: string; inputTokens: number }> {
    const options = { ...this.#bench.options, budget };
    if (mode === "packet") return { text: writePacket(history, options).text, inputTokens: 0 };
    const { text, inputTokens, fallback, error } = await compactWithSummary(history, {
      ...options,
      mode,
      timeoutMs: this.#model.timeoutMs,
      summarize: (prompt, { signal }) => complete(this.#model, prompt, signal),
    });
    // In an agent the packet would serve. Here it must not pass for the model's work.
    if (fallback) throw error ?? new ContextLedgerError("model-failure", `There was no summary (${fallback})`);
    return { text: text ?? "", inputTokens };
  }
}
