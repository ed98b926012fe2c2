/** What tokens are spent on. `other` is system prompts, injected text, summaries and the packet's own lines. */
export const CATEGORIES = ["user", "agent", "calls", "results", "other"] as const;
export type Category = (typeof CATEGORIES)[number];
export type Spending = Record<Category, number>;
