import type { CutPoint } from "../compact/cut.ts";
import type { Job } from "../compact/job.ts";
import { readSteps } from "../fog/steps.ts";
import { type Conversation, historyBefore } from "./case.ts";
import { COMPACT, type Method, policyMethod } from "./methods/methods.ts";
import { planFor } from "./methods/plan.ts";
import type { Bench } from "./options.ts";

/**
 * Prices the input of every request in a conversation, in uncached input tokens. Each method compacts where the
 * loop would, keeps the same tail, and stands in for the rest within the packet's allowance. The agent's own steps
 * are taken as they were, and the cache as never expiring.
 */
export class Replay {
  readonly #conversation: Conversation;
  readonly #bench: Bench;
  readonly #job: Job;
  /** The length of the history at each request. */
  readonly #ends: number[];
  readonly #costs = new Map<string, number>();

  constructor(conversation: Conversation, bench: Bench) {
    const { transcript, trigger } = conversation;
    this.#conversation = conversation;
    this.#bench = bench;
    this.#job = planFor(transcript, { ...bench.options, trigger });
    this.#ends = readSteps(transcript).map(({ message }) => message);
  }

  get compactions(): number {
    return this.#job.plan.cuts.filter(({ at }) => at <= (this.#ends.at(-1) ?? 0)).length;
  }

  cost(method: Method): number {
    const replayed = method === COMPACT ? policyMethod() : method;
    const cost = this.#costs.get(replayed.name) ?? this.#replay(replayed);
    this.#costs.set(replayed.name, cost);
    return cost;
  }

  #replay(method: Method): number {
    const { sums, history, preambleTokens, plan } = this.#job;
    const { cacheRead, cacheWrite } = this.#bench.settings.prices;
    const cuts = new Map(method.role === "ceiling" ? [] : plan.cuts.map((each) => [each.at, each]));
    let [cost, cached, context, sentUpTo] = [0, 0, preambleTokens, history.leading];
    for (const end of this.#ends) {
      context += sums.between(sentUpTo, end);
      const point = cuts.get(end);
      if (point) {
        const standIn = this.#standInTokens(method, point);
        cost += this.#summariserCost(method, point, cached, context);
        context = preambleTokens + standIn + point.keptTokens;
        cached = Math.min(cached, preambleTokens);
      }
      cost += cached * cacheRead + (context - cached) * cacheWrite;
      [cached, sentUpTo] = [context, end];
    }
    return cost;
  }

  /** No model runs here, so a summary is taken to fill its allowance. */
  #standInTokens(method: Method, { cut, packetTokens: budget }: CutPoint): number {
    if (method.summariserReads) return budget;
    const history = historyBefore(this.#conversation.transcript, cut);
    const output = method.compact({ history, budget }, this.#bench);
    return this.#bench.count(output?.text ?? "");
  }

  #summariserCost({ summariserReads }: Method, point: CutPoint, cached: number, context: number): number {
    if (!summariserReads) return 0;
    const { cacheRead, output } = this.#bench.settings.prices;
    const { packetTokens, keptTokens } = point;
    const reading = {
      cache: cached * cacheRead + context - cached,
      history: context - this.#job.preambleTokens - keptTokens + packetTokens,
      packet: packetTokens,
    };
    return reading[summariserReads] + packetTokens * output;
  }
}
