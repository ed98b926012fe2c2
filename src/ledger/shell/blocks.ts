import { headOf } from "./blame.ts";
import type { Command, Pipeline } from "./parse.ts";
import { setOf } from "./words.ts";

// The parser leaves `if`, `for` and braces as the first words of a flat list of pipelines.

const OPENERS = setOf("for select while until if case {");
const CLOSERS = setOf("done fi esac }");

/** How many blocks a command opens, or -1 where it closes one. */
function nesting(command: Command): number {
  return CLOSERS.has(command.words[0] ?? "") ? -1 : headOf(command).filter((word) => OPENERS.has(word)).length;
}

/** What a pipeline does to the depth of blocks. The search for a block's end may pass it many times. */
export interface Stride {
  readonly change: number;
  /** The depth after it, where it begins in no block. */
  readonly least: number;
  /** It closes a block that is piped or put in the background, and so has a shell of its own. */
  readonly endsSubshell: boolean;
}

export function strideOf({ commands, inBackground }: Pipeline): Stride {
  const nestings = commands.map(nesting);
  return {
    change: nestings.reduce((sum, each) => sum + each, 0),
    least: nestings.reduce((depth, each) => Math.max(0, depth + each), 0),
    endsSubshell: nestings[0] === -1 && (commands.length > 1 || inBackground),
  };
}

function depthAfter({ change, least }: Stride, depth: number): number {
  return Math.max(least, depth + change);
}

/** The index after a pipeline, or after the block that it opens. */
export function endOfBlock(strides: readonly Stride[], from: number): number {
  let [at, depth] = [from, 0];
  do depth = depthAfter(strides[at++] as Stride, depth);
  while (depth > 0 && at < strides.length);
  return depth > 0 ? from + 1 : at;
}

/** The end of the first block around a place that has a shell of its own. */
export function endOfSubshell(strides: readonly Stride[], from: number): number | undefined {
  for (let at = from + 1, depth = 0; at < strides.length; at++) {
    const stride = strides[at] as Stride;
    if (depth === 0 && stride.endsSubshell) return at;
    depth = depthAfter(stride, depth);
  }
  return undefined;
}

export function hasHead(pipeline: Pipeline | undefined, word: string): boolean {
  const first = pipeline?.commands[0];
  return first?.words.includes(word) === true && headOf(first).includes(word);
}
