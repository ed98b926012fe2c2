import { ContextLedgerError } from "../../errors.ts";
import { asArray, asRecord, asText, type JsonRecord } from "../../transcript/json.ts";
import type { HookHost } from "../hooks/hook.ts";
import type { Mode } from "../opencode/mode.ts";
import { RECALL_TOOLS, SERVER_NAME } from "../own-copy.ts";
import type { FileEdit } from "./changes.ts";
import { type Flags, flagWords, Invocation, joinLine, splitLine, wordsOf } from "./command-line.ts";
import { editJson, readJson, type Setting } from "./json-settings.ts";
import type { Launcher } from "./launcher.ts";

export interface SetupRequest {
  /** Absent where the host is set up for the user rather than for one project. */
  readonly project: string | undefined;
  readonly launcher: Launcher;
  readonly remove: boolean;
  readonly choices: {
    readonly mode?: Mode;
    readonly budget?: number;
    readonly policy?: string;
    readonly plugin?: boolean;
  };
  /** Takes what the user should know of things that were left alone. */
  readonly notes: Set<string>;
}

export interface Setup {
  readonly edits: readonly FileEdit[];
  /** What is left for the user to do. */
  readonly nextStep: string;
}

/** Gives the settings to change, in the light of what the file holds. */
export type Revision = (read: (path: Setting["path"]) => unknown) => readonly Setting[];

export function jsonFile(path: string, revisions: readonly Revision[]): FileEdit {
  const apply = (text: string, revise: Revision): string =>
    editJson(
      text,
      revise((at) => readJson(text, at)),
    );
  return { path, edit: (text) => revisions.reduce(apply, text) };
}

export function packetFlags({ choices: { budget, policy } }: SetupRequest): Flags {
  return { budget, policy };
}

/** @param replaced The command that the new one takes over from. Its flags hold unless they are given anew. */
export function hookWords({ choices }: SetupRequest, host: HookHost, replaced?: Invocation): string[] {
  const flags = {
    "recall-tool": replaced?.flag("recall-tool") ?? RECALL_TOOLS[host],
    budget: choices.budget ?? replaced?.flag("budget"),
    policy: choices.policy ?? replaced?.flag("policy"),
  };
  return ["hook", host, ...flagWords(flags)];
}

export interface Occasion {
  readonly event: string;
  readonly matcher: string;
}

export interface Hook extends Occasion {
  /** What follows the launcher in a new command, the flags to set in one that is there, and a new handler's keys. */
  readonly words: readonly string[];
  readonly flags?: Flags;
  readonly keys?: JsonRecord;
}

function invocationIn(handler: unknown): Invocation | undefined {
  return Invocation.find(splitLine(asText(asRecord(handler).command)), "hook");
}

/** Claude Code and Codex lay their hooks out alike. One of ours that the user runs on other occasions is theirs. */
function pathOf({ event, matcher }: Occasion, picks = (_found: Invocation): boolean => true): Setting["path"] {
  function isOurs(handler: unknown): boolean {
    const found = invocationIn(handler);
    return found !== undefined && picks(found);
  }
  function holdsOurs(group: unknown): boolean {
    const own = asText(asRecord(group).matcher);
    return (/^\.?\*?$/.test(own) || own.includes(matcher)) && asArray(asRecord(group).hooks).some(isOurs);
  }
  return ["hooks", event, { matches: holdsOurs, beside: { matcher } }, "hooks", { matches: isOurs }];
}

/** Our command for an occasion, in the text of a settings file. */
export function hookIn(settings: string, occasion: Occasion): Invocation | undefined {
  return invocationIn(readJson(settings, pathOf(occasion)));
}

/** A hook that the user wrote may run our command too. Those of `init` have its launcher, and the flag it always gives. */
function isByInit(found: Invocation, { words }: Hook): boolean {
  return found.hasOwnLauncher && (!words.includes("--recall-tool") || found.flag("recall-tool") !== undefined);
}

function hookRemoval(hook: Hook, { remove, notes }: SetupRequest): Revision {
  const mayGo = (found: Invocation): boolean =>
    isByInit(found, hook) && found.isAlone && (remove || !found.hasAdditions);
  return (read) => {
    if (read(pathOf(hook, (found) => !mayGo(found))) !== undefined) {
      const reason = `The ${hook.event} hook holds more than init wrote, or is your own`;
      if (!remove) throw new ContextLedgerError("malformed-input", `${reason}: take it out first`);
      notes.add(`${reason}, so it was left. Take our command out of it yourself.`);
    }
    return [{ path: pathOf(hook, mayGo) }];
  };
}

/** Adds a hook, revises the one that is there, or takes it out. */
export function hookRevision(hook: Hook, request: SetupRequest): Revision {
  const { launcher, remove, choices } = request;
  // With both hook and plugin, the model would get the packet twice.
  if (remove || choices.plugin) return hookRemoval(hook, request);
  const path = pathOf(hook);
  return (read) => {
    const found = invocationIn(read(path));
    const command = joinLine(found?.revised(launcher.hook, hook.flags) ?? wordsOf([...launcher.hook, ...hook.words]));
    return [
      found
        ? { path: [...path, "command"], value: command }
        : { path, value: { type: "command", command, ...hook.keys } },
    ];
  };
}

/** The keys to set in the recall server's entry, or nothing where the entry should go. */
export function serverKeys(entry: unknown, request: SetupRequest, newKeys?: JsonRecord): JsonRecord | undefined {
  const { launcher, remove, notes } = request;
  const { command, args } = asRecord(entry);
  const found = Invocation.find(wordsOf([command, ...asArray(args)].map((word) => asText(word))), "mcp");
  if (entry !== undefined && (!found || (remove && !found.hasOwnLauncher))) {
    notes.add(`The server named ${SERVER_NAME} is started in a way of your own, so it was left as it is.`);
    return {};
  }
  if (remove) return undefined;
  const [program, ...rest] = found?.revised(launcher.server).map(({ value }) => value) ?? [...launcher.server, "mcp"];
  return { command: program, args: rest, ...(found ? {} : newKeys) };
}
