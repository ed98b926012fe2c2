import type { Span } from "../../span.ts";
import { holdsGenerated, isLoginPair, isStandIn, looksRandom, type NameStrength, nameStrength } from "./names.ts";

const NAME_CHARACTERS = 80;

/** What joins a name to its value. */
const JOINTS = [
  /\\?["']?\]?(?:: ?&?[Ss]tr(?:ing)? = |[ \t]{0,40}(?::=|=>|=(?!=)|:(?!:))[ \t]{0,40})/, // `=`, `:` or a typed `=`
  / /, // a flag
  /["']?\r?\n[ \t]{0,40}value: /, // a Kubernetes manifest
  /["'], ?(?=["'])/, // two arguments
  /\\?["'] value=(?=\\?["'])/, // XML attributes
  />(?=[^<\n]{1,256}<\/)/, // an XML element
  /\((?=\\?["'])/, // a setter
];
export const NAME_END: RegExp = new RegExp(
  String.raw`(?:pass|pwd|secret|token|key|credential|auth|_pat|_pw|_sk|psk|cookie|login|creds|jwt|bearer|hmac|salt|pepper|sessid|jsessionid)[\w-]{0,24}(?=(${JOINTS.map(({ source }) => source).join("|")}))`,
  "gi",
);
const SETTER = /(?:^|\.)(?:[Ss]et|[Ww]ith)[A-Z_]|\.password$/;
const QUOTED = /(\\?["'`])((?:[^\\\n]|\\.){1,4096}?)\1/y;
/** Up to a space, a quote, or the next field of a query or a connection string. */
const UNQUOTED = /^(?:(?!&\w{1,40}=|;\w[\w ]{0,30}=|[,;](?:\s|$))[^\s"'`\\])+/;
/** A value is judged by its opening, which bounds the cost of a long line of names that hold no secret. */
const JUDGED_CHARACTERS = 128;
const LONGEST_VALUE = 4096;
const CODE = /[()[\]{}<>]|^[&*!@-]|^[A-Za-z_$][\w$]*(?:(?:\??\.|::|->)[A-Za-z_$][\w$]*)+[!?]?$/;
/** Where the brackets that a name and its value stand in end, as those of a link do. */
const ENCLOSED = /^[^()[\]{}<>]+(?=[)\]}>]|<\/)/;
const TYPE_NAME =
  /^(?:str|bytes|text|any|unknown|bool(?:ean)?|number|u?int\d*|[A-Z][A-Za-z]*|[a-z]+(?:[A-Z_][a-z]+)+)$/;

interface Assignment {
  readonly name: string;
  readonly strength: NameStrength;
  readonly joint: string;
  /** The name is a parameter of a URL. */
  readonly isInQuery: boolean;
}

function isSecretLiteral(value: string, { strength, name, joint }: Omit<Assignment, "isInQuery">): boolean {
  if (isStandIn(value)) return false;
  if (strength !== "sure")
    return (
      isLoginPair(name, joint, value) || (strength === "possible" ? looksRandom(value) : holdsGenerated(name, value))
    );
  // Words with spaces between them are a label or a message, unless they are a pass phrase.
  return !/\s/.test(value) || (/pass/i.test(name) && !/[Pp]ass|^[A-Z]/.test(value));
}

/** Without quotes, a value is a literal in a shell or a settings file, and an expression in code. */
function isSecretWord(value: string, assignment: Assignment, endsLine: boolean): boolean {
  const { name, strength, joint } = assignment;
  const inShell = name.startsWith("--") || (joint === "=" && name === name.toUpperCase());
  if (inShell) return joint !== " " || (!/^[-[]/.test(value) && (endsLine || /[^a-z]/.test(value)));
  if (CODE.test(value) && !(looksRandom(value) && /^[\w.-]{24,}$/.test(value))) return false;
  if (strength !== "sure" || looksRandom(value)) return true;
  if (TYPE_NAME.test(value) || /^\d{1,3}$/.test(value)) return false;
  return /[\d!#%^]/.test(value) || (endsLine && !joint.includes(" =") && !/pass|secret|token|key/i.test(value));
}

function secretValue(text: string, start: number, assignment: Assignment): Span | undefined {
  if (assignment.joint === ">") {
    const end = text.indexOf("<", start);
    return isSecretLiteral(text.slice(start, end), assignment) ? { start, end } : undefined;
  }
  QUOTED.lastIndex = start;
  const [, quote, quoted] = QUOTED.exec(text) ?? [];
  if (quote !== undefined && quoted !== undefined) {
    if (quoted.startsWith(quote) || !isSecretLiteral(quoted, assignment)) return undefined;
    return { start: start + quote.length, end: start + quote.length + quoted.length };
  }
  const wordWithin = (characters: number): string => UNQUOTED.exec(text.slice(start, start + characters))?.[0] ?? "";
  const opening = wordWithin(JUDGED_CHARACTERS);
  const endsLine = /^(?:[\r\n]|$| +#)/.test(text.slice(start + opening.length, start + opening.length + 8));
  const isSecret = (value: string): boolean =>
    isSecretWord(value, assignment, endsLine) && isSecretLiteral(value, assignment);
  if (isSecret(opening)) return { start, end: start + wordWithin(LONGEST_VALUE).length };
  // Elsewhere than in a URL, the last argument of a call is as a rule a variable.
  const enclosed = ENCLOSED.exec(opening)?.[0];
  return enclosed && (assignment.isInQuery || looksRandom(enclosed)) && isSecret(enclosed)
    ? { start, end: start + enclosed.length }
    : undefined;
}

function givesValue(name: string, joint: string, before: string | undefined): boolean {
  if (joint === " ") return name.startsWith("--");
  if (joint === ">") return before === "<" || before === ":";
  if (joint === "(") return SETTER.test(name);
  // Go's test runner puts `PASS:` before a test's name.
  return name !== "PASS" || joint === "=";
}

/** Values given to secret-like names, in shells, flags, URLs, JSON, YAML, XML and code. */
export function findAssignedSecrets(text: string): Span[] {
  const found: Span[] = [];
  for (let match = NAME_END.exec(text); match; match = NAME_END.exec(text)) {
    const joint = match[1] as string;
    const nameEnd = match.index + match[0].length;
    let nameStart = match.index;
    while (nameEnd - nameStart < NAME_CHARACTERS && /[\w.-]/.test(text[nameStart - 1] ?? "")) nameStart--;
    const name = text.slice(nameStart, nameEnd);
    if (!givesValue(name, joint, text[nameStart - 1])) continue;
    const isInQuery = /[?&]/.test(text[nameStart - 1] ?? "");
    const named = isInQuery && name === "key" ? "possible" : nameStrength(name);
    // Two strings side by side are a call such as `setenv("API_KEY", "…")`, but as often a list of names.
    const strength = named === "sure" && joint.includes(",") ? "possible" : named;
    const value = strength && secretValue(text, nameEnd + joint.length, { name, strength, joint, isInQuery });
    if (!value) continue;
    found.push(value);
    NAME_END.lastIndex = value.end;
  }
  return found;
}

/** What a browser's tool types is named by the field that it is typed into. */
function nameOfArgument(holder: object, name: string): string {
  if (name !== "text" && name !== "value") return name;
  const { element, selector, label, name: field } = holder as Record<string, unknown>;
  return [element, selector, label, field].some((each) => typeof each === "string" && /password/i.test(each))
    ? "password"
    : name;
}

/** The strings that parsed arguments hold under secret-like names, at any depth. */
export function secretArguments(input: unknown): Set<string> {
  const found = new Set<string>();
  for (const pending = [input]; pending.length > 0; ) {
    const holder = pending.pop();
    if (typeof holder !== "object" || holder === null) continue;
    for (const [name, value] of Object.entries(holder)) {
      const strength = typeof value === "string" ? nameStrength(nameOfArgument(holder, name)) : undefined;
      if (strength && isSecretLiteral(value, { name, strength, joint: ":" })) found.add(value.trim());
      else pending.push(value);
    }
  }
  return found;
}
