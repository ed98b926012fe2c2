import { CODE_POINTS, fillCategories } from "../categories.ts";
import { CATEGORY_RUNS } from "../generated/categories.ts";
import { rankedTokens } from "../ranks.ts";
import type { Instance } from "./instance.ts";

/** The ranks go over in slices, because a runtime switches to optimised code only between calls. */
const SLICE = 1 << 15;

/** Hands over the Unicode categories and the ranks. */
export function prepareCounter(instance: Instance): void {
  const tokens = rankedTokens();
  instance.reserve(2 * SLICE);
  fillCategories(instance.bytesAt(instance.exports.openCounter(tokens.length), CODE_POINTS), CATEGORY_RUNS);
  for (let start = 0, end = 0; start < tokens.length; start = end + 1) {
    end = tokens.indexOf(" ", start + SLICE);
    if (end < 0) end = tokens.length;
    instance.exports.defineTokens(instance.write(tokens.slice(start, end)));
  }
}

export function countTokens(instance: Instance, text: string): number {
  instance.reserve(text.length);
  return instance.exports.countTokens(instance.write(text));
}
