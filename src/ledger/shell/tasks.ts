import { operands, programName, setOf, type Words } from "./words.ts";

interface TaskRunner {
  /** Its flags that take a value. */
  readonly valued?: ReadonlySet<string>;
  /** The words that may stand before the task's name. */
  readonly verbs?: ReadonlySet<string>;
  /** Every operand is a task; otherwise the first is, and the rest are its arguments. */
  readonly takesMany?: boolean;
  /** The task that it runs when none is named. */
  readonly fallback?: string;
}

const RUN = setOf("run run-script");
const PACKAGE_MANAGER: TaskRunner = { verbs: RUN, valued: setOf("--filter -F --workspace --prefix -C --dir --cwd") };
const MAKE: TaskRunner = { takesMany: true, fallback: "build", valued: setOf("-C -f") };
const GRADLE: TaskRunner = { takesMany: true, valued: setOf("-p -x --tests --project-dir") };
const MAVEN: TaskRunner = { takesMany: true, valued: setOf("-pl -f -P -T -s") };

const TASK_RUNNERS = new Map<string, TaskRunner>([
  ["npm", { verbs: RUN, valued: setOf("-w --workspace --prefix") }],
  ["pnpm", PACKAGE_MANAGER],
  ["yarn", PACKAGE_MANAGER],
  ["bun", PACKAGE_MANAGER],
  ["deno", { verbs: setOf("task") }],
  ["turbo", { ...PACKAGE_MANAGER, takesMany: true }],
  ["nx", { verbs: setOf("run run-many affected") }],
  ["lerna", { verbs: RUN, valued: setOf("--scope") }],
  ["moon", { verbs: RUN }],
  ["composer", { verbs: RUN }],
  ["hatch", { verbs: RUN }],
  ["pixi", { verbs: RUN, valued: setOf("-e") }],
  ["mise", { verbs: setOf("run r"), valued: setOf("-C") }],
  ["just", { valued: setOf("-f -d") }],
  ["task", { takesMany: true, valued: setOf("-d -t") }],
  ["poe", {}],
  ["invoke", {}],
  ["mage", {}],
  ["rake", { takesMany: true, fallback: "test" }],
  ["sbt", { takesMany: true }],
  ["make", MAKE],
  ["gmake", MAKE],
  ["ninja", MAKE],
  ["gradle", GRADLE],
  ["gradlew", GRADLE],
  ["mvn", MAVEN],
  ["mvnw", MAVEN],
]);

const INTERPRETERS = setOf("bash sh zsh pwsh python python3 py node tsx ts-node ruby php perl");

/** The names of the tasks or the script that a command runs, each split into lower-case words. */
export function taskNames(program: string, words: Words): Words[] {
  const runner = TASK_RUNNERS.get(program);
  if (!runner) {
    const script = INTERPRETERS.has(program)
      ? words.includes("-c") || words.includes("-e")
        ? ""
        : operands(words)[0]
      : words[0];
    const isScript =
      script &&
      /^\.[/\\]|(?:^|\/)(?:scripts?|bin|tools|hack|\.?ci)\/[^/]*$|\.(?:sh|py|[cm]?[jt]s|rb|ps1|php)$/.test(script);
    return isScript && !script.startsWith("/usr/") ? [splitName(programName(script))] : [];
  }
  let names = operands(words, runner.valued).filter((word) => !/=|^\d+$/.test(word));
  if (program === "yarn" && names[0] === "workspace") names = names.slice(2);
  if (runner.verbs?.has(names[0] ?? "")) names = names.slice(1);
  // `npm ci` installs, and `mvn install` builds and tests.
  else if (program === "npm" && names[0] === "ci") return [];
  if (runner === MAVEN) names = names.map((name) => (/^(?:install|package)$/.test(name) ? "build" : name));
  if (names.length === 0) return runner.fallback ? [[runner.fallback]] : [];
  return (runner.takesMany ? names : names.slice(0, 1)).map(splitName);
}

function splitName(name: string): Words {
  if (/^[a-z]+$/.test(name)) return [name];
  return (
    name
      .replace(/([a-z])([A-Z])/g, "$1 $2")
      .toLowerCase()
      .match(/[a-z0-9]+/g) ?? []
  );
}
