import type { CheckCategory, ShellEffect } from "./effect.ts";
import { taskNames } from "./tasks.ts";
import { byPhrase, hasFlag, operands, programName, setOf, type Words } from "./words.ts";

/** Tools by their name and up to two subcommands. The longest phrase wins. */
export const CHECK_TOOLS = byPhrase<CheckCategory>({
  test: `vitest, jest, mocha, ava, tap, jasmine, karma, playwright test, cypress run, ng test, bun test, deno test,
    vscode-test, pytest, py.test, unittest, nose2, tox, nox, behave, manage.py test, django-admin test, coverage run,
    go test, gotestsum, ginkgo, cargo test, cargo t, cargo nextest, cargo insta test, cargo miri test, lein test,
    dotnet test, rspec, rails test, cucumber, ctest, meson test, bazel test, phpunit, pest, artisan test, swift test,
    xcodebuild test, mix test, dart test, flutter test, zig test, zig build test, cabal test, stack test, bats, prove,
    gh pr checks, gh run watch`,
  lint: `eslint, oxlint, biome check, biome lint, biome ci, stylelint, next lint, ng lint, deno lint, knip, publint,
    ruff, ruff check, flake8, pylint, bandit, pre-commit run, go vet, golangci-lint run, staticcheck, govulncheck,
    cargo clippy, cargo deny, ktlint, detekt, checkstyle, rubocop, standardrb, brakeman, clang-tidy, cppcheck, phpcs,
    swiftlint, mix credo, dart analyze, flutter analyze, shellcheck, hadolint, actionlint, yamllint, markdownlint,
    markdownlint-cli2, tflint, terraform validate, helm lint, buf lint, nix flake check`,
  types: `tsc, tsgo, vue-tsc, svelte-check, astro check, deno check, flow check, mypy, pyright, basedpyright, ty check,
    pyrefly check, cargo check, srb tc, steep check, phpstan, psalm, mix dialyzer`,
  build: `vite build, next build, nuxt build, astro build, ng build, webpack, rollup, esbuild, tsup, bun build,
    py_compile, compileall, uv build, poetry build, mkdocs build, sphinx-build, go build, cargo build, cargo b,
    cargo doc, rustc, javac, kotlinc, dotnet build, dotnet publish, msbuild, gcc, g++, cc, c++, clang, clang++, cmake,
    meson compile, bazel build, swift build, swiftc, xcodebuild, mix compile, flutter build, zig build, cabal build,
    stack build, docker build, docker compose build, docker buildx build, nix build`,
  format: `prettier, biome format, dprint, deno fmt, black, isort, ruff format, gofmt, gofumpt, goimports, go fmt,
    golangci-lint fmt, cargo fmt, rustfmt, dotnet format, clang-format, php-cs-fixer, pint, swiftformat, swift format,
    mix format, dart format, zig fmt, shfmt, terraform fmt`,
});

/** Words in the name of a task or script. Where a name has several, the earlier row wins: `check-types`, `test-lint`. */
export const TASK_WORDS = byPhrase<CheckCategory>({
  types: "typecheck, types, type, tsc, tsgo, mypy, pyright",
  format: "fmt, format, prettier, spotless",
  test: "test, tests, runtests, spec, specs, e2e, coverage, cov, vitest, jest, pytest, smoke",
  lint: "lint, eslint, biome, vet, clippy, rubocop, ruff, checkstyle, ktlint, detekt, check, checks, verify, validate, ci, precommit",
  build: "build, compile, assemble, bundle",
});

const RANK: readonly CheckCategory[] = [...new Set(TASK_WORDS.values())];
export const CHECK_PROGRAMS = new Set([...CHECK_TOOLS.keys()].map((phrase) => phrase.split(" ")[0]));
const NOT_A_CHECK = setOf("watch serve start install setup init clean generate gen seed create add remove new");
const NOT_A_RUN = setOf("version help init install rule");
const ONLY_LISTS = setOf("--collect-only --co --list --list-tests --listTests -list --markers --fixtures");
const LAUNCHERS = setOf("python python3 py php pnpm yarn bun");
const NOISE =
  /^(?:-v+|-q+|-s|--verbose|--quiet|--silent|--(?:no-)?colou?r(?:=.*)?|--(?:reporter|tb|timeout|console)=.*|-(?:count|timeout)=.*|--nocapture|--no-cache|--watch|--run|--)$/;

export interface Check {
  readonly category: CheckCategory;
  readonly key: string;
}

/** Recognises a run of a test runner, compiler, linter or formatter, or of a task that is named like one. */
export function readCheck(program: string, words: Words, tasks: readonly Words[]): Check | undefined {
  const launched = words[1] === "-m" ? 2 : 1;
  const isLaunched = LAUNCHERS.has(program) && CHECK_PROGRAMS.has(programName(words[launched]));
  const tool = isLaunched ? words.slice(launched) : words;
  const name = isLaunched ? programName(tool[0]) : program;
  const category = toolCategory(name, tool) ?? taskCategory(tasks);
  if (!category || (category === "test" && tool.some((word) => ONLY_LISTS.has(word)))) return undefined;
  // A formatter is one check, whichever files it was given this time.
  const rest = tool.slice(1).filter((word) => !NOISE.test(word) && !(category === "format" && /[./]/.test(word)));
  if (rest[0] === "run" && (tasks.length > 0 || name === "vitest")) rest.shift();
  return { category, key: rest.length > 0 ? `${name} ${rest.join(" ")}` : name };
}

const REWRITING_FLAGS = ["--write", "--fix", "--apply", "--autocorrect"];
/** These formatters print, unless a flag tells them to write. */
const PRINTERS = setOf("prettier biome gofmt gofumpt goimports shfmt clang-format");
const ONLY_CHECKS = /^(?:check|verify|validate|ci|lint|diff|dry)$/;

/** Whether a formatter, or a linter or task that is told to fix things, may rewrite files that it doesn't name. */
export function rewritesFiles(effect: ShellEffect): boolean {
  const { program, words } = effect;
  if (effect.type !== "other" && (effect.type !== "check" || effect.category === "test")) return false;
  const tasks = taskNames(program, words);
  if (tasks.some((name) => name.includes("fix") || name.includes("autofix"))) return true;
  if (effect.type !== "check") return false;
  if (hasFlag(words, ...REWRITING_FLAGS)) return true;
  if (effect.category !== "format") return false;
  if (PRINTERS.has(effect.key.split(" ")[0] ?? "")) return hasFlag(words, "-w", "-i");
  const flags = words.flatMap((word) => (word.startsWith("-") ? word.split("-") : []));
  return ![...tasks.flat(), ...flags].some((word) => ONLY_CHECKS.test(word)) && !words.includes("check");
}

function toolCategory(program: string, words: Words): CheckCategory | undefined {
  if ((program === "node" || program === "tsx") && hasFlag(words, "--test")) return "test";
  if (program === "node" && hasFlag(words, "--check")) return "lint";
  if ((program === "bash" || program === "sh") && words[1] === "-n") return "lint";
  if (program === "xcodebuild" && hasFlag(words, "test")) return "test";
  if (!CHECK_PROGRAMS.has(program)) return undefined;
  const { 0: first, 1: second } = operands(words).filter((word) => word[0] !== "+");
  if (NOT_A_RUN.has(first ?? "")) return undefined;
  return (
    CHECK_TOOLS.get(`${program} ${first} ${second}`) ??
    CHECK_TOOLS.get(`${program} ${first}`) ??
    CHECK_TOOLS.get(program)
  );
}

function taskCategory(tasks: readonly Words[]): CheckCategory | undefined {
  const found = tasks.map((name) => {
    if (name.some((word) => NOT_A_CHECK.has(word))) return undefined;
    const categories = name.map((word) => TASK_WORDS.get(word));
    // `build:types` builds, and `test:format` is no formatter.
    const leads = categories[0] === "build" || categories[0] === "test";
    return leads ? categories[0] : RANK.find((category) => categories.includes(category));
  });
  if (found.length <= 1) return found[0];
  return found.includes("test") ? "test" : RANK.findLast((category) => found.includes(category));
}
