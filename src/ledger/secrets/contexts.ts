import type { Span } from "../../span.ts";
import { isStandIn, looksRandom } from "./names.ts";

/** A place where a secret stands. The pattern's one group is the value. */
interface Context {
  /** Plain words in lower case, with `|` between them. The pattern runs only on text that holds one. */
  readonly cue: string;
  readonly pattern: RegExp;
  /** A further test of the value, beyond its not being a variable or a placeholder. */
  readonly accepts?: (value: string) => boolean;
}

function isSpokenSecret(value: string): boolean {
  return value.length >= 6 && /\d|[!@#$%^&*]./.test(value) && !/^\d+-\w+$|[()]/.test(value);
}

const PASSWORD_ELSEWHERE = "contraseña|passwort|kennwort|mot de passe|senha|пароль|密码|密碼|パスワード|비밀번호";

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
  { cue: "curl ", pattern: /curl [^\n]{0,300}?(?<= )(?:-u|--user) ?["']?[^\s:"']{1,128}:([^\s"']{1,256})/dg },
  { cue: "mysql", pattern: /mysql\w{0,8} [^\n]{0,200}?(?<= )-p["']?([^\s"']{1,256})/dg },
  {
    cue: "sshpass |docker login ",
    pattern: /(?:sshpass |docker login [^\n]{0,200}?)(?<= )-p ?["']?([^\s"']{1,256})/dg,
  },
  { cue: "jdbc:oracle", pattern: /jdbc:oracle:\w{1,8}:[\w$#]{1,128}\/"?([^\s"'@]{1,256})"?@/dg },
  { cue: "redis-cli ", pattern: /redis-cli (?:[^\n|;&]{0,200}? )?-a ["']?([^\s"']{1,256})/dg },
  { cue: "nuget push ", pattern: /nuget push [^\n|;&]{0,300}?(?<= )(?:-k|-ApiKey) ["']?([^\s"']{1,256})/dgi },
  {
    cue: "user-secrets set ",
    pattern: /user-secrets set ["']?\w[^\s"']{0,128}["']? ["']?((?<=["'])[^\n"']{1,1024}|[^\s"'-][^\s"']{0,1024})/dg,
  },
  { cue: "cargo login ", pattern: /cargo login (?:--registry[ =]\S{1,64} )?["']?(\w{8,256})/dg, accepts: looksRandom },
  { cue: "sonar", pattern: /sonar\.login=["']?([\w-]{8,256})/dg, accepts: looksRandom },
  { cue: "storepass |keypass ", pattern: /-(?:src|dest)?(?:store|key)pass ["']?([^\s"'-][^\s"']{0,255})/dg },
  {
    cue: "password '",
    pattern: /(?:with|encrypted|login|(?:user|role) \S{1,64}) password '([^\n']{1,256})'/dgi,
  },
  { cue: "identified ", pattern: /IDENTIFIED (?:WITH \w{1,40} )?BY '([^\n']{1,256})'/dg },
  // A netrc file has an entry on one line, or a line for each field.
  {
    cue: "machine ",
    pattern: /machine \S{1,256} login \S{1,128} password ([^\s"'`]{1,256})/dg,
  },
  {
    cue: "password ",
    pattern: /password (?<=^[ \t\d→]{0,16}password )([^\s"'`*[][^\s"'`]{0,254}[^\s"'`,;])$/dgm,
    accepts: isSpokenSecret,
  },
  {
    cue: PASSWORD_ELSEWHERE,
    pattern: new RegExp(
      String.raw`(?:${PASSWORD_ELSEWHERE})(?:["']? ?[:：=]| (?:es|ist|est|é|è|[—-]) |[是为為は는]) ?["'\x60]?([!#-&(-_a-~]{0,255}[!#-&*+/-9=-Z_a-z])`,
      "dgi",
    ),
    accepts: isSpokenSecret,
  },
  {
    cue: "password|passphrase|passcode|secret|token|key",
    pattern:
      /(?:password|passphrase|passcode|secret|token|key)(?: (?:for|of|to|on) [^\n]{1,40}?)? is(?: now)?:? ["'`]?([^\s"'`]{0,255}[^\s"'`.,;:)])/dgi,
    accepts: isSpokenSecret,
  },
  { cue: "password is|passphrase is", pattern: /pass(?:word|phrase) is:? ["']([^\n"']{1,256})["']/dgi },
  {
    cue: "password is",
    pattern: /\b(?:my|our) (?:\w{1,20} )?password is:? ([a-z]{6,64})(?=[.,]|$)(?<!correct|invalid|ed|ing)/dgim,
  },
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
