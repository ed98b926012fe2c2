import type { ShellEffect } from "./effect.ts";
import { byPhrase, flagValue, hasFlag, operands, setOf, type Words } from "./words.ts";

/** Commands that reach beyond the repository, by their name and up to two subcommands. */
export const OUTSIDE_COMMANDS = byPhrase({
  "PR opened": "gh pr create, glab mr create",
  "PR merged": "gh pr merge, glab mr merge",
  "PR closed": "gh pr close, glab mr close",
  "PR reopened": "gh pr reopen, glab mr reopen",
  "PR edited": "gh pr edit, gh pr ready, glab mr update",
  "PR reviewed": "gh pr review, glab mr approve",
  "comment posted": "gh pr comment, gh issue comment, glab mr note, glab issue note",
  "issue filed": "gh issue create, glab issue create, jira issue create",
  "issue edited": "gh issue edit, gh issue reopen, glab issue update",
  "issue closed": "gh issue close, glab issue close",
  "release created": "gh release create, glab release create",
  "release changed": "gh release edit, gh release upload, gh release delete",
  "repository created": "gh repo create, gh repo fork, glab repo create",
  "repository changed": "gh repo edit, gh repo rename, gh repo delete, gh label create, gh secret set, gh variable set",
  "gist created": "gh gist create",
  "workflow started": "gh workflow run, gh run rerun, glab ci run",
  "package published": `npm publish, pnpm publish, yarn publish, yarn npm publish, bun publish, jsr publish, deno publish,
    lerna publish, changeset publish, vsce publish, twine upload, uv publish, poetry publish, hatch publish,
    cargo publish, gem push, dotnet nuget push, mvn deploy, mix hex.publish, pod trunk push, dart pub publish`,
  "image pushed": "docker push, docker image push, docker compose push, podman push",
  "deploy run": `vercel deploy, netlify deploy, fly deploy, flyctl deploy, wrangler deploy, wrangler pages deploy,
    firebase deploy, serverless deploy, sam deploy, cdk deploy, railway up, kamal deploy, gcloud run deploy,
    gcloud app deploy, gcloud functions deploy, aws cloudformation deploy`,
  "cluster changed": `kubectl apply, kubectl create, kubectl delete, kubectl patch, kubectl scale, kubectl set,
    kubectl rollout restart, kubectl rollout undo, helm install, helm upgrade, helm uninstall, helm rollback`,
  "infrastructure changed": "terraform apply, terraform destroy, tofu apply, tofu destroy, pulumi up, pulumi destroy",
  "database migrated": "prisma migrate deploy, supabase db push, alembic upgrade, rails db:migrate, flyway migrate",
});

const PROGRAMS = new Set([...OUTSIDE_COMMANDS.keys()].map((phrase) => phrase.split(" ")[0]));
const VALUED = setOf("-R --repo -n --namespace --context --kubeconfig --filter --profile --project");
const WRITING_METHODS = setOf("POST PUT PATCH DELETE");
const CURL_BODY = /^(?:-[dFT]|--(?:data|json|form|upload-file))/;
const DOES_NOTHING = /^--dry-?run(?!=(?:false|none))|^--?help$/;
const LOCAL_HOST =
  /^(?:localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\]|host\.docker\.internal|[^.]*|.*\.(?:localhost|local|test))(?::\d+)?$/;

/** Says what a command did beyond the repository, such as "PR opened". */
export function outsideLabel(program: string, words: Words, tasks: readonly Words[]): string | undefined {
  const label = commandLabel(program, words) ?? taskLabel(tasks);
  return label && !words.some((word) => DOES_NOTHING.test(word)) ? label : undefined;
}

export const FORGES: ReadonlySet<string> = setOf("gh glab");
const FORGE_VALUED = setOf("-R --repo -t --subject -b --body -c --comment -r --reason --json -q --jq");

/** The subcommand of `gh pr` or the like, what it is aimed at, and the number in that. */
export function readForge(words: Words): { action?: string | undefined; target?: string | undefined; number?: number } {
  const [noun = "", action, target] = FORGES.has(words[0] ?? "") ? operands(words, FORGE_VALUED) : [];
  if (!/^(?:pr|mr|issue)$/.test(noun) || action === "create") return {};
  const digits = /(?:^#?|\/)(\d{1,9})$/.exec(target ?? "")?.[1];
  return { action, target, ...(digits && { number: Number(digits) }) };
}

/** Whether a forge's client checks out another branch. Deleting the merged one moves to the default. */
export function leavesBranch(effect: ShellEffect): boolean {
  if (!FORGES.has(effect.program) || hasFlag(effect.words, "--help", "-h")) return false;
  const isMerged = effect.type === "outside" && effect.label === "PR merged" && !hasFlag(effect.words, "-R", "--repo");
  return isMerged ? hasFlag(effect.words, "-d", "--delete-branch") : readForge(effect.words).action === "checkout";
}

function commandLabel(program: string, words: Words): string | undefined {
  if (program === "curl") return curlLabel(words);
  // Capistrano takes the stage before the task.
  if (program === "cap") return hasFlag(words, "deploy", "deploy:rollback") ? "deploy run" : undefined;
  // A forge's client then only opens the form.
  if (!PROGRAMS.has(program) || (FORGES.has(program) && hasFlag(words, "--web"))) return undefined;
  const [first, second] = operands(words, VALUED);
  if (first === "api" && FORGES.has(program)) return forgeApiLabel(words);
  if (program === "vercel" && !first && hasFlag(words, "--prod")) return "deploy run";
  const label = OUTSIDE_COMMANDS.get(`${program} ${first} ${second}`) ?? OUTSIDE_COMMANDS.get(`${program} ${first}`);
  return label === "PR merged" && hasFlag(words, "--auto", "--disable-auto") ? "PR auto-merge changed" : label;
}

function taskLabel(tasks: readonly Words[]): string | undefined {
  for (const name of tasks) {
    if (name.some((word) => /^(?:dry|local|check|test|preview)$/.test(word))) continue;
    if (name[0] === "deploy") return "deploy run";
    if (name[0] === "publish") return "package published";
  }
  return undefined;
}

function forgeApiLabel(words: Words): string | undefined {
  if (words.includes("graphql"))
    return words.some((word) => /^query=\s*mutation\b/.test(word)) ? "API mutation sent" : undefined;
  const hasFields = hasFlag(words, "-f", "-F", "--field", "--raw-field", "--input");
  const method = flagValue(words, "-X", "--method")?.toUpperCase() ?? (hasFields ? "POST" : "GET");
  if (!WRITING_METHODS.has(method)) return undefined;
  const isComment = words.some((word) => /\/(?:comments|replies|notes)$/.test(word));
  return method === "POST" && isComment ? "comment posted" : `API ${method} sent`;
}

function curlLabel(words: Words): string | undefined {
  const hasBody = words.some((word) => CURL_BODY.test(word)) && !hasFlag(words, "-G", "--get");
  const method = flagValue(words, "-X", "-sX", "--request")?.toUpperCase() ?? (hasBody ? "POST" : "GET");
  const url = words.find((word) => /^https?:\/\//.test(word));
  if (!url || !WRITING_METHODS.has(method)) return undefined;
  const authority = url.split(/[/?#]/, 3)[2] ?? "";
  const host = authority.slice(authority.lastIndexOf("@") + 1);
  if (host.includes("$") || LOCAL_HOST.test(host.split(/:(?=\d+$)/)[0] ?? "")) return undefined;
  // GraphQL reads by POST too.
  if (/graphql/i.test(url) && !words.some((word) => word.includes("mutation"))) return undefined;
  return `${method} sent to ${host}`;
}
