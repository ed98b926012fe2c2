import { byPhrase, type Words } from "../shell/words.ts";

/** What a command that reaches outside prints when it has done its work, and when it was turned down. */
export interface Replies {
  readonly receipt?: RegExp;
  readonly refusal?: RegExp;
}

/** What was just made has a number or an id in its address, unlike a link in some warning. */
export const ADDRESS_LINE: RegExp = /^https?:\/\/(?=\S{0,200}\d)\S{1,200}$/m;
const FORGE_REFUSAL =
  /^(?:GraphQL: |HTTP [45]\d\d\b|gh: |error connecting to |To get started with |could not |X |pull request create failed)/m;

const REPLIES = {
  made: { receipt: ADDRESS_LINE, refusal: FORGE_REFUSAL },
  forge: { refusal: FORGE_REFUSAL },
  curl: { refusal: /^curl: \(\d+\)/m },
  npm: { receipt: /^\+ \S{1,214}@\d\S*$/m, refusal: /^npm (?:error|ERR!) .*(?:\bPUT\b|publish|ENEEDAUTH|EOTP)/m },
  cargo: { receipt: /^ *(?:Uploaded|Published) \S+ v\d/m },
  gem: { receipt: /^Successfully registered gem: /m },
  twine: { receipt: /^View at:/m },
  image: { receipt: /^\S+: digest: sha256:/m },
  kubectl: {
    receipt:
      /^[\w.-]{1,100}(?:\/\S{1,300}| "\S{1,300}") (?:\w+ )?(?:created|configured|unchanged|deleted|patched|scaled|restarted|rolled back|updated|serverside-applied)\b/m,
    refusal: /^(?:Error from server.*: error when |error: error (?:validating|parsing)|The \w+ "\S+" is invalid)/m,
  },
  helm: {
    receipt: /^(?:STATUS: deployed|release "\S+" uninstalled|Rollback was a success)/m,
    refusal: /^Error: [A-Z]+ FAILED/m,
  },
  terraform: { receipt: /(?:Apply|Destroy) complete! Resources: / },
} satisfies Record<string, Replies>;

const COMMANDS = byPhrase({
  made: `gh pr create, gh pr comment, gh issue create, gh issue comment, gh release create, gh gist create,
    glab mr create, glab issue create, jira issue create`,
  forge: "gh, glab",
  curl: "curl",
  npm: "npm publish, pnpm publish, bun publish",
  cargo: "cargo publish",
  gem: "gem push",
  twine: "twine upload",
  image: "docker push, docker image push",
  kubectl: "kubectl",
  helm: "helm",
  terraform: "terraform, tofu",
});

/** Commands that print alike get the same object. */
export function repliesOf(program: string, [, first, second]: Words): Replies {
  const phrases = [`${program} ${first} ${second}`, `${program} ${first}`, program];
  const name = phrases.map((phrase) => COMMANDS.get(phrase)).find(Boolean);
  return name ? REPLIES[name] : {};
}
