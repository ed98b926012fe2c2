import { claudeCodeLog } from "./claude-code-log.ts";
import { type Envelope, type Harness, type Marker, REMINDER, type StandingKind } from "./harness.ts";

const FILE_NAME = /Contents of (.+?)(?: \(.*)?:\r?\n/;
const FORK_NOTE_CHARACTERS = 2000;

// Only a helper has a result. Of a background command there is a line on how it ended.
const TASK_FIELDS = [
  { opening: /<result>/, closing: "</result>", form: "report" },
  { opening: /<event>/, closing: "</event>", form: "event" },
  { opening: /<summary>/, closing: "</summary>", form: "event" },
] as const;

const stands = (opening: RegExp, kind: StandingKind, name?: string | RegExp): Marker => ({
  opening,
  form:
    kind === "instructions" || kind === "memory"
      ? "instructions"
      : kind === "plan" || kind === "skill"
        ? kind
        : "notice",
  standing: { kind, name },
});
const adds = (opening: RegExp, kind: StandingKind): Marker => ({
  opening,
  form: "notice",
  standing: { kind, isDelta: true },
});

/** Older models get each in a reminder of its own. Newer ones get most as bare paragraphs of one system message. */
const MARKERS: readonly Marker[] = [
  { tag: /^command-args$/, form: "typed" },
  { tag: /^command-name$/, form: "command" },
  { tag: /^pasted_content$/, form: "paste" },
  {
    tag: /^teammate-message$/,
    form: "report",
    fields: [{ opening: /^\s{0,8}\{"type":"(?:idle_notification|shutdown_|teammate_terminated)/, form: "notice" }],
  },
  { tag: /^task-notification$/, form: "report", fields: TASK_FIELDS },
  {
    tag: REMINDER,
    opening: /^\[SYSTEM NOTIFICATION/,
    form: "report",
    fields: [...TASK_FIELDS, { opening: /^/, form: "notice" }],
  },
  { tag: /^ci-monitor-/, form: "event" },
  { tag: /^(?:command-|local-command-|bash-|create-pr-)/, form: "notice" },
  { tag: /^available-deferred-tools$/, form: "notice", standing: { kind: "tools", name: "deferred" } },
  {
    opening: /^The user sent a new message while you were working:/,
    closing: /\n\s*\n(?:IMPORTANT: After completing|This is how Claude Code surfaces)/,
    form: "typed",
  },
  { opening: /^\[Request interrupted/, form: "interruption" },
  {
    opening: /^This session is being continued from a previous conversation/,
    preamble:
      /^[^.\n]*\.(?: The (?:summary below|conversation is summarized)[^.:\n]*[.:])?(?:\s{1,8}(?:Analysis|Summary):)?/,
    postamble: /\s(?:Please c|C)ontinue the conversation from where (?:we|it) left.{0,400}$/,
    form: "summary",
  },
  { opening: /^Operation stopped by hook:/, form: "notice" },
  // Each follows a tool's result, which says the same.
  { opening: /^(?:Tool loaded\.$|\[Plan written by Claude and approved by user\]\n)/, form: "notice" },
  // This repeats the arguments of /goal. Short arguments of a local command aren't quoted, so those are taken from here.
  {
    opening: /^A session-scoped Stop hook is now active with condition: "(?=[\s\S]{1,31}"\. Briefly acknowledge)/,
    closing: /"\. Briefly acknowledge/,
    form: "typed",
  },
  { opening: /^A session-scoped Stop hook is now active with condition: "/, form: "notice" },
  {
    opening: /^(?:Caveat: The messages below were generated|\[Image[: ]|Stop hook feedback:|\[SYSTEM NOTIFICATION)/,
    form: "notice",
  },
  {
    opening:
      /^(?:The user hasn't heard from you|The (?:task|TodoWrite) tools? ha|.{1,60} output style is active\.|<total_tokens>)/,
    form: "notice",
  },
  {
    opening: /^(?:Note: .{1,400} was (?:modified|read)|.{1,60} sent a message while you were working:)/,
    tag: REMINDER,
    form: "notice",
  },

  stands(/^(?:Implement the following plan:\s*\n|A plan (?:file )?exists from plan mode)/, "plan"),
  stands(/^Base directory for this skill:/, "skill", /([^/\\\n]+?)[/\\]?\r?$/m),
  stands(/^The following skills were invoked/, "skill"),
  stands(/^(?:Auto-memory is shown below|Contents of .{1,400} \(user's auto-memory)/, "memory", FILE_NAME),
  { ...stands(/^Contents of .{1,400}:\r?\n/, "instructions", FILE_NAME), tag: REMINDER },
  stands(
    /^(?:As you answer the user's questions.*\s+)?(?:# claudeMd|Codebase and user instructions)/,
    "instructions",
    "CLAUDE.md",
  ),
  {
    ...stands(/^Instruction files were re-read/, "instructions"),
    standing: { kind: "instructions", name: "CLAUDE.md", isDelta: true },
  },
  stands(/^# Output Style: /, "instructions", "output style"),
  stands(/^Attribution for git commits/, "instructions", "attribution"),
  {
    opening: /^SessionStart\S{0,20} hook (?:success|additional context): (?![^<]{0,200}<context-ledger)/,
    form: "notice",
    standing: { kind: "instructions", name: /: (.{0,40})/ },
  },
  { opening: /^\S{1,60} hook (?:success|additional context): /, form: "notice" },
  stands(/^As you answer the user's questions/, "environment", "context"),
  stands(/^# Environment\r?\nYou have been invoked/, "environment"),
  adds(/^# Environment update/, "environment"),
  stands(/^You are powered by the model/, "environment", "model"),
  { ...stands(/^(?:Today's date is \d|The date has changed)/, "environment", "date"), tag: REMINDER },
  stands(/^(?:Plan mode is active\. The user|## Exited Plan Mode)/, "environment", "plan mode"),
  stands(/^## (?:Auto Mode Active|Exited Auto Mode)/, "environment", "auto mode"),
  adds(/^The following skills are (?:available|no longer)/, "skills"),
  adds(/^(?:Available agent types|New agent types are|The following agent types are no longer)/, "agents"),
  adds(
    /^(?:(?:The following|\d+) deferred tools? |# MCP Server Instructions|The following MCP servers have disconnected)/,
    "tools",
  ),
];

const ENVELOPES: readonly Envelope[] = [
  // A failed command, a refused call, a background task, then that task's later output.
  { head: /^(?:Error: )?Exit code (?<code>-?\d+)(?:\n|$)/ },
  { head: /^<tool_use_error>/, tail: /<\/tool_use_error>$/ },
  { head: /^(?=Command [^\n]{0,120}?background[^\n]{0,30}? ID: (?<running>[\w-]+))/ },
  {
    head: /^(?:<retrieval_status>\w+<\/retrieval_status>\s*)?<task_id>(?<running>[\w-]+)<\/task_id>\s*(?:<task_type>\w+<\/task_type>\s*)?<status>(?:running|pending)<\/status>\s*(?:<output>)?/,
    tail: /<\/output>$/,
  },
  {
    head: /^(?:<(?:retrieval_status|task_id|task_type)>[\w-]+<\/\w+>\s*){0,3}<status>(?:running|completed|failed|killed)<\/status>\s*(?:<exit_code>(?<code>-?\d+)<\/exit_code>\s*)?(?:<(?:output|stdout|stderr)>)?/,
    tail: /(?:<\/(?:output|stdout|stderr)>\s*)?<timestamp>[^<]*<\/timestamp>$|<\/(?:output|stdout|stderr)>$/,
  },
  { head: /^(?=(?:\w+ launched in background\. Task ID:|Monitor started \(task) (?<running>[\w-]+))/ },
  { head: /^(?=Spawned successfully\.\nagent_id: (?<running>[\w-]+))/ },
  { head: /^(?=Async agent launched[\s\S]{0,800}?\bagentId: (?<running>[\w-]+))/ },
];

/** Whether a skill's result says that a helper carried it out. A list of the helper's tools may come first. */
export function ranInFork(result: string): boolean {
  return /^Skill "[^"\n]+" \w+ \(forked execution/m.test(result.slice(0, FORK_NOTE_CHARACTERS));
}

const CHANGED_FILE = /^(?:<system-reminder>\s*)?Note: ([^\n]{1,1024}?) was modified, either by the user or by a linter/;

/** The file that a reminder says has changed on disk. */
export function changedFileIn(text: string): string | undefined {
  return CHANGED_FILE.exec(text)?.[1];
}

/** A longer folder name is cut here, and given a hash. */
const LONGEST_FOLDER_NAME = 200;

export const claudeCode: Harness = {
  title: "Claude Code",
  logFormats: [claudeCodeLog],
  logFolder: {
    variable: "CLAUDE_CONFIG_DIR",
    root: ".claude",
    inner: "projects",
    fileName: /^(?!agent-)(.+)\.jsonl$/,
    sessionVariable: "CLAUDE_CODE_SESSION_ID",
    isProjectFolder(name, directory): boolean {
      const whole = directory.replace(/[^a-zA-Z0-9]/g, "-");
      return whole.length > LONGEST_FOLDER_NAME
        ? name.startsWith(`${whole.slice(0, LONGEST_FOLDER_NAME)}-`)
        : name === whole;
    },
  },
  markers: MARKERS,
  tools: {
    read: "Read NotebookRead",
    search: "Grep Glob LS WebSearch WebFetch",
    edit: "Edit MultiEdit NotebookEdit",
    write: "Write",
    run: "Bash PowerShell",
    poll: "BashOutput TaskOutput",
    stop: "TaskStop KillShell KillBash",
    todo: "TodoWrite TaskCreate TaskUpdate",
    ask: "AskUserQuestion",
    plan: "ExitPlanMode",
    delegate: "Task Agent SendMessage Workflow",
    skill: "Skill SlashCommand",
    ignore: "ToolSearch EnterPlanMode TodoRead TaskList TaskGet TeamCreate TeamDelete",
  },
  standingTools: [{ tool: "ExitPlanMode", opening: /^User has approved (?:your|the) plan/, kind: "plan" }],
  envelopes: ENVELOPES,
  // Only the SDK's sessions give an exit code.
  userShell: {
    command: /^<bash-input>(?<command>.{1,8000}?)<\/bash-input>/ds,
    result:
      /^\s*<bash-stdout>(?<output>.*?)<\/bash-stdout>(?:\s*<bash-stderr>(?<errors>.*?)<\/bash-stderr>)?(?:\s*<bash-exit-code>(?<code>-?\d+)<\/bash-exit-code>)?/ds,
    escapesXml: true,
  },
  jobEndings: [
    /<task-id>(?<handle>[\w-]+)<\/task-id>\s*(?:<(?!status)[\w-]+>[^<]{0,2000}<\/[\w-]+>\s*){0,4}<status>(?!running|pending)(?<status>\w+)/g,
    /"type":"teammate_terminated","message":"(?<handle>[\w-]+) has shut down/g,
    /"message":"Shutdown request sent to (?<handle>[\w-]+)/g,
    /"type":"(?:shutdown_approved|idle_notification)",[^{}]{0,200}?"from":"(?<handle>[\w-]+)"/g,
  ],
  jobReports: [/<teammate-message teammate_id="(?<handle>[\w-]+)"[^\n]{0,400}>\n(?!\{"type":)/g],
  cutMarks: { keepsOpening: /^<persisted-output>/ },
  flagsFailure: ["Bash", "PowerShell"],
  keepsDirectory: ["Bash", "PowerShell"],
};
