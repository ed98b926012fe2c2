import type { ModelPrice } from "@pydantic/genai-prices";
import { keepRecent } from "../../fog/recent.ts";
import { plainName } from "../../models/name.ts";
import { byModel } from "../by-model.ts";
import type { Price } from "../options.ts";
import type { Usage } from "./usage.ts";

/** What a call costs in US dollars. */
export type Tariff = (usage: Usage) => number;
/** Nothing where the model has no known price. */
export type PriceList = (model: string, time: string) => Tariff | undefined;

type Rates = { readonly [Key in keyof Price]: ModelPrice[string] };

/** A model's name shows who sells it. Any other name is priced as its maker does. */
const RESELLERS = [
  { names: /^(?:[a-z-]+\.){1,2}[a-z]+-|^arn:aws/, providerId: "aws" },
  { names: /^[\w-]+\/[^/]+$/, providerId: "openrouter" },
];

function tariffOf({
  input,
  output,
  cacheRead = input,
  cacheWrite = input,
  cacheWriteHour = cacheWrite,
}: Rates): Tariff {
  return ({ inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens, cacheWriteHourTokens = 0 }) => {
    // Past a tier's start, every token of the call costs that tier's price.
    const rate = (price: ModelPrice[string] = 0): number =>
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

/** The prices that come with @pydantic/genai-prices, as of each call's hour. It is slow to load, and never updated here. */
export async function loadPrices(overrides: Readonly<Record<string, Price>> = {}): Promise<PriceList> {
  const { calcPrice } = await import("@pydantic/genai-prices");
  const overrideFor = byModel(Object.entries(overrides));
  const known = new Map<string, Tariff | undefined>();

  function listed(model: string, timestamp: Date): Rates | undefined {
    const providerId = RESELLERS.find(({ names }) => names.test(model))?.providerId;
    const found = calcPrice({}, model, { providerId, timestamp }) ?? calcPrice({}, plainName(model), { timestamp });
    const prices = found?.model_price;
    return (
      prices && {
        input: prices.input_mtok,
        output: prices.output_mtok,
        cacheRead: prices.cache_read_mtok,
        cacheWrite: prices.cache_write_mtok,
        cacheWriteHour: prices.cache_write_1h_mtok,
      }
    );
  }

  return (model, time) => {
    const key = `${time.slice(0, "2000-01-01T00".length)} ${model}`;
    if (known.has(key)) return known.get(key);
    const rates = overrideFor(model) ?? listed(model, new Date(time));
    return keepRecent(known, key, rates && tariffOf(rates));
  };
}
