import { endOfBlock, hasHead, type Stride, strideOf } from "./blocks.ts";
import type { Pipeline, Script } from "./parse.ts";
import { hasFlag, programName, setOf } from "./words.ts";
import { unwrap } from "./wrappers.ts";

/** They answer no by their exit code, with no complaint. */
const TESTS = setOf("test [ [[ grep egrep fgrep rg pgrep diff cmp which type command hash false");

function isTest(pipeline: Pipeline): boolean {
  const words = unwrap(pipeline.commands.at(-1)?.words ?? []);
  const program = programName(words[0]);
  const asksGit = program === "git" && words.includes("diff") && hasFlag(words, "--quiet", "--exit-code");
  return TESTS.has(program) || asksGit || hasHead(pipeline, "!");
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
