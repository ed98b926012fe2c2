// The package would take a Worker's bundle over its limit, so only the prices of tokens are copied into the build.
import { type ConditionalPrice, type MatchLogic, type Provider, waitForUpdate } from "@pydantic/genai-prices";

/** A model's name shows who sells it. Any other name is priced as its maker does. */
const RESELLERS = { aws: "(?:[a-z-]+\\.){1,2}[a-z]+-|arn:aws", openrouter: "[\\w-]+/[^/]+$" };

/** The source of a pattern that matches from a name's start. */
function patternOf(match: MatchLogic): string {
  if ("or" in match) return match.or.map(patternOf).join("|");
  if ("and" in match) return match.and.map((each) => `(?=${patternOf(each)})`).join("");
  if ("regex" in match) return `.*(?:${match.regex})`;
  const text = Object.values(match)
    .join()
    .replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const [hasStart, hasEnd] = ["starts_with" in match, "ends_with" in match].map((has) => has || "equals" in match);
  return `${hasStart ? "" : ".*"}${text}${hasEnd ? "$" : ""}`;
}

function periodOf({ constraint, prices }: ConditionalPrice): object {
  return {
    input: prices.input_mtok,
    output: prices.output_mtok,
    cacheRead: prices.cache_read_mtok,
    cacheWrite: prices.cache_write_mtok,
    cacheWriteHour: prices.cache_write_1h_mtok,
    since: constraint?.type === "start_date" ? constraint.start_date : undefined,
    hours: constraint?.type === "time_of_date" ? [constraint.start_time, constraint.end_time] : undefined,
  };
}

function modelsOf(provider: Provider | undefined): unknown[] {
  const models = provider?.models ?? [];
  return models.map(({ match, prices }) => [
    patternOf(match),
    (Array.isArray(prices) ? prices : [{ prices }]).map(periodOf),
  ]);
}

export async function pricesFile(): Promise<string> {
  const providers = (await waitForUpdate()) ?? [];
  const sellers = [
    ...Object.entries(RESELLERS).map(([id, names]) => [
      names,
      modelsOf(providers.find((provider) => provider.id === id)),
    ]),
    ...providers.flatMap((provider) =>
      provider.model_match ? [[patternOf(provider.model_match), modelsOf(provider)]] : [],
    ),
  ];
  return `/*! Prices from @pydantic/genai-prices, MIT licence, © Pydantic Services Inc. */
export const PRICES_JSON: string = ${JSON.stringify(JSON.stringify(sellers))};
`;
}
