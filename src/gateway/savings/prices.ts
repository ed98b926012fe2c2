import { keepRecent } from "../../fog/recent.ts";
import { PRICES_JSON } from "../../models/generated/prices.ts";
import { plainName } from "../../models/name.ts";
import { byModel } from "../by-model.ts";
import type { Price } from "../options.ts";
import type { Usage } from "./usage.ts";

/** What a call costs in US dollars. */
export type Tariff = (usage: Usage) => number;
/** Nothing where the model has no known price. */
export type PriceList = (model: string, time: string) => Tariff | undefined;

type Rate = number | { readonly base: number; readonly tiers: readonly { start: number; price: number }[] };
type Rates = { readonly [Key in keyof Price]?: Rate };

/** Rates that hold from a day on, or between two times of day in UTC. The last that holds is in force. */
interface Period extends Rates {
  readonly since?: string;
  readonly hours?: readonly [string, string];
}

/** The first row whose pattern matches the start of a name holds. */
type ByName<Value> = readonly (readonly [string, Value])[];

const LONGEST_NAME = 200;

let sellers: ByName<ByName<readonly Period[]>> | undefined;

function tariffOf({
  input,
  output,
  cacheRead = input,
  cacheWrite = input,
  cacheWriteHour = cacheWrite,
}: Rates): Tariff {
  return ({ inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens, cacheWriteHourTokens = 0 }) => {
    // Past a tier's start, every token of the call costs that tier's price.
    const rate = (price: Rate = 0): number =>
      typeof price === "number"
        ? price
        : (price.tiers.findLast(({ start }) => inputTokens > start)?.price ?? price.base);
    const microdollars =
      Math.max(0, inputTokens - cacheReadTokens - cacheWriteTokens) * rate(input) +
      cacheReadTokens * rate(cacheRead) +
      (cacheWriteTokens - cacheWriteHourTokens) * rate(cacheWrite) +
      cacheWriteHourTokens * rate(cacheWriteHour) +
      outputTokens * rate(output);
    return microdollars / 1e6;
  };
}

function holdsAt({ since = "", hours }: Period, time: string): boolean {
  if (!hours) return time >= since;
  const [clock, [start, end]] = [time.slice("2000-01-01T".length, -".000Z".length), hours];
  const [isAfterStart, isBeforeEnd] = [`${clock}Z` >= start, `${clock}Z` < end];
  return start < end ? isAfterStart && isBeforeEnd : isAfterStart || isBeforeEnd;
}

function listed(name: string): readonly Period[] | undefined {
  const find = <Value>(rows: ByName<Value> = []): Value | undefined =>
    rows.find(([pattern]) => new RegExp(`^(?:${pattern})`, "i").test(name))?.[1];
  sellers ??= JSON.parse(PRICES_JSON);
  return find(find(sellers));
}

/** The prices of @pydantic/genai-prices as they were at the build, under the user's own. */
export function priceList(overrides: Readonly<Record<string, Price>> = {}): PriceList {
  const overrideFor = byModel(Object.entries(overrides));
  const known = new Map<string, readonly Period[]>();
  function periodsOf(model: string): readonly Period[] {
    const own = overrideFor(model);
    return own ? [own] : (listed(model.slice(0, LONGEST_NAME)) ?? listed(plainName(model)) ?? []);
  }
  return (model, time) => {
    const periods = known.get(model) ?? keepRecent(known, model, periodsOf(model));
    const rates = periods.findLast((period) => holdsAt(period, time)) ?? periods[0];
    return rates && tariffOf(rates);
  };
}
