import type { Harness } from "./harness.ts";

// Cline, Roo Code and their forks. The model calls a tool natively, or writes the call into its reply as XML. Then the
// result comes back as text in the user's role, under a heading such as `[read_file for 'a.ts'] Result:`.

const TOOLS = {
  read: "read_file",
  search: "list_files search_files list_code_definition_names codebase_search",
  edit: "replace_in_file apply_diff insert_content search_and_replace",
  write: "write_to_file",
  run: "execute_command",
  todo: "update_todo_list",
  ask: "ask_followup_question",
  ignore: "attempt_completion plan_mode_respond act_mode_respond switch_mode",
};
/** These have their roles from other harnesses, or from their arguments. */
const OTHER_TOOLS = "apply_patch edit_file search_replace use_mcp_tool access_mcp_resource browser_action new_task";

export const CLINE_TOOLS: ReadonlySet<string> = new Set([...Object.values(TOOLS), OTHER_TOOLS].join(" ").split(" "));

/** The tools with which the agent hands back to the user, and the argument that holds its words. */
export const REPLY_ARGUMENTS: ReadonlyMap<string, string> = new Map([
  ["attempt_completion", "result"],
  ["plan_mode_respond", "response"],
]);

/** Whether the tool's result is the user's response, with no output that could pass for one. */
export function addressesUser(tool: string): boolean {
  return tool === TOOLS.ask || REPLY_ARGUMENTS.has(tool);
}

/** Its result is the summary that stands for the history before it. */
export const SUMMARY_TOOL = "summarize_task";
/** The native result of a call whose real one follows as text. */
export const MISSING_RESULT = "result missing";
/** Added to a reply that was cut off at its call. */
export const CUT_OFF = /^\[Response interrupted by [^\]\n]{1,200}\]$/;

/** Texts of the harness's own, in a message that need hold nothing else of its making. */
export const BOILERPLATE =
  /^\s{0,16}(?:\[(?:ERROR\] You did not use a tool|TASK RESUMPTION\]|NOTE\] Some previous|Continue assisting the user!\])|# (?:task_progress|TODO LIST UPDATE) |Tool (?:\[\w+\] (?:was not executed|has been called)|was interrupted and not executed)|Skipping tool |Files attached by the user:|The user provided additional content:|<hook_context )/;

/** How a result opens where the call did not simply run to its end. The first that fits counts. */
export const OUTCOMES = [
  ["refused", /^(?:The user denied this |Changes were rejected by the user|User declined to |\{"status":"denied"[,}])/],
  ["interrupted", /^(?:Command was cancelled by the user|Task was interrupted before this tool call)/],
  ["running", /^Command (?:is still running in |(?:execution )?timed out after \d+ seconds\.)/],
  [
    "failed",
    /^(?:The tool execution failed|\{"status":"error","(?:message":"The tool|type":")|Access to .{1,500} is blocked by the \.\w+ignore|Command execution blocked by|Unable to apply (?:all )?diff|File does not exist at path|<error_details>|<files>\s<file><path>[^<]{1,500}<\/path><error>[^<]{0,2000}<\/error><\/file>\s<\/files>)/,
  ],
] as const;

export const cline: Harness = {
  title: "Cline",
  markers: [{ tag: /^explicit_instructions$/, form: "skill", standing: { kind: "command", name: /type="([^"\n]+)/ } }],
  tools: TOOLS,
  envelopes: [
    {
      head: /^Command (?:executed(?: successfully \(exit code (?=0\)))?|failed with exit code )(?<code>(?<= )-?\d+)?\)?\.(?:\nOutput:|$)/,
    },
    // Roo Code
    {
      head: /^Command executed in terminal +within working directory '.*'\. (?:Command execution was not successful.*\n)?Exit code: (?<code>-?\d+)(?:\nOutput:)?/,
    },
    { head: /^The tool execution failed with the following error:\n<error>/, tail: /<\/error>$/ },
  ],
};
