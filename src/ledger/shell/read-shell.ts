import type { Span } from "../../span.ts";
import { classify, onlyShows } from "./classify.ts";
import { conditionalsIn, startOfLastChain } from "./conditions.ts";
import type { Action, Joiner, ShellEffect } from "./effect.ts";
import { type Command, type Pipeline, parseScript, type Script } from "./parse.ts";
import { enter, isAbsolute, MAX_PATH_LENGTH, resolvePath } from "./paths.ts";
import { isLiteral, operands, programName, setOf, type Words } from "./words.ts";
import { ASSIGNMENT, entersContainer, innerScript, unwrap } from "./wrappers.ts";
import { writes } from "./writes.ts";

/** What a shell knows while it runs. A subshell works on a copy. */
interface Scope {
  readonly text: string;
  readonly parse: typeof parseScript;
  /** Turns a span of `text`, which may be the argument of `bash -c`, into one of the whole line. */
  readonly locate: (span: Span) => Span;
  readonly shells: number;
  readonly variables: Map<string, string>;
  /** What the whole scope's output is piped through. */
  readonly filters: readonly Words[] | undefined;
  /** Whether the line goes on without waiting for what runs now. */
  inBackground: boolean;
  /** Whether what runs now may have been passed over, and whether its failure would be the line's. */
  isConditional: boolean;
  decidesExit: boolean;
  /** Whether it runs in a container, whose files are not known to be the project's. */
  readonly inContainer: boolean;
  /** Whether a `cd` here moves the caller's directory. */
  lasting: boolean;
  within: string | undefined;
  previous: string | undefined;
  pipefail: boolean;
}

const MAX_SHELLS = 3;
const MAX_FILTERS = 8;
/** Each effect is weighed against the whole output, so of a very long script only the two ends count. */
const MAX_EFFECTS = 256;
const LONGEST_REMEMBERED = 400;
const NO_FILTERS: readonly Words[] = [];
const SYNTAX = setOf("for select case esac done fi } function");
const DIRECTORY_CHANGERS = setOf("cd pushd popd Set-Location");

/** Reads each line once, for an agent runs the same few again and again. Long ones seldom recur. */
export function shellReader(): (command: string) => readonly ShellEffect[] {
  const known = new Map<string, readonly ShellEffect[]>();
  return (command) => {
    if (command.length > LONGEST_REMEMBERED) return readShell(command);
    let effects = known.get(command);
    if (!effects) {
      effects = readShell(command);
      known.set(command, effects);
    }
    return effects;
  };
}

/** What a command line does, in order, judged by its text alone. */
export function readShell(command: string, parse: typeof parseScript = parseScript): readonly ShellEffect[] {
  const effects: ShellEffect[] = [];
  const scope: Scope = {
    text: command,
    parse,
    locate: (span) => span,
    shells: 0,
    variables: new Map(),
    filters: undefined,
    inBackground: false,
    isConditional: false,
    decidesExit: true,
    inContainer: false,
    lasting: !(command.includes("cd -") && /\bcd -(?![-\w])/.test(command)),
    within: undefined,
    previous: undefined,
    pipefail: false,
  };
  readScript(parse(command), scope, ";", effects);
  return effects.length > MAX_EFFECTS ? effects.toSpliced(MAX_EFFECTS / 2, effects.length - MAX_EFFECTS) : effects;
}

function readScript(script: Script, scope: Scope, joiner: Joiner, effects: ShellEffect[]): void {
  const { inBackground, isConditional, decidesExit } = scope;
  const vouchedFrom = decidesExit ? startOfLastChain(script) : script.length;
  const conditionals = conditionalsIn(script, vouchedFrom);
  for (let index = 0; index < script.length; index++) {
    const pipeline = script[index] as Pipeline;
    scope.inBackground = inBackground || pipeline.inBackground;
    scope.isConditional = isConditional || conditionals[index] === true;
    scope.decidesExit = index >= vouchedFrom && pipeline.commands.length === 1;
    readPipeline(pipeline, scope, index === 0 ? joiner : pipeline.joiner, effects);
  }
}

function readPipeline({ commands }: Pipeline, scope: Scope, joiner: Joiner, effects: ShellEffect[]): void {
  const stages = commands.map((command) => unwrap(expand(command.words, scope)));
  for (let index = 0; index < commands.length; index++) {
    const command = commands[index] as Command;
    const words = stages[index] as Words;
    const program = command.done === "all" ? programName(words[0]) : "";
    const followsCat = index > 0 && stages[index - 1]?.[0] === "cat";
    const input = command.input ?? (followsCat ? commands[index - 1]?.input : undefined);
    const piped = index < commands.length - 1;
    const filters = piped
      ? stages.slice(index + 1, index + 1 + MAX_FILTERS)
      : command.outputs
        ? NO_FILTERS
        : scope.filters;

    if (command.substitutions)
      for (const script of command.substitutions) readSubstitution(script, scope, joiner, effects);
    if (command.group) readScript(command.group, { ...scope, filters, lasting: false }, joiner, effects);
    const inner = scope.shells < MAX_SHELLS ? innerScript(program, words, input) : undefined;
    if (inner !== undefined)
      readScript(scope.parse(inner), innerScope(inner, command, scope, filters), joiner, effects);

    let actions: readonly Action[] = [];
    if (command.done !== "all") actions = index === 0 ? attempted(command, words) : [];
    else if (DIRECTORY_CHANGERS.has(program)) actions = changeDirectory(program, words, scope);
    else if (words.length === 0 || program === "export") assign(command.words, scope);
    else if (inner === undefined && !SYNTAX.has(program)) {
      if (program === "set" && words.includes("pipefail")) scope.pipefail = true;
      const hidesExitCode = Boolean(filters?.length) && !scope.pipefail;
      if (index === 0 || !onlyShows(program))
        actions = classify({ program, words, input, filters: filters ?? NO_FILTERS, piped: hidesExitCode });
      if (index > 0) actions = actions.filter((action) => !isFilter(action, command));
    }
    if (words !== command.words && entersContainer(command.words)) actions = actions.map(withoutPath);
    if (command.outputs && command.done !== "nothing") actions = redirect(actions, command.outputs);
    if (scope.inContainer) actions = actions.map(withoutPath);

    const span = scope.locate({ start: command.start, end: command.end });
    const { within, inBackground, isConditional } = scope;
    for (const action of actions) {
      // With every field in place, all effects have one shape, which each later pass reads faster.
      const effect = {
        type: action.type,
        span,
        words,
        program,
        joiner,
        within,
        inBackground,
        isConditional,
        input,
        filters,
        directory: undefined,
        path: undefined,
        lines: undefined,
        change: undefined,
        nameInside: undefined,
        category: undefined,
        key: undefined,
        piped: undefined,
        verb: undefined,
        label: undefined,
      };
      effects.push(Object.assign(effect, within === undefined ? action : moveInto(within, action)));
    }
  }
}

/** What is read or looked up only to fill in an argument is never shown, so it is left out. */
function readSubstitution(script: Script, scope: Scope, joiner: Joiner, effects: ShellEffect[]): void {
  const inner: ShellEffect[] = [];
  readScript(script, { ...scope, filters: NO_FILTERS, lasting: false, decidesExit: false }, joiner, inner);
  for (const effect of inner) if (!isPassive(effect) && effect.type !== "other") effects.push(effect);
}

function innerScope(text: string, command: Command, outer: Scope, filters: Scope["filters"]): Scope {
  // Where escapes or a heredoc keep the script from standing in the command as it is, all of it gets the command's span.
  const offset = outer.text.slice(command.start, command.end).indexOf(text);
  const shift = command.start + offset;
  const locate = ({ start, end }: Span): Span =>
    outer.locate(offset < 0 ? { start: command.start, end: command.end } : { start: start + shift, end: end + shift });
  const inContainer = outer.inContainer || entersContainer(command.words);
  return { ...outer, text, locate, filters, inContainer, shells: outer.shells + 1, lasting: false };
}

function isPassive({ type }: Action): boolean {
  return type === "inspect" || type === "read";
}

/** A command that did nothing keeps its words, to be compared with the next attempt's. */
function attempted({ input, outputs }: Command, words: Words): Action[] {
  const program = programName(words[0]);
  if (words.length === 0 || SYNTAX.has(program)) return [];
  const meant = classify({ program, words, input, filters: NO_FILTERS, piped: false });
  return [{ type: DIRECTORY_CHANGERS.has(program) || (!outputs && meant.every(isPassive)) ? "inspect" : "other" }];
}

/** Whatever else comes after a pipe is taken to shape the output, unless `xargs` runs it. */
function isFilter(action: Action, command: Command): boolean {
  return isPassive(action) || (action.type === "other" && command.words[0] !== "xargs");
}

function redirect(actions: readonly Action[], outputs: NonNullable<Command["outputs"]>): readonly Action[] {
  const written = outputs.flatMap(({ path, appends }) => writes([path], appends ? "edited" : "created"));
  const kept = actions.filter((action) => !isPassive(action)).concat(written);
  if (kept.length > 0 || actions.length === 0) return kept;
  return [{ type: outputs.every(({ path }) => isLiteral(path)) ? "inspect" : "other" }];
}

function changeDirectory(program: string, words: Words, scope: Scope): Action[] {
  const target = operands(words)[0] ?? "~";
  if (/rev-parse --show-toplevel[)`]$/.test(target)) return [];
  if (program === "popd" || target === "-") {
    [scope.within, scope.previous] = [scope.previous, scope.within];
    return [];
  }
  const directory = target[0] === "$" ? target.replace(/^\$(?:HOME\b|\{HOME\})/, "~") : target;
  if (program === "pushd" || !isLiteral(directory)) scope.lasting = false;
  if (scope.lasting) return [{ type: "cd", directory }];
  scope.previous = scope.within;
  scope.within = enter(scope.within, directory);
  return [];
}

function moveInto(directory: string, action: Action): Action {
  if ((action.type !== "read" && action.type !== "write") || isAbsolute(action.path)) return action;
  return isLiteral(directory) ? { ...action, path: resolvePath(directory, action.path) } : withoutPath(action);
}

/** What is left to say of an action whose file can't be placed. */
function withoutPath(action: Action): Action {
  return action.type === "read" ? { type: "inspect" } : action.type === "write" ? { type: "other" } : action;
}

function assign(words: Words, { variables }: Scope): void {
  for (const word of words) {
    const name = ASSIGNMENT.exec(word)?.[0].slice(0, -1);
    if (name === undefined) continue;
    const value = word.slice(name.length + 1);
    if (isLiteral(value) && value.length <= MAX_PATH_LENGTH) variables.set(name, value);
    else variables.delete(name);
  }
}

/** Fills in a variable that this line set to plain text, where it begins a word as in `$DIR/file`. */
function expand(words: Words, { variables }: Scope): Words {
  if (variables.size === 0) return words;
  return words.map((word) =>
    word.replace(
      /^\$(?:(\w+)|\{(\w+)\})/,
      (whole, bare?: string, braced?: string) => variables.get(bare ?? braced ?? "") ?? whole,
    ),
  );
}
