import type { Span } from "../span.ts";
import { isStandIn, looksRandom } from "./secrets-names.ts";

/** A secret that shows by its own shape or by what leads up to it. The pattern's group, or else all of it, is masked. */
interface Shape {
  readonly pattern: RegExp;
  readonly accepts?: (value: string) => boolean;
}

const VENDOR_KEYS = [
  /[sr]k[-_](?:ant|proj|or|live|test|svcacct|admin)[-_][\w-]{12,}/, // Anthropic, OpenAI, OpenRouter, Stripe
  /sk-(?=[\w-]{0,40}\d)[\w-]{0,12}[A-Za-z\d]{16}[\w-]*/,
  /gh[pousr]_[A-Za-z\d]{20,}|github_pat_\w{22,}|gl(?:pat|rt|dt|ptt)-[\w.-]{19,}\w/, // GitHub, GitLab
  /(?:AKIA|ASIA)[A-Z\d]{16}\b/, // AWS
  /AIza[\w-]{30,}|ya29\.[\w.-]{20,}|GOCSPX-[\w-]{20,}/, // Google
  /xox[abeprs]-[\w-]{10,}|xapp-\d-[\w-]{10,}/, // Slack
  /npm_[A-Za-z\d]{30,}|pypi-AgE[\w-]{30,}|dckr_pat_[\w-]{20,}/, // package registries
  /(?:hf|gsk|r8|whsec|sbp|shpat|shpss|dop_v1|lin_api|ntn)_[A-Za-z\d]{24,}|(?:xai|pplx)-[A-Za-z\d]{32,}/,
  /SG\.[\w-]{20,}\.[\w-]{20,}|hvs\.[\w-]{24,}|AGE-SECRET-KEY-1[A-Z\d]{40,}/, // SendGrid, Vault, age
  /eyJ[\w-]{8,2048}\.eyJ[\w-]{4,}\.[\w-]*/, // JSON Web Tokens
];

function isLiteral(value: string): boolean {
  return !isStandIn(value);
}

function isSpokenSecret(value: string): boolean {
  return isLiteral(value) && value.length >= 6 && /\d|[!@#$%^&*]./.test(value) && !/^\d+-\w+$|[()]/.test(value);
}

const SHAPES: readonly Shape[] = [
  { pattern: new RegExp(`(?:\\b|(?<=\\\\n))(?<!-)(?:${VENDOR_KEYS.map(({ source }) => source).join("|")})`, "g") },
  { pattern: /:\/\/[^\s/:@"']{0,128}:([^\s/"']{1,256})@(?=[\w[$])/dg, accepts: isLiteral },
  { pattern: /:\/\/([\w-]{20,256})@(?=\w)/dg, accepts: looksRandom },
  { pattern: /(?:hooks\.slack\.com\/services|discord(?:app)?\.com\/api\/webhooks)\/([\w/-]{20,})/dg },
  { pattern: /[?&](?:sig|X-(?:Amz|Goog)-Signature)=([\w%+/=-]{16,})/dg },
  {
    pattern: /authorization\\?["']?\]?[ \t]?[:=,][ \t]?\\?["'`]?(?:Bearer|Basic|Token|Bot|ApiKey) ([\w.~+/=-]{6,})/dgi,
    accepts: (value) => isLiteral(value) && !/^[a-z]{1,15}$/.test(value),
  },
  { pattern: /(?:Bearer|[Aa]uthorization:) ([\w.~+/=-]{12,})/dg, accepts: looksRandom },
  { pattern: /[Cc]ookie: ([\w.-]{1,64}=[^\n"']{8,4096})/dg, accepts: (value) => !/\$|\[masked\]/.test(value) },
  { pattern: /\bcurl [^\n]{0,300}?(?:-u|--user) ?["']?[^\s:"']{1,128}:([^\s"']{1,256})/dg, accepts: isLiteral },
  {
    pattern:
      /\b(?:mysql\w{0,8} [^\n]{0,200}?(?<= )-p|(?:sshpass|docker login [^\n]{0,200}?) ?(?<= )-p ?)["']?([^\s"']{1,256})/dg,
    accepts: isLiteral,
  },
  {
    pattern:
      /(?:password|passphrase|passcode|secret|token|key)(?: (?:for|of|to|on) [^\n]{1,40}?)? (?:is|was)(?: now)?:? ["'`]?([^\s"'`]{0,255}[^\s"'`.,;:)])/dgi,
    accepts: isSpokenSecret,
  },
  { pattern: /(?:password|passphrase) is:? ["'`]([^\n"'`]{1,256})["'`]/dgi, accepts: isLiteral },
  {
    pattern:
      /\b(?:my|our) (?:\w{1,20} )?password is:? ([a-z]{6,64})(?=[.,]|$)(?<!wrong|correct|invalid|missing|ed|ing)/dgim,
  },
];

const PRIVATE_KEY_OPENING = /-----BEGIN [A-Z\d ]{0,24}PRIVATE KEY(?: BLOCK)?-----/g;
/** Longer than any key in use. A block that isn't closed within this reach was cut short. */
export const PRIVATE_KEY_CHARACTERS = 16_384;

function findPrivateKeys(text: string): Span[] {
  const found: Span[] = [];
  for (const opening of text.matchAll(PRIVATE_KEY_OPENING)) {
    const from = opening.index + opening[0].length;
    const reach = text.slice(from, from + PRIVATE_KEY_CHARACTERS);
    const closing = reach.indexOf("-----");
    let body: Span | undefined;
    // Lines may carry numbers, quotes or diff marks, so the body runs from one stretch of base64 to the last nearby.
    for (const run of reach.slice(0, closing < 0 ? undefined : closing).matchAll(/(?<!\\)[A-Za-z\d+/=]+/g)) {
      const isLong = run[0].length >= 16;
      const isClosed = reach.startsWith("-----END", closing);
      if (from + run.index - (body?.end ?? from) > 200) break;
      if (isLong || (body && isClosed && /[A-Za-z=]/.test(run[0])))
        body = { start: body?.start ?? from + run.index, end: from + run.index + run[0].length };
    }
    if (body) found.push(body);
  }
  return found;
}

export function findShapedSecrets(text: string): Span[] {
  const found = text.includes("PRIVATE KEY") ? findPrivateKeys(text) : [];
  for (const { pattern, accepts } of SHAPES) {
    pattern.lastIndex = 0;
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      const [start, end] = match.indices?.[1] ?? [match.index, pattern.lastIndex];
      if (accepts?.(text.slice(start, end)) ?? true) found.push({ start, end });
    }
  }
  return found;
}
