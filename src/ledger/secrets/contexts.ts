import type { Span } from "../../span.ts";
import { isStandIn, looksRandom } from "./names.ts";

/** A place where a secret stands. The pattern's one group is the value. */
interface Context {
  /** In lower case. The pattern runs only on text that holds this. */
  readonly cue: string;
  readonly pattern: RegExp;
  /** A further test of the value, beyond its not being a variable or a placeholder. */
  readonly accepts?: (value: string) => boolean;
}

function isSpokenSecret(value: string): boolean {
  return value.length >= 6 && /\d|[!@#$%^&*]./.test(value) && !/^\d+-\w+$|[()]/.test(value);
}

const CONTEXTS: readonly Context[] = [
  { cue: "://", pattern: /:\/\/[^\s/:@"']{0,128}:([^\s/"']{1,256})@(?=[\w[$])/dg },
  { cue: "://", pattern: /:\/\/([\w-]{20,256})@(?=\w)/dg, accepts: looksRandom },
  { cue: "hooks", pattern: /(?:hooks\.slack\.com\/services|discord(?:app)?\.com\/api\/webhooks)\/([\w/-]{20,})/dg },
  { cue: "sig", pattern: /[?&](?:sig|X-(?:Amz|Goog)-Signature)=([\w%+/=-]{16,})/dg },
  {
    cue: "authorization",
    pattern: /authorization\\?["']?\]?[ \t]?[:=,][ \t]?\\?["'`]?(?:Bearer|Basic|Token|Bot|ApiKey) ([\w.~+/=-]{6,})/dgi,
    accepts: (value) => !/^[a-z]{1,15}$/.test(value),
  },
  { cue: "authorization: ", pattern: /authorization: ([\w.~+/=-]{12,})/dgi, accepts: looksRandom },
  { cue: "bearer ", pattern: /bearer ([\w.~+/=-]{12,})/dgi, accepts: looksRandom },
  {
    cue: "cookie: ",
    pattern: /cookie: ([\w.-]{1,64}=[^\r\n"']{8,4096})/dgi,
    accepts: (value) => !value.includes("=$"),
  },
  { cue: "curl ", pattern: /curl [^\n]{0,300}?(?<= )(?:-u|--user) ?["']?[^\s:"']{1,128}:([^\s"']{1,256})/dg },
  { cue: "mysql", pattern: /mysql\w{0,8} [^\n]{0,200}?(?<= )-p["']?([^\s"']{1,256})/dg },
  { cue: " -p", pattern: /(?:sshpass |docker login [^\n]{0,200}?)(?<= )-p ?["']?([^\s"']{1,256})/dg },
  {
    cue: " is",
    pattern:
      /(?:password|passphrase|passcode|secret|token|key)(?: (?:for|of|to|on) [^\n]{1,40}?)? is(?: now)?:? ["'`]?([^\s"'`]{0,255}[^\s"'`.,;:)])/dgi,
    accepts: isSpokenSecret,
  },
  { cue: "pass", pattern: /pass(?:word|phrase) is:? ["']([^\n"']{1,256})["']/dgi },
  {
    cue: "password is",
    pattern: /\b(?:my|our) (?:\w{1,20} )?password is:? ([a-z]{6,64})(?=[.,]|$)(?<!correct|invalid|ed|ing)/dgim,
  },
];

/** Secrets in URLs, headers, well-known commands and plain sentences. */
export function findSecretsInContext(text: string): Span[] {
  const lowerCase = text.toLowerCase();
  const found: Span[] = [];
  for (const { cue, pattern, accepts } of CONTEXTS) {
    if (!lowerCase.includes(cue)) continue;
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      const [start, end] = match.indices?.[1] ?? [0, 0];
      const value = text.slice(start, end);
      if (!isStandIn(value) && (accepts?.(value) ?? true)) found.push({ start, end });
    }
  }
  return found;
}
