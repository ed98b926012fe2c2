import type { Context } from "./context.ts";
import { holdsGenerated } from "./names.ts";

/** A word, without its quotes or the punctuation after it. */
const SAID = String.raw`["'\x60]?([^\s"'\x60]{0,255}[^\s"'\x60.,;:)])`;
/** Words with digits that stand beside "password" in any talk of code: a standard, a file, a path or a line. */
const TECHNICAL =
  /^(?:base|sha|md|utf|aes|rsa|argon|pbkdf|oauth|auth|u?int|v)-?\d|^[-+*#$@]|^[a-z\d]+-[a-z]+$|\.[a-z]{1,5}(?::|$)|[/\\=<>{}[\]]/i;

function isSpokenSecret(value: string): boolean {
  return value.length >= 6 && /\d|[!@#$%^&*]./.test(value) && !/^\d+-\w+$|[()]/.test(value);
}

/** Where no "is" or colon says that a value follows. */
function isPassword(value: string): boolean {
  return isSpokenSecret(value) && /[A-Za-z]/.test(value) && !TECHNICAL.test(value);
}

function isGenerated(value: string): boolean {
  return holdsGenerated("KEY", value);
}

const PASSWORD_ELSEWHERE = "contraseña|passwort|kennwort|mot de passe|senha|пароль|密码|密碼|パスワード|비밀번호";

/** How people hand over a secret in their own words. */
export const SENTENCES: readonly Context[] = [
  {
    cue: "password ",
    pattern: /password (?<=^[ \t\d→]{0,16}password )([^\s"'`*[][^\s"'`]{0,254}[^\s"'`,;])$/dgm,
    accepts: isSpokenSecret,
  },
  {
    cue: PASSWORD_ELSEWHERE,
    pattern: new RegExp(
      String.raw`(?:${PASSWORD_ELSEWHERE})(?:["']? ?[:：=]| (?:es|ist|est|é|è|[—-]) |[是为為は는]|(?<=[码碼]) ) ?["'\x60]?([!#-&(-_a-~]{0,255}[!#-&*+/-9=-Z_a-z])`,
      "dgi",
    ),
    accepts: isSpokenSecret,
  },
  {
    cue: "pass|pw|secret|token|key",
    pattern:
      /(?:password|passphrase|passcode|pwd| pw(?= is)|secret|token|key)(?: (?:for|of|to|on) [^\n]{1,40}?)? is(?: now)?:? ["'`]?([^\s"'`]{0,255}[^\s"'`.,;:)])/dgi,
    accepts: isSpokenSecret,
  },
  { cue: "password is|passphrase is", pattern: /pass(?:word|phrase) is:? ["']([^\n"']{1,256})["']/dgi },
  {
    cue: "password is",
    pattern: /\b(?:my|our) (?:\w{1,20} )?password is:? ([a-z]{6,64})(?=[.,]|$)(?<!correct|invalid|ed|ing)/dgim,
  },
  {
    cue: "password |pwd | pw ",
    pattern: new RegExp(`(?:password|pwd| pw) (?:[—-] |was )?${SAID}`, "dgi"),
    accepts: isPassword,
  },
  {
    cue: "password ",
    pattern: new RegExp(
      `(?:set|changed?|updated?) [^\\n]{0,30}?password (?:(?:for|of|on) \\S{1,40} )?to ${SAID}`,
      "dgi",
    ),
    accepts: isPassword,
  },
  {
    cue: "login|log in|sign in|creds|credential",
    pattern: new RegExp(
      String.raw`(?:login|log in|sign in|creds|credentials)(?:(?::| is| are| as| with) [\w.+-]{1,64} /|[^\n]{0,40}?@[\w.-]{1,64} (?:/|and)) ${SAID}`,
      "dgi",
    ),
    accepts: isPassword,
  },
  {
    cue: "key |token |secret ",
    pattern:
      /(?:(?:api|access|this|my|new) (?:key|token|secret) |(?:key|token|secret) [—-] )["'`]?([\w+/=-]{16,256})/dgi,
    accepts: isGenerated,
  },
  // Under the line that announces it.
  {
    cue: "key|token|secret|password",
    pattern: /(?:key|token|secret|password)(?: (?:for|is) ?\w{0,24})?:? ?(?:\r?\n){1,2}([\w+/=-]{16,256})$/dgim,
    accepts: isGenerated,
  },
];
