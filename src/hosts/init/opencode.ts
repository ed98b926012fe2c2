import { join } from "node:path";
import { ContextLedgerError } from "../../errors.ts";
import { userFolders } from "../folders.ts";
import { ownFile, SIGNATURE } from "./changes.ts";
import { editJson } from "./json-settings.ts";
import type { Setup, SetupRequest } from "./setup.ts";

const IMPORT = /^(?:import|const) \{ createPlugin \} .*;/m;
const OPTIONS = /(?<=createPlugin\()\{[\s\S]*\}(?=\))/;

function withOptions(source: string, options: object): string {
  const settings = Object.entries(options).flatMap(([key, value]) => (value ? [{ path: [key], value }] : []));
  if (settings.length === 0) return source;
  const json = OPTIONS.exec(source)?.[0] ?? "[]";
  try {
    const edited = editJson(json, settings);
    return source.replace(OPTIONS, () => edited);
  } catch {
    throw new ContextLedgerError("malformed-input", "The plugin's options are no longer JSON: change them in the file");
  }
}

/** Both versions load every file in their plugin folder, so OpenCode's settings need no change. */
export function setUpOpenCode({ project, launcher, remove, choices }: SetupRequest): Setup {
  const fresh = `// ${SIGNATURE}.
${launcher.pluginImport}

export default createPlugin({
  "mode": "augment"
});
`;
  const { mode, budget, policy } = choices;
  const revise = (source = fresh): string =>
    withOptions(
      source.replace(IMPORT, () => launcher.pluginImport),
      { mode, budget, policy },
    );
  const folder = project === undefined ? userFolders.openCode() : join(project, ".opencode");
  return {
    edits: [ownFile(join(folder, "plugins", "context-ledger.js"), remove ? () => undefined : revise)],
    nextStep: "Restart OpenCode.",
  };
}
