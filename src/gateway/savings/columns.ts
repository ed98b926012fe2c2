import type { Totals } from "./tally.ts";

// The report's figures as text, for the terminal and the page alike.

export function dollars(amount: number): string {
  const digits = amount !== 0 && Math.abs(amount) < 1 ? 4 : 2;
  return amount.toLocaleString("en-US", { style: "currency", currency: "USD", minimumFractionDigits: digits });
}

export function whole(count: number): string {
  return count.toLocaleString("en-US");
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${whole(count)} ${count === 1 ? one : many}`;
}

export function share(part: number, all: number): string {
  return all > 0 ? `${Math.round((100 * part) / all)}%` : "-";
}

export function savedOf({ withGateway, withoutGateway }: Totals): number {
  return withoutGateway - withGateway;
}

function money(amountOf: (totals: Totals) => number): (totals: Totals) => string {
  return (totals) => (totals.unpriced === totals.requests ? "-" : dollars(amountOf(totals)));
}

export function fogOf({ postSteps, postErrorSteps, baselineSteps, baselineErrorSteps }: Totals): string {
  return postSteps > 0 ? `${share(postErrorSteps, postSteps)} / ${share(baselineErrorSteps, baselineSteps)}` : "-";
}

export const COLUMNS: readonly (readonly [string, (totals: Totals) => string])[] = [
  ["Requests", ({ requests }) => whole(requests)],
  ["Input", ({ inputTokens }) => whole(inputTokens)],
  ["Spared", ({ sparedTokens }) => whole(sparedTokens)],
  ["Cached", ({ cacheReadTokens, inputTokens }) => share(cacheReadTokens, inputTokens)],
  ["Output", ({ outputTokens }) => whole(outputTokens)],
  ["Spent", money(({ spent }) => spent)],
  ["Without", money(({ withoutGateway }) => withoutGateway)],
  ["Saved", money(savedOf)],
  ["Cuts", ({ cuts }) => whole(cuts)],
  ["Recalls", ({ recalls }) => whole(recalls)],
  ["Notes", ({ notes }) => whole(notes)],
  ["Retries", ({ retries }) => whole(retries)],
  ["Fog", fogOf],
];

export function remarksOn({ shadowed, unpriced, requests, postSteps }: Totals): string[] {
  return [
    "Spared (input tokens) and Without are estimates, from the same requests uncompacted. Cache misses after cuts, and recalls, count against the gateway.",
    postSteps > 0 && "Fog: the agent's failed steps just after a cut / elsewhere.",
    shadowed > 0 &&
      `Shadow mode: ${whole(shadowed)} of ${whole(requests)} requests. Saved is what the gateway would have saved on those.`,
    unpriced > 0 &&
      `Not priced: ${whole(unpriced)} of ${whole(requests)} requests, which had no usage or no known price. The option "prices" adds a model.`,
  ].filter((remark) => remark !== false);
}
