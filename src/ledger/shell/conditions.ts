import { endOfBlock, hasHead, type Stride, strideOf } from "./blocks.ts";
import type { Pipeline, Script } from "./parse.ts";
import { hasFlag, hasLetter, programName, setOf } from "./words.ts";
import { unwrap } from "./wrappers.ts";

/** They answer no by their exit code, with no complaint. */
const TESTS = setOf("test [ [[ pgrep cmp which type command hash false");
/** Unless they are quiet, they are run to show what is known to be there. */
const SEARCHES = setOf("grep egrep fgrep rg diff");

function isTest(pipeline: Pipeline): boolean {
  const command = pipeline.commands.at(-1);
  const words = unwrap(command?.words ?? []);
  const program = programName(words[0]);
  const searches = SEARCHES.has(program) || (program === "git" && words.includes("diff"));
  const isQuiet = searches && (hasLetter(words, "q") || hasFlag(words, "--quiet", "--exit-code") || !!command?.outputs);
  return TESTS.has(program) || isQuiet || hasHead(pipeline, "!");
}

/** Whether it ends the shell with no sign of failure. */
function exitsWell({ commands: [first] }: Pipeline): boolean {
  const [program, code] = unwrap(first?.words ?? []);
  return program === "exit" && code === "0";
}

/** Where the closing chain of `&&` begins. A script that ends well has run all of it. */
export function startOfLastChain(script: Script): number {
  return script.findLastIndex(({ joiner }) => joiner !== "&&");
}

/**
 * For each pipeline, whether a line that ends well and prints no complaint may have passed it over.
 * @param vouchedFrom From here on, the line's exit code speaks for each test.
 */
export function conditionalsIn(script: Script, vouchedFrom: number): boolean[] {
  let strides: Stride[] | undefined;
  let followsTest = false;
  let conditionalUpTo = 0;
  return script.map((pipeline, at) => {
    const { joiner } = pipeline;
    followsTest = joiner === "&&" && at <= vouchedFrom && (followsTest || isTest(script[at - 1] ?? pipeline));
    const isInside = at < conditionalUpTo;
    const isGuarded = (joiner === "||" && !pipeline.followsFailure) || followsTest;
    if (!isInside && (isGuarded || hasHead(pipeline, "if") || hasHead(pipeline, "case"))) {
      strides ??= script.map(strideOf);
      conditionalUpTo = endOfBlock(strides, at);
    }
    if (at < conditionalUpTo && exitsWell(pipeline)) conditionalUpTo = script.length;
    return isInside || isGuarded;
  });
}
