import { byPhrase, operands, type Words } from "./words.ts";

/** The file in which a package manager's command records the packages that it is given. */
const MANIFESTS = byPhrase({
  "package.json": `npm install, npm i, npm add, npm uninstall, npm remove, pnpm add, pnpm remove, yarn add,
    yarn remove, bun add, bun remove`,
  "pyproject.toml": "uv add, uv remove, poetry add, poetry remove",
  "Cargo.toml": "cargo add, cargo remove",
  "go.mod": "go get",
  Gemfile: "bundle add, bundle remove",
  "composer.json": "composer require, composer remove",
});

/** Any other flag may send the change elsewhere, as `--global`, `--filter` and `--no-save` do. */
const PLAIN_FLAG = /^(?:-[DEd]|--(?:dev|exact|save|save-dev|save-exact|features))$/;

export function manifestOf(program: string, words: Words): string | undefined {
  const manifest = MANIFESTS.get(`${program} ${words[1]}`);
  const isPlain = manifest && words.every((word) => word[0] !== "-" || PLAIN_FLAG.test(word));
  return isPlain && operands(words).length > 1 ? manifest : undefined;
}
