import { SIGNATURE } from "./changes.ts";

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

/** The plugin that replaces Claude Code's compaction with a packet, by path within its folder. */
export function pluginFiles(command: readonly string[]): Record<string, string> {
  const description = `Replaces compaction with an exact packet. ${SIGNATURE}.`;
  const json = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;
  return {
    "hooks/compact.js": moduleSource(command),
    "hooks/hooks.json": json({ description, modules: ["./compact.js"] }),
    ".claude-plugin/plugin.json": json({ name: "context-ledger", description }),
  };
}
