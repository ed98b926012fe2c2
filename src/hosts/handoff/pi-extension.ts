import { RECALL_TOOL_DESCRIPTION, recallRequestJsonSchema } from "../../compact/recall/tool.ts";
import { OWN_COMMAND, RECALL_TOOLS } from "../own-copy.ts";

/** pi has no MCP client. This extension gives it the tool, which runs `recall` on its log and so on the earlier ones. */
export function piExtension(earlierLog: string): string {
  const tool = {
    name: RECALL_TOOLS.pi,
    label: "Recall",
    description: RECALL_TOOL_DESCRIPTION,
    parameters: recallRequestJsonSchema(),
  };
  return `export default (pi) => pi.registerTool({
  ...${JSON.stringify(tool)},
  // Models fill unused arguments with null, "" or 0, which pi's check of the page would refuse.
  prepareArguments: (given) => Object.fromEntries(Object.entries(given ?? {}).filter(([, value]) => value)),
  async execute(_id, { pointer, query, page = 1 }, signal, _onUpdate, { sessionManager }) {
    const log = sessionManager.getSessionFile() ?? ${JSON.stringify(earlierLog)};
    const args = [${JSON.stringify(OWN_COMMAND)}, "recall", "--page", String(page), "--", log, pointer || query || ""];
    const { stdout, stderr } = await pi.exec(${JSON.stringify(process.execPath)}, args, { signal });
    return { content: [{ type: "text", text: stdout + stderr }], details: {} };
  },
});
`;
}
