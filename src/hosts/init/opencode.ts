import { join } from "node:path";
import { userFolders } from "../folders.ts";
import { ownFile, SIGNATURE } from "./changes.ts";
import type { Setup, SetupRequest } from "./setup.ts";

/** Both versions load every file in their plugin folder, so OpenCode's settings need no change. */
export function setUpOpenCode({ project, launcher, remove, choices }: SetupRequest): Setup {
  const { mode = "augment", budget, policy } = choices;
  const source = `// ${SIGNATURE}, which replaces this file when it is run again.
import { createPlugin } from ${JSON.stringify(launcher.openCodeModule)};

export default createPlugin(${JSON.stringify({ mode, budget, policy }, null, 2)});
`;
  const folder = project === undefined ? userFolders.openCode() : join(project, ".opencode");
  return {
    edits: [ownFile(join(folder, "plugins", "context-ledger.js"), remove ? undefined : source)],
    nextStep: "Restart OpenCode.",
  };
}
