import { CODE_POINTS, fillCategories } from "../categories.ts";
import { CATEGORY_RUNS } from "../generated/categories.ts";
import { rankedTokens } from "../ranks.ts";
import type { Instance } from "./instance.ts";

/** Hands over the ranks and the Unicode categories. */
export function prepareCounter(instance: Instance): void {
  const tokens = rankedTokens();
  const address = instance.exports.beginCounter(tokens.length);
  new TextEncoder().encodeInto(tokens, instance.bytesAt(address, tokens.length));
  const categories = instance.exports.finishCounter(address, tokens.length);
  fillCategories(instance.bytesAt(categories, CODE_POINTS), CATEGORY_RUNS);
}

export function countTokens(instance: Instance, text: string): number {
  instance.reserve(text.length);
  return instance.exports.countTokens(instance.write(text));
}
