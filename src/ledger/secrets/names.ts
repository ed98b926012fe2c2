/**
 * How likely a name is to hold a secret: a `sure` one holds nothing else, a `possible` one often does, and an
 * `ambiguous` one more often holds a name, a path or a flag.
 */
export type NameStrength = "sure" | "possible" | "ambiguous";

const SURE =
  /(?:password|passwd|passphrase|(?:^|_)secret|_pass|_pwd?|(?:api|access|secret|private|master|signing|encryption|license|account|auth)_?key|(?:api|access|auth|bearer|refresh|bot|secret|private|session)_?token|secret_key_base)$/;
const POSSIBLE =
  /(?:^|_)(?:pass|pwd|password|secret|token|credentials?|auth|pat|(?:api_?|private_)key)(?:_|\d*$)|token$|_key$/;
const AMBIGUOUS =
  /(?:_sk|(?:^|_)(?:psk|cookies?|login|creds|jwt|bearer|hmac|salt|pepper)|sessid|jsessionid)(?:_(?:live|test|prod|dev|staging|value))?_?\d*$/;
const ABOUT_A_SECRET =
  /_(?:id|ids|name|file|path|dir|url|uri|endpoint|type|env|var|header|prefix|field|label|count|limit|length|ttl|ref|arn|sha|commit|version|method|mode|provider|at)$|(?:^|_)(?:public|cache|sort|primary|foreign|partition|idempotency|page|next|storage|object|s3)_(?:key|token)$/;

/** `clientSecret`, `CLIENT_SECRET` and `--client-secret` are one name. */
export function nameStrength(name: string): NameStrength | undefined {
  const words = name
    .replace(/([a-z\d])([A-Z])/g, "$1_$2")
    .replace(/[.-]/g, "_")
    .replace(/^_+/, "")
    .toLowerCase();
  if (ABOUT_A_SECRET.test(words)) return undefined;
  if (SURE.test(words) || /^[A-Z][A-Z\d_]*_TOKEN$/.test(name)) return "sure";
  // In code, a name that only ends in "key" is nearly always a map's.
  if (POSSIBLE.test(words) && (!words.endsWith("_key") || name === name.toUpperCase())) return "possible";
  return AMBIGUOUS.test(words) ? "ambiguous" : undefined;
}

const REFERENCE =
  /^(?:\$(?:[A-Za-z_]\w*|\d)(?:$|[-/:.$[)])|[%#]?\{|%[\w(]|<|\[masked\]|~?\.{0,2}\/[\w.-]+(?:\/|$)|[A-Za-z]:\\|[a-z]+:\/\/|env[:.(])|\$[{(]/;
const PLACEHOLDER =
  /^(?:[^\p{L}\d]*|x+|true|false|null|nil|none|undefined|yes|no|on|off|required|optional|inherit|include|string|password|secret|token|your[-_ ].*|(?=.*$).*(?:\.\.\.|…|\*\*\*|xxxx).*|\W*redacted\W*)$/iu;
const VARIABLE_NAME = /^[A-Z][A-Z\d]*(?:_[A-Z]+)+$/;

/** Whether a value stands for a secret that is kept elsewhere, or for none. */
export function isStandIn(value: string): boolean {
  // Base64 may open with a slash, like a path.
  if (/^[A-Za-z\d+/=]{32,}$/.test(value) && looksRandom(value)) return false;
  return REFERENCE.test(value) || PLACEHOLDER.test(value) || VARIABLE_NAME.test(value);
}

const DIGITS_INSIDE = /[A-Za-z]\d+(?=[A-Za-z])/g;
const CASE_CHANGE = /[a-z][A-Z]/g;

/** Whether a value reads as generated, where an identifier or a version reads as words and numbers. */
export function looksRandom(value: string): boolean {
  if (value.length < 8 || /\s/.test(value)) return false;
  const digitsInside = value.match(DIGITS_INSIDE)?.length ?? 0;
  const caseChanges = value.match(CASE_CHANGE)?.length ?? 0;
  return (
    digitsInside >= 2 ||
    /[A-Za-z]{3}\d{3}|\d{3}[A-Za-z]{3}/.test(value) ||
    (value.length >= 16 && caseChanges >= value.length / 5)
  );
}

const HASH = /^[\da-f]+$/;
const FILE_NAME = /\.[a-z]{2,6}$/;

/** A stricter `looksRandom`, which passes no user's name, identifier or file. A cookie's value comes with its name. */
export function holdsGenerated(name: string, value: string): boolean {
  if (HASH.test(value) && name !== name.toUpperCase()) return false;
  if (/[^\w+/=.%:;~ -]|[^;] /.test(value) || FILE_NAME.test(value)) return false;
  return (value.match(/[\w+/%-]{16,}/g) ?? []).some((run) => {
    const digitsInside = run.match(DIGITS_INSIDE)?.length ?? 0;
    const changes = digitsInside + (run.match(CASE_CHANGE)?.length ?? 0);
    const outsideWords = run.replace(/[A-Z]?[a-z]{4,}|[A-Z]{5,}|[_/-]/g, "");
    return digitsInside >= 3 || (changes >= 2 && /\d/.test(run) && outsideWords.length * 2 > run.length);
  });
}

const LOGIN_NAME = /(?:login|creds|credentials?|auth)$/i;
const LOGIN_VARIABLE = /(?:LOGIN|CREDS|CREDENTIALS?|BASIC_AUTH)$/;
/** What follows the colon is no port, tag, path or time. */
const USER_AND_PASSWORD = /^[A-Za-z][\w.@+-]*:(?!v?[\d.]+(?:$|-)|\$)([^\s:/]{4,})$/;

/** Whether a login is given as `user:password`. Outside a shell, two plain words name a route, a scope or an image. */
export function isLoginPair(name: string, joint: string, value: string): boolean {
  const password = LOGIN_NAME.test(name) ? USER_AND_PASSWORD.exec(value)?.[1] : undefined;
  return password !== undefined && (/[\d!#%^&]/.test(password) || (joint === "=" && LOGIN_VARIABLE.test(name)));
}
