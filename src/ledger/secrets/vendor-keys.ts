import type { Span } from "../../span.ts";

export const KEYS: readonly RegExp[] = [
  /[sr]k[-_](?:ant|proj|or|live|test|svcacct|admin)[-_][\w-]{12,}/, // Anthropic, OpenAI, OpenRouter, Stripe
  /sk-(?=[\w-]{0,40}\d)[\w-]{0,12}[A-Za-z\d]{16}[\w-]*/, // older OpenAI keys, and the many like them
  /gh[pousr]_[A-Za-z\d]{20,}|github_pat_\w{22,}|gl(?:pat|rt|dt|ptt)-[\w.-]{19,}\w/, // GitHub, GitLab
  /A[KS]IA[A-Z\d]{16}\b/, // AWS
  /AIza[\w-]{30,}|ya29\.[\w.-]{20,}|GOCSPX-[\w-]{20,}/, // Google
  /xox[abeprs]-[\w-]{10,}|xapp-\d-[\w-]{10,}/, // Slack
  /npm_[A-Za-z\d]{30,}|pypi-AgE[\w-]{30,}|dckr_pat_[\w-]{20,}|rubygems_[a-f\d]{48}/, // package registries
  /(?:hf|gsk|r8)_[A-Za-z\d]{24,}|(?:xai|pplx)-[A-Za-z\d]{32,}/, // Hugging Face, Groq, Replicate, xAI, Perplexity
  /(?:whsec|sbp|shpat|shpss|dop_v1|lin_api|ntn)_[A-Za-z\d]{24,}/, // Stripe, Supabase, Shopify, DigitalOcean, Linear, Notion
  /SG\.[\w-]{20,}\.[\w-]{20,}|hvs\.[\w-]{24,}|AGE-SECRET-KEY-1[A-Z\d]{40,}/, // SendGrid, Vault, age
  /eyJ(?<![^\\][\w-]eyJ)[\w-]{8,}\.eyJ[\w-]{4,}\.[\w-]*/, // JSON Web Tokens
];
const KEY = new RegExp(KEYS.map(({ source }) => source).join("|"), "g");
/** Checked apart from the pattern, which is three times as fast without a leading assertion. */
const INSIDE_A_WORD = /(?<!\\)[A-Za-z\d]$/;

/** Keys and tokens that their issuers mark with a prefix. */
export function findVendorKeys(text: string): Span[] {
  const found: Span[] = [];
  for (let match = KEY.exec(text); match; match = KEY.exec(text)) {
    const start = match.index;
    if (!INSIDE_A_WORD.test(text.slice(Math.max(0, start - 2), start))) found.push({ start, end: KEY.lastIndex });
  }
  return found;
}
