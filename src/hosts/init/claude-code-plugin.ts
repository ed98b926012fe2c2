import { join } from "node:path";
import { ContextLedgerError } from "../../errors.ts";
import { asArray, asText, parseJson } from "../../transcript/json.ts";
import { type FileEdit, ownFile, peek, SIGNATURE } from "./changes.ts";
import { Invocation, wordsOf } from "./command-line.ts";
import { packetFlags, type SetupRequest } from "./setup.ts";

const MODULE = "hooks/compact.js";
const COMMAND = /(?<=^const COMMAND = )\[.*\](?=;)/m;

/** Claude Code's sandbox has no WebAssembly, so the module only relays the event to the `hook` command. */
function moduleSource(command: readonly string[]): string {
  return `// ${SIGNATURE}. It rests on an undocumented interface of Claude Code.
const COMMAND = ${JSON.stringify(command)};

export function register(on) {
  on("session.compact", async ($, event, next) => {
    // Subagents, summaries made ahead of time, and "/compact" with instructions stay with Claude Code.
    if (event.agentId || event.trigger === "precompute" || event.instructions) return next(event);
    let warning = "context-ledger: The hook command did not answer. The host's own summary is used, with no packet.";
    try {
      const stdin = JSON.stringify({
        hook_event_name: "session.compact",
        session_id: await $.session.id(),
        newest_message: event.messages.findLast(({ role }) => role === "user").handle,
      });
      const { packet, systemMessage } = JSON.parse((await $.process.run(COMMAND, { stdin })).stdout);
      if (packet) return { messages: [{ role: "user", text: packet, toolUses: [] }] };
      warning = systemMessage ?? warning;
    } catch {}
    $.ui.log(warning);
    return next(event);
  });
}
`;
}

function invocationIn(list: string): Invocation | undefined {
  return Invocation.find(wordsOf(asArray(parseJson(list)).map((word) => asText(word))), "hook");
}

function commandOf(source: string): Invocation | undefined {
  return invocationIn(COMMAND.exec(source)?.[0] ?? "");
}

/** The command of the plugin that is there now. */
export function pluginCommand(folder: string): Promise<Invocation | undefined> {
  return peek(join(folder, MODULE), commandOf);
}

/** The hooks that take the plugin's place would not have the user's own flags. */
function givingWay(source = ""): undefined {
  if (commandOf(source)?.hasAdditions)
    throw new ContextLedgerError("malformed-input", "The plugin holds more than init wrote: take it out first");
}

function revisedModule(source: string, request: SetupRequest): string {
  return source.replace(COMMAND, (list) => {
    const words = invocationIn(list)?.revised(request.launcher.server, packetFlags(request));
    return words ? JSON.stringify(words.map(({ value }) => value)) : list;
  });
}

/** The plugin that replaces Claude Code's compaction with a packet. In a new one, `words` follow the launcher. */
export function pluginFiles(folder: string, request: SetupRequest, words: readonly string[]): FileEdit[] {
  const description = `Replaces compaction with an exact packet. ${SIGNATURE}.`;
  const json = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;
  const files: Record<string, (text?: string) => string> = {
    [MODULE]: (text) => (text ? revisedModule(text, request) : moduleSource([...request.launcher.server, ...words])),
    "hooks/hooks.json": (text) => text ?? json({ description, modules: ["./compact.js"] }),
    ".claude-plugin/plugin.json": (text) => text ?? json({ name: "context-ledger", description }),
  };
  const isWanted = request.choices.plugin && !request.remove;
  return Object.entries(files).map(([name, content]) =>
    ownFile(join(folder, name), isWanted ? content : request.remove ? () => undefined : givingWay),
  );
}
