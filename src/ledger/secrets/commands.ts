import type { Context } from "./context.ts";
import { looksRandom } from "./names.ts";

/** A shell's word. Spaces belong to it only inside quotes. */
const WORD = String.raw`["']?((?<=["'])[^\n"']{1,1024}|[^\s"'|][^\s"'|]{0,1024})`;
const READS_SECRET = "(?:sudo -S|secrets? (?:put|set|create|versions add)|--password-stdin|--with-token|env add)";
const READS_SECRET_CUE = "sudo -s|secret|password-stdin|with-token|env add";

/** A container that is named after its database takes its ports by `-p`. */
function isNoPort(value: string): boolean {
  return !/^[\d.:]+:\d+$/.test(value);
}

/** The commands, statements and scripts that take a secret by its position or by a flag of one letter. */
export const COMMANDS: readonly Context[] = [
  { cue: "curl ", pattern: /curl [^\n]{0,300}?(?<= )(?:-u|--user) ?["']?[^\s:"']{1,128}:([^\s"']{1,256})/dg },
  {
    cue: "mysql|mariadb",
    pattern: /(?:mysql\w{0,8}|mariadb(?:-\w{1,8})?) (?:[^\n&]{0,200}? )?-p["']?([^\s"']{1,256})/dg,
    accepts: isNoPort,
  },
  {
    cue: "sshpass |login |mongo",
    pattern:
      /(?:sshpass |(?:(?:docker|podman|registry|az|oc|cf) login|mongo(?:sh|dump|restore|export|import)) (?:[^\n|;&]{0,200}? )?)-p ?["']?([^\s"'-][^\s"']{0,255})/dg,
    accepts: isNoPort,
  },
  { cue: "sqlcmd ", pattern: /sqlcmd (?:[^\n|;&]{0,200}? )?-P ?["']?([^\s"']{1,256})/dg },
  {
    cue: READS_SECRET_CUE,
    pattern: new RegExp(
      String.raw`(?:echo|printf) (?:-n |["']?%s(?:\\n)?["']? )?${WORD}["']? ?\| ?(?:[^\n|;&]{0,100}? )?${READS_SECRET}`,
      "dg",
    ),
  },
  {
    cue: READS_SECRET_CUE,
    pattern: new RegExp(`${READS_SECRET}[^\\n|;&]{0,200}?<<< ?${WORD}`, "dg"),
  },
  {
    cue: "secret set ",
    pattern: new RegExp(`secret set [^\\n|;&]{0,200}? (?:-b ?|--(?:body|value)[ =])${WORD}`, "dg"),
  },
  {
    cue: "config set |configure set |config --global ",
    pattern: new RegExp(
      String.raw`config(?:ure set| set| --global) (?:-[\w-]{1,16} ){0,2}\S{0,100}(?:password|secret|token|(?:api|access)[_-]?key) (?!-)${WORD}`,
      "dgi",
    ),
    accepts: (value) => !/^[a-z]{1,5}$/.test(value),
  },
  // Playwright, Cypress and Selenium name the field before the verb or after it.
  {
    cue: "password",
    pattern: /password[^\s;]{0,8}(?: ?[})\]]){1,3}\.(?:fill|type|send_?keys)\(["']([^\n"']{1,256})["']/dgi,
  },
  { cue: "password", pattern: /(?:fill|type)[( ]["'][^\s,]{0,40}password[^\s,]{0,8},? ["']([^\n"']{1,256})["']/dgi },
  { cue: "jdbc:oracle", pattern: /jdbc:oracle:\w{1,8}:[\w$#]{1,128}\/"?([^\s"'@]{1,256})"?@/dg },
  { cue: "redis-cli ", pattern: /redis-cli (?:[^\n|;&]{0,200}? )?-a ["']?([^\s"']{1,256})/dg },
  { cue: "nuget push ", pattern: /nuget push [^\n|;&]{0,300}?(?<= )(?:-k|-ApiKey) ["']?([^\s"']{1,256})/dgi },
  {
    cue: "user-secrets set ",
    pattern: new RegExp(String.raw`user-secrets set ["']?\w[^\s"']{0,128}["']? (?!-)${WORD}`, "dg"),
  },
  { cue: "cargo login ", pattern: /cargo login (?:--registry[ =]\S{1,64} )?["']?(\w{8,256})/dg, accepts: looksRandom },
  { cue: "sonar", pattern: /sonar\.login=["']?([\w-]{8,256})/dg, accepts: looksRandom },
  { cue: "storepass |keypass ", pattern: /-(?:src|dest)?(?:store|key)pass ["']?([^\s"'-][^\s"']{0,255})/dg },
  {
    cue: "password '",
    pattern: /(?:with|encrypted|login|(?:user|role) \S{1,64}) password '([^\n']{1,256})'/dgi,
  },
  { cue: "identified ", pattern: /IDENTIFIED (?:WITH \w{1,40} )?BY '([^\n']{1,256})'/dg },
];
