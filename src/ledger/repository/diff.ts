import { baseName } from "../shell/paths.ts";
import { isLiteral, operands, type Words } from "../shell/words.ts";
import { type Context, isAlone, keepsAllLines, keepsFirstLine, matching, NO_OUTPUT } from "./steps.ts";

/** Under these a diff of the working tree still names every file that differs. */
const HARMLESS_FLAG = /^-(?:-|p|U\d+|-(?:stat|numstat|no-color|no-ext-diff))$/;
const IS_DIFF = /^diff --git |^ ?\d+ files? changed|^\d+\t\d+\t/m;
/** A diffstat shortens a long name from the left. */
const KEPT_OF_NAME = 24;

/** Nothing where the diff may be one against another commit. Without `--`, a branch and a folder look alike. */
function pathspecsOf(words: Words): Words | undefined {
  const given = operands(words).filter((word) => word !== "HEAD");
  const named = words.includes("--") ? words.slice(words.indexOf("--") + 1) : given.filter(looksLikePath);
  return named.length === given.length && named.every((spec) => isLiteral(spec) && spec[0] !== ":") ? named : undefined;
}

function looksLikePath(word: string): boolean {
  return /\.[a-z]\w*$|\/$/i.test(word) && !/\w\.\.|[~^]/.test(word);
}

/** An edit that a whole diff leaves out was committed or undone out of sight. No diff shows an untracked file. */
export function seeDiff(context: Context): void {
  const { checkout, words, output, outcome } = context;
  if (checkout.edits.size === 0 || outcome !== "succeeded" || !keepsFirstLine(context)) return;
  const pathspecs = words.every((word) => word[0] !== "-" || HARMLESS_FLAG.test(word)) && pathspecsOf(words);
  const isEmpty = isAlone(context) && NO_OUTPUT.test(output.text.trim());
  if (!pathspecs || !(isEmpty || IS_DIFF.test(output.text))) return;
  const isNamed = matching(context, pathspecs);
  const isCompared = (path: string): boolean =>
    isNamed(path) && !checkout.writtenWhole.has(path) && (words.includes("HEAD") || !checkout.hasStaged);
  const missing = [...checkout.edits.keys()].filter(
    (path) => isCompared(path) && !output.text.includes(baseName(path).slice(-KEPT_OF_NAME)),
  );
  if (missing.length === 0 || output.has("cutShort") || !keepsAllLines(context)) return;
  for (const path of missing) checkout.edits.delete(path);
}
