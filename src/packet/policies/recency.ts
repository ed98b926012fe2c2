import type { Policy } from "../policy.ts";

/** The baseline: the newest facts that fit, whatever they are. */
export const recency: Policy = {
  name: "recency",
  protects: false,
  discountsRepeats: false,
  worth: ({ kind, age, turnsAgo }) => (kind === "name" ? 0 : 1 / (1 + age + turnsAgo)),
};
