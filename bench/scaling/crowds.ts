// Conversations with very many of one small thing.
import { agent, around, edit, type Message, type Request, run, times, tool, user } from "./history.ts";

type Crowd = (count: number) => Request;

function each(make: (index: number) => Message[][], opening: readonly Message[] = []): Crowd {
  return (count) => around([...opening, ...times(count, make).flat(2)]);
}

const file = (index: number): string => `/repo/src/part${index}/file${index}.ts`;
const hash = (index: number): string => `a${index.toString(16).padStart(6, "0")}`;
const failure = (index: number): string => `FAIL test/a${index}.test.ts > case_${index}\nTests  1 failed`;
const running = (output: string): string =>
  `Wall time: 1 seconds\nProcess running with session ID 7\nOutput:\n${output}`;
const scripted = (status: string, printed: string): string =>
  `Script ${status}\nWall time 1 seconds\nOutput:\n${printed}`;
const SCRIPT = 'text(await tools.exec_command({cmd: "npm test"}));';
const RECORD = '{"wall_time_seconds":1,"exit_code":1,"output":"Tests  1 failed"}\n';
const commit = (index: number): Message[] =>
  run(`git commit -am "Step ${index}"`, `[main ${hash(index)}] Step ${index}\n 1 file changed`);

function parallelCalls(count: number, id: (index: number) => string): Request {
  const calls = times(count, (at) => ({ type: "tool_use", id: id(at), name: "Read", input: { file_path: file(at) } }));
  const results = times(count, (at) => ({ type: "tool_result", tool_use_id: id(at), content: "empty" }));
  return around([
    { role: "assistant", content: calls },
    { role: "user", content: results },
  ]);
}

export const CROWDS: Readonly<Record<string, Crowd>> = {
  "tiny messages": each((index) => [index % 2 === 0 ? user("ok") : agent("ok")]),
  "user messages": each((index) => [user(`Look at item ${index}.`)]),
  "agent messages": each((index) => [agent(`I found that load_${index} is slow.`)]),
  "system messages": each((index) => [[{ role: "system", content: `Reminder ${index}` }]]),
  "user's commands": each((index) => [user(`Ran \`npm test -- a${index}\`\n(no output)`), user(`Fix a${index}.`)]),
  rules: each((index) => [user(`Never call load_${index} from the billing code.`), agent("Understood.")]),
  corrections: each((index) => [user(`No, actually use port ${index} for the server instead.`), agent("Done.")]),
  answers: each((index) => [agent(`Which one?\n1. Keep load_${index}\n2. Drop it`), user("2")]),
  reads: each((index) => [tool("Read", { file_path: file(index) }, "empty")]),
  "reads of one file": each((index) => [tool("Read", { file_path: file(0), offset: index * 9, limit: 3 }, "empty")]),
  edits: each((index) => [edit(file(index), `export function load_${index}() {}`)]),
  "edits of one file": each((index) => [edit(file(0), `export function load_${index}() {}`)]),
  "files of one name": each((index) => [edit(`/repo/part${index}/index.ts`), agent("I changed index.ts.")]),
  commands: each((index) => [run(`./tool --item ${index}`, "no such item", index % 2 === 0)]),
  scripts: each(() => [tool("exec", SCRIPT.repeat(2), scripted("completed", RECORD.repeat(2)))]),
  "calls of one script": (count) =>
    around(tool("exec", SCRIPT.repeat(count), scripted("completed", RECORD.repeat(count)))),
  "waits for one script": each(
    () => [tool("wait", { cell_id: "1" }, scripted("running with cell ID 1", "Still at it"))],
    tool("exec", SCRIPT, scripted("running with cell ID 1", "")),
  ),
  "moves into folders": each((index) => [edit(file(index)), run(`mv a${index}.ts /repo/src/part${index}`)]),
  "files of one removal": (count) => around(run(`rm ${times(count, file).join(" ")}`)),
  "refused removals": (count) => {
    const complaints = times(count, (index) => `rm: ${file(index)}: Permission denied`);
    return around(run(`rm ${times(count, file).join(" ")}; ls`, complaints.join("\n")));
  },
  "changes of directory": each(() => [run("cd deeper && touch a.txt")]),
  "failing checks": each((index) => [run(`npx vitest run test/a${index}.test.ts`, failure(index), true)]),
  "checks between edits": each((index) => [edit(file(index)), run("npm test", failure(index), index % 2 === 0)]),
  commits: each((index) => [edit(file(index)), commit(index)]),
  "commits and pushes": each((index) => [commit(index), run("git push", `   a000000..${hash(index)}  main -> main`)]),
  branches: each((index) => [run(`git checkout -b topic-${index}`), commit(index)]),
  "staged files": each((index) => [edit(file(index)), run(`git add ${file(index)}`)]),
  "reverted files": each((index) => [edit(file(index)), edit(file(-index)), run(`git restore ${file(index)}`)]),
  "saved diffs": each((index) => [edit(file(0)), run(`git diff > /tmp/${index}; git restore .; git apply /tmp/other`)]),
  "unmatched globs": each((index) => [
    run(`rm ${index}/*.map && touch a.ts`, `zsh:1: no matches found: ${index}/*.map`),
  ]),
  stashes: each((index) => [edit(file(index)), run("git stash"), run("git stash pop")]),
  repositories: each((index) => [run(`cd /repo${index} && git status`, "On branch main"), edit(`/repo${index}/a.ts`)]),
  "outside effects": each((index) => [run(`curl -X POST https://example.com/item/${index}`, "created")]),
  tasks: each((index) => [tool("TaskCreate", { subject: `Port module ${index}` }, `Task #${index} created`)]),
  "earlier packets": each((index) => [
    user(`<context-ledger>\n## Goal\nStep ${index}\n</context-ledger>`),
    agent("ok"),
  ]),
  "lines of an earlier packet": (count) => {
    const lines = (make: (index: number) => string): string => times(count, make).join("\n");
    const sections = [
      "State of play\nPaths are from /old.",
      `Checks\n${lines((index) => `\`pytest t${index}.py\` [kqfx271] failed`)}`,
      `Tasks\n${lines((index) => `pending: Port module ${index} (task ${index})`)}`,
      `Files changed\n${lines((index) => `part${index}/index.ts (edited): load${index}`)}`,
      `Files read\n${lines((index) => `part${index}/ a.ts · b.ts`)}`,
    ];
    const packet = `<context-ledger>\n## ${sections.join("\n\n## ")}\n</context-ledger>`;
    return around([user(packet), run("cd /repo && git reset --hard && pytest", "1 passed")].flat());
  },
  "fenced commands": each((index) => [
    agent(`Next.\n\`\`\`bash\ntouch ${file(index)}\n\`\`\``),
    user("<returncode>0</returncode>\n<output>\n</output>"),
  ]),
  "parallel calls": (count) => parallelCalls(count, (index) => `call_${index}`),
  "parallel calls of one id": (count) => parallelCalls(count, () => "call"),
  "polls of one command": each(
    (index) => [tool("write_stdin", { session_id: 7, chars: "" }, running(failure(index)))],
    tool("exec_command", { cmd: "npm test" }, running("")),
  ),
  "decisions on one measurement": (count) =>
    each(
      (index) => [agent(`I chose 64 workers for pool_${index}.`)],
      run("./measure", "took 64 ms\n".repeat(count)),
    )(count),
  "unanswered calls": each((index) => [tool("Bash", { command: "ls" }, "", false, `call_${index}`).slice(0, 1)]),
  "one fact that all depend on": each(
    (index) => [agent(`We chose cache_${index} because RATE_LIMIT in src/limits.ts is low.`), run("cat src/limits.ts")],
    user("RATE_LIMIT in src/limits.ts must stay 40."),
  ),
  "a chain of facts": each((index) => [agent(`I found that load_${index + 1} fails because of load_${index}.`)]),
};
