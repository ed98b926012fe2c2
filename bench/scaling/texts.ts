// Long texts that are all of one thing, and the places in a conversation where a text can stand.
import { agent, around, edit, type Message, type Request, run, tool, user } from "./history.ts";

type Filler = (length: number) => string;

function repeated(unit: string, opening = ""): Filler {
  // The last character spoils a match that has come all the way, which is when a pattern backtracks.
  return (length) => `${opening}${unit.repeat(Math.ceil(length / unit.length))}§`;
}

function numbered(unit: (index: number) => string): Filler {
  return (length) => {
    let text = "";
    for (let index = 0; text.length < length; index++) text += unit(index);
    return text;
  };
}

const scramble = (index: number): string => Math.imul(index + 1, 0x9e3779b1).toString(36);

const UNITS = [
  ..."aA1 \t\n\r/\\<>.-_=:*#`'\"([{$|;&,@中😀\u0301\0",
  ...["\ud83d", "\r\n", " \n", "a\n", "a ", "a/", "a.", "a-", "aA", "../", "a. ", "1. ", "- a\n", "# a\n", "```\n"],
  ...["<system-reminder>", "</system-reminder>", "<a>", "<a>\n", "<context-ledger>\n", "</context-ledger>", "\x1b["],
  ...["password=", "password=hunter2x9 ", "Bearer ", "sk-", "eyJ", "http://", "-----BEGIN PRIVATE KEY-----\n"],
  ...[
    "$(",
    "a\n```\n",
    "</bash-stdout><bash-stderr>",
    "a && ",
    "[ a ] && { a; ",
    "case a in b) ",
    "`a` in ",
    "cd a; ",
    "git push; ",
    "cat a; ",
    "<ide_note>a</ide_note>a ",
    "sudo ",
    "<<A ",
    "sh -c ",
    "{a,b}",
    "git add .; ",
    "*** Update File: a\n",
    "@@\n",
  ],
  ...["Never do it. ", "No, ", "error: ", "error: x\n", "FAIL ", "  at a (a.ts:1:1)\n", "User: a\n", "[gabc123] "],
];

export const FILLERS: Readonly<Record<string, Filler>> = {
  ...Object.fromEntries(UNITS.map((unit) => [JSON.stringify(unit), repeated(unit)])),
  "spaces after a word": repeated(" ", "error"),
  "dots after a retraction": repeated(".", "No, "),
  "dots after a branch": repeated(".", "## "),
  "commas after a count": repeated(", ", "1 passed"),
  "lines of colons": repeated(`${":".repeat(390)} found\n`),
  "ellipses and a line feed": (length) => `${"…a".repeat(length / 2)}\nb`,
  "news before an update": (length) =>
    `${'<shell id="a" state="b">\n<system-reminder>c</system-reminder>\n'.repeat(length / 62)}\n</system-update>`,
  "folders from the root": repeated("a/", "/"),
  "code after prose": (length) => `${"{\n\n".repeat(length / 8)}${"a\n\n".repeat(length / 5)}`,
  "line feeds after a word": repeated("\n", "error"),
  base64: numbered((index) => btoa(scramble(index)).replaceAll("=", "+")),
  "one line of names": numbered((index) => `src/file${index}.ts load_${index} `),
  "one line of rules": numbered((index) => `Never call load_${index} from src/file${index}.ts. `),
  "lines of errors": numbered((index) => `src/file${index}.ts(1,1): error TS2304: Cannot find name 'a${index}'.\n`),
  "lines of git status": numbered((index) => ` M src/file${index}.ts\n`),
  "lines of secrets": numbered((index) => `API_TOKEN=${scramble(index)}Zq81${scramble(index + 7)}\n`),
  "list items": numbered((index) => `${index}. Use option_${index}, because it is faster?\n`),
};

const SUMMARY_OPENING = "This session is being continued from a previous conversation that ran out of context.";

const PLACES: Readonly<Record<string, (text: string) => Message[]>> = {
  user: (text) => user(text),
  agent: (text) => [user("Go on."), agent(text), user("Yes, 2.")].flat(),
  system: (text) => [{ role: "system", content: text }],
  command: (text) =>
    [
      run(text, text),
      run(`git commit -m ${text}`),
      run(`python3 - <<E\nopen(p,"w")\nx='${text}\nE`),
      run(`pytest ${text}`, "1 failed", true),
    ].flat(),
  path: (text) => [tool("Read", { file_path: text }, "empty"), edit(text)].flat(),
  edit: (text) => [edit("src/a.ts", text), tool("apply_patch", { input: `*** Begin Patch\n${text}` }, "Done")].flat(),
  task: (text) => tool("TodoWrite", { todos: [{ content: text, status: "pending" }] }, "Noted."),
  "tool name": (text) => tool(text, { [text]: "a", password: text }, "Done"),
  result: (text) => [run("make check", text, true), run("git status -sb", text), run("git push", text)].flat(),
  "JSON result": (text) => run("make check", JSON.stringify({ stdout: text, stderr: text, exitCode: 1 })),
  "user's shell": (text) =>
    [
      user(`<bash-input>make check</bash-input><bash-stdout>${text}</bash-stdout><bash-stderr>${text}</bash-stderr>`),
      user(`Ran \`${text.slice(0, 4000)}\`\n\`\`\`\n${text}\n\`\`\``),
    ].flat(),
  summary: (text) => user(`${SUMMARY_OPENING}\n${text}`),
  "earlier packet": (text) => {
    const headings = ["Goal", "State of play", "Checks", "Tasks", "Files changed", "Files read"];
    return user(`<context-ledger>${headings.map((heading) => `\n## ${heading}\n${text}\n`).join("")}</context-ledger>`);
  },
};

export const PLACE_NAMES = Object.keys(PLACES);

export function requestWith(text: string, places: readonly string[] = PLACE_NAMES): Request {
  return around(places.flatMap((place) => PLACES[place]?.(text) ?? []));
}
