import { byPhrase } from "../shell/words.ts";

/** The checking tools and task runners that belong to one language. Make, a script and the like may run anything. */
const ECOSYSTEMS = byPhrase({
  javascript: `npm, pnpm, yarn, bun, deno, lerna, node, tsx, vitest, jest, mocha, ava, tap, jasmine, karma, playwright,
    cypress, ng, eslint, oxlint, biome, knip, tsc, tsgo, vue-tsc, svelte-check, astro, vite, next, nuxt, webpack,
    rollup, esbuild, tsup`,
  python: `hatch, poe, tox, nox, uv, poetry, pytest, py.test, unittest, nose2, behave, manage.py, django-admin, coverage,
    ruff, flake8, pylint, bandit, mypy, pyright, basedpyright, ty, pyrefly, py_compile, compileall, mkdocs, sphinx-build`,
  go: "mage, go, gotestsum, ginkgo, golangci-lint, staticcheck, govulncheck",
  rust: "cargo, rustc",
  jvm: "gradle, gradlew, mvn, mvnw, sbt, lein, javac, kotlinc, ktlint, detekt, checkstyle",
  ruby: "rake, rails, rspec, rubocop, standardrb, brakeman, srb, steep",
  php: "composer, phpunit, pest, artisan, phpcs, phpstan, psalm",
  dotnet: "dotnet, msbuild",
  swift: "swift, swiftc, xcodebuild, swiftlint",
  elixir: "mix",
  dart: "dart, flutter",
  containers: "docker",
});

export function areOfOtherLanguages(program: string, other: string): boolean {
  const [own, others] = [ECOSYSTEMS.get(program), ECOSYSTEMS.get(other)];
  return own !== undefined && others !== undefined && own !== others;
}
