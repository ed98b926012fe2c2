import type { Span } from "../../span.ts";
import { COMMANDS } from "./commands.ts";
import type { Context } from "./context.ts";
import { isStandIn, looksRandom } from "./names.ts";
import { SENTENCES } from "./sentences.ts";

export const CONTEXTS: readonly Context[] = [
  { cue: "://", pattern: /:\/\/[^\s/:@"']{0,128}:([^\s/"']{1,256})@(?=[\w[$])/dg },
  { cue: "://", pattern: /:\/\/([\w-]{20,256})@(?=\w)/dg, accepts: looksRandom },
  { cue: "hooks", pattern: /(?:hooks\.slack\.com\/services|discord(?:app)?\.com\/api\/webhooks)\/([\w/-]{20,})/dg },
  { cue: "telegram.org", pattern: /telegram\.org\/(?:file\/)?bot\d{5,16}:([\w-]{30,})/dg },
  { cue: "sig=|signature=", pattern: /[?&](?:sig|X-(?:Amz|Goog)-Signature)=([\w%+/=-]{16,})/dg },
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
  // A netrc file has an entry on one line, or a line for each field.
  {
    cue: "machine ",
    pattern: /machine \S{1,256} login \S{1,128} password ([^\s"'`]{1,256})/dg,
  },
  ...COMMANDS,
  ...SENTENCES,
];

/** One search rules out most text, however long the table grows. */
const ANY_CUE = new RegExp(CONTEXTS.map(({ cue }) => cue).join("|"));
const CUED = CONTEXTS.map((context) => ({ ...context, cue: new RegExp(context.cue) }));

/** Secrets in URLs, headers, well-known commands and plain sentences. */
export function findSecretsInContext(text: string): Span[] {
  const lowerCase = text.toLowerCase();
  const found: Span[] = [];
  if (!ANY_CUE.test(lowerCase)) return found;
  for (const { cue, pattern, accepts } of CUED) {
    if (!cue.test(lowerCase)) continue;
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      const [start, end] = match.indices?.[1] ?? [0, 0];
      const value = text.slice(start, end);
      if (!isStandIn(value) && (accepts?.(value) ?? true)) found.push({ start, end });
    }
  }
  return found;
}
