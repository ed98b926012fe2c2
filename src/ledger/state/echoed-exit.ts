import type { CheckEffect } from "../shell/effect.ts";
import { type Action, outputText } from "../tools/action.ts";
import { isRemote } from "./covers.ts";

const LAST_CODE = /\$\?|\$\{\?\}/;
/** In bash and in zsh. */
const FIRST_CODE_IN_PIPE = /\$\{PIPESTATUS\[0\]\}|\$\{?pipestatus\[1\]\}?/;
const FEEDS = /(?<!\|)\|\s*$/;
const CODE = /^\d{1,3}$/;

/** What an `echo` straight after the check printed of its exit code. Nothing where another line could be that. */
function codeOf(action: Action, check: CheckEffect): number | undefined {
  const next = action.effects.find(({ span }) => span.start >= check.span.end);
  if (next?.program !== "echo" || next.joiner !== ";" || next.filters || check.inBackground || check.isConditional)
    return undefined;
  // The first code of a pipe may be that of a command before the check, or tell only that `head` hung up.
  const isFed = FEEDS.test(action.target.slice(Math.max(0, check.span.start - 8), check.span.start));
  if (check.piped && (isFed || check.filters?.some(([program]) => program === "head"))) return undefined;
  const template = next.words.slice(1).join(" ");
  const [before = "", after, more] = template.split(check.piped ? FIRST_CODE_IN_PIPE : LAST_CODE);
  if (after === undefined || more !== undefined) return undefined;
  const codes = outputText(action)
    .split(/\r?\n/)
    .filter((line) => line.startsWith(before) && line.endsWith(after))
    .map((line) => line.slice(before.length, line.length - after.length))
    .filter((code) => CODE.test(code));
  return codes.length === 1 ? Number(codes[0]) : undefined;
}

/** How a line's checks exited, where it says so itself, as `make test > log; echo "exit=$?"` does. */
export function echoedExit(action: Action): "ok" | "failed" | undefined {
  const { target, checks } = action;
  if (!LAST_CODE.test(target) && !FIRST_CODE_IN_PIPE.test(target)) return undefined;
  // A look at CI exits with an error while it waits, and of two runs of one check, one may be meant to fail.
  if (checks.some(isRemote) || new Set(checks.map(({ key }) => key)).size < checks.length) return undefined;
  const codes = checks.map((check) => codeOf(action, check));
  if (codes.some((code) => code !== undefined && code !== 0)) return "failed";
  // A check that the next one waited on has passed if that has.
  const leadsOn = (at: number): boolean => checks[at + 1]?.joiner === "&&" && !checks[at]?.piped;
  return codes.length > 0 && codes.every((code, at) => code === 0 || leadsOn(at)) ? "ok" : undefined;
}
