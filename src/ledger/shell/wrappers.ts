import { firstOperand, programName, setOf, type Words } from "./words.ts";

interface Wrapper {
  /** Its flags that take a value. */
  readonly valued?: ReadonlySet<string>;
  /** How many operands of its own come before the command. */
  readonly operands?: number;
  /** The command begins after one of these words. */
  readonly after?: ReadonlySet<string>;
}

const PLAIN: Wrapper = {};
const valued = (flags: string): Wrapper => ({ valued: setOf(flags) });
const IN_CONTAINER: Wrapper = { ...valued("-e --env -w --workdir -u --user -v --volume"), operands: 1 };

/** Programs and keywords that run the command which follows them. */
const WRAPPERS = new Map<string, Wrapper>([
  ...[...setOf("if then elif else while until do ! { time nohup exec builtin caffeinate stdbuf xvfb-run")].map(
    (name) => [name, PLAIN] as const,
  ),
  ...["command", "bunx", "pnpx", "cross-env", "xcrun", "rtk", "rtk proxy", "bun x", "pnpm dlx", "yarn dlx"].map(
    (name) => [name, PLAIN] as const,
  ),
  ...["poetry run", "pipenv run", "pdm run", "pipx run", "rye run", "bundle exec", "composer exec", "go tool"].map(
    (name) => [name, PLAIN] as const,
  ),
  ["sudo", valued("-u -g")],
  ["env", valued("-u")],
  ["nice", valued("-n")],
  ["xargs", valued("-I -n -P -L -d")],
  ["timeout", { ...valued("-s -k"), operands: 1 }],
  ["gtimeout", { ...valued("-s -k"), operands: 1 }],
  ["npx", valued("-p --package")],
  ["npm exec", valued("-p --package -w --workspace")],
  ["pnpm exec", PLAIN],
  ["yarn exec", PLAIN],
  ["uvx", valued("--from --with --python")],
  ["uv run", valued("--with --python -p --extra --group --package --project --directory --env-file")],
  ["conda run", valued("-n --name -p")],
  ["direnv exec", { operands: 1 }],
  ["docker exec", IN_CONTAINER],
  ["mise exec", { after: setOf("--") }],
  ["mise x", { after: setOf("--") }],
  ["dotenv", { after: setOf("--") }],
  ["nix develop", { after: setOf("-c --command") }],
  ["nix shell", { after: setOf("-c --command") }],
]);
const FIRST_WORDS = new Set([...WRAPPERS.keys()].map((name) => name.split(" ")[0]));
const MAX_WRAPPERS = 8;

export const ASSIGNMENT = /^[A-Za-z_]\w*=/;

/** The command itself, without the assignments, keywords and launchers before it. */
export function unwrap(words: Words): Words {
  let start = 0;
  for (let round = 0; round < MAX_WRAPPERS; round++) {
    while (words[start]?.includes("=") && ASSIGNMENT.test(words[start] ?? "")) start++;
    const next = skipWrapper(words, start);
    if (next === start) break;
    start = next;
  }
  return start === 0 ? words : words.slice(start);
}

function skipWrapper(words: Words, start: number): number {
  const program = programName(words[start]);
  if (!FIRST_WORDS.has(program)) return start;
  if (program === "command" && words[start + 1] === "-v") return start;
  const ofTwoWords = WRAPPERS.get(`${program} ${words[start + 1]}`);
  const wrapper = ofTwoWords ?? WRAPPERS.get(program);
  if (!wrapper) return start;
  const { after } = wrapper;
  if (after) return words.findIndex((word, index) => index > start && after.has(word)) + 1 || start;
  return firstOperand(words, wrapper.valued, start + (ofTwoWords ? 2 : 1)) + (wrapper.operands ?? 0);
}

export function entersContainer(words: Words): boolean {
  return words.some((word, at) => word === "exec" && programName(words[at - 1]) === "docker");
}

const SHELLS = setOf("bash sh zsh dash ksh fish pwsh powershell cmd");

/** The script that a command such as `bash -lc '…'` or `bash <<EOF` hands to another shell. */
export function innerScript(program: string, words: Words, input: string | undefined): string | undefined {
  if (!SHELLS.has(program)) return undefined;
  const flag = words.findIndex((word) => /^(?:-[a-z]{0,3}c|-Command|\/[cC])$/.test(word));
  if (flag < 0) return firstOperand(words) === words.length ? input : undefined;
  return program.endsWith("sh") && program !== "pwsh" ? words[flag + 1] : words.slice(flag + 1).join(" ");
}
