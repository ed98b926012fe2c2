import { CUE_WORDS, HINT_WORDS } from "../cues.ts";
import { Hint, Trait, Voice } from "./engine.ts";

/** What a known word tells the anchor rules. These share one number with the cue bits of `Trait`, and with `Hint`. */
export const Role = {
  extension: 1 << 0,
  dotfile: 1 << 1,
  folder: 1 << 2,
  branchPrefix: 1 << 3,
  /** Looks like the start of a ticket or an error code, as in UTF-8 or SHA256, but is neither. */
  standard: 1 << 4,
  errno: 1 << 5,
  /** Starts a member access, never a configuration key. */
  receiver: 1 << 6,
  /** The first word of a two-word cue. */
  opensPhrase: 1 << 7,
} as const;

export const CUE_TRAITS: number =
  Trait.ruleCue | Trait.decisionCue | Trait.reasonCue | Trait.failureCue | Trait.findingCue | Trait.intentCue;

export const HINTS: number = Object.values(Hint).reduce((all, hint) => all | hint, 0);

/** Bit `1 << voice` is set for the voices that write prose. */
export const CUE_VOICES: number = (1 << Voice.user) | (1 << Voice.agent) | (1 << Voice.summary) | (1 << Voice.injected);

const NAMES: readonly (readonly [role: number, words: string])[] = [
  [
    Role.extension,
    `ts tsx mts cts js jsx mjs cjs json jsonc jsonl ndjson md mdx rst txt adoc tex py pyi ipynb go mod sum rs rb erb
     java kt kts scala sbt gradle groovy swift mm c h cc cpp cxx hpp cs csproj sln fs vb php pl lua dart ex exs erl hs
     ml clj zig nim jl R sh bash zsh fish ps1 bat html htm css scss sass less vue svelte astro xml xaml yaml yml toml
     ini cfg conf properties plist lock sql prisma graphql gql proto tf tfvars hcl nix cmake mk bzl sol wasm wat csv
     tsv parquet sqlite log png jpg jpeg gif svg webp ico pdf docx xlsx zip tar gz tgz jar dll exe pem patch snap`,
  ],
  [
    Role.dotfile,
    `env gitignore gitattributes gitmodules git github npmrc nvmrc npmignore dockerignore editorconfig eslintrc
     prettierrc babelrc bashrc zshrc envrc htaccess vscode venv`,
  ],
  [
    Role.folder,
    `src lib app apps bin cmd pkg internal packages crates test tests spec docs scripts config dist build public assets
     components examples tools vendor node_modules`,
  ],
  [Role.branchPrefix, "feat feature fix bugfix hotfix chore refactor release origin upstream refs dependabot renovate"],
  [Role.standard, "UTF SHA ISO RFC AES RSA ES HS RS GPT IEEE ECMA CRC"],
  [
    Role.errno,
    `EACCES EADDRINUSE EADDRNOTAVAIL EAGAIN EBADF EBUSY ECONNABORTED ECONNREFUSED ECONNRESET EEXIST EHOSTUNREACH EINTR
     EINVAL EIO EISDIR ELIFECYCLE ELOOP EMFILE ENAMETOOLONG ENETUNREACH ENOENT ENOEXEC ENOMEM ENOSPC ENOSYS ENOTDIR
     ENOTEMPTY ENOTFOUND ENOTSUP EPERM EPIPE ERESOLVE EROFS ESRCH ETIMEDOUT EXDEV SIGABRT SIGBUS SIGKILL SIGSEGV SIGTERM`,
  ],
  [Role.receiver, "this self console"],
];

/** The engines fold ASCII letters only, so the capitals of other alphabets are spelled out. */
export function foldAscii(word: string): string {
  return word.replace(/[A-Z]+/g, (capitals) => capitals.toLowerCase());
}

function spellings(cue: string): string[] {
  const capitalised = cue.charAt(0).toUpperCase() + cue.slice(1);
  return [cue, cue.replace("'", "’"), foldAscii(capitalised), foldAscii(cue.toUpperCase())];
}

/** Every word that the scan knows, with its `Role`, cue and `Hint` bits. */
export function buildVocabulary(): Map<string, number> {
  const vocabulary = new Map<string, number>();
  const add = (word: string, bits: number): void => void vocabulary.set(word, (vocabulary.get(word) ?? 0) | bits);
  for (const [role, words] of NAMES) for (const word of words.split(/\s+/)) add(word, role);
  for (const [name, words] of Object.entries(CUE_WORDS)) {
    const trait = Trait[name as keyof typeof CUE_WORDS];
    for (const cue of words.split(/\s+/)) {
      if (cue.includes("_")) add(cue.slice(0, cue.indexOf("_")), Role.opensPhrase);
      for (const spelling of spellings(cue.replace("_", " "))) add(spelling, trait);
    }
  }
  for (const [name, words] of Object.entries(HINT_WORDS)) {
    for (const word of words.split(/\|\s*/)) add(word, Hint[name as keyof typeof HINT_WORDS]);
  }
  return vocabulary;
}
