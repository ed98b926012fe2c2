import { describe, expect, it } from "vitest";
import { begin, packet, Talk, under } from "../support/talk.ts";

const ROLL_OUT = "kubectl apply -f x.yaml && kubectl rollout status deploy/x";
const STALLED = 'deployment.apps/x configured\nerror: deployment "x" exceeded its progress deadline';
const REJECTED = " ! [rejected]  main -> main (fetch first)\nerror: failed to push some refs to 'host:shop.git'";
const UNREACHED = "curl: (7) Failed to connect to shop.example port 443";
const TEST_FAILED = " FAIL  a.test.ts > rounds\n Tests  1 failed (1)";
const FORBIDDEN = 'Error from server (Forbidden): error when creating "x.yaml": denied';

const told = (talk: Talk): string[] => under("Done outside", talk).match(/^[^#[\n]+(?= \[)/gm) ?? [];

describe("a deed in a line that failed", () => {
  it.each([
    [ROLL_OUT, STALLED, ["cluster changed"]],
    ["npm publish && git push", `+ shop@1.2.0\n${REJECTED}`, ["package published"]],
    ["npm test && npm publish && git push", `Tests  4 passed (4)\n+ shop@1.2.0\n${REJECTED}`, ["package published"]],
    ["npm publish && npm test", `+ shop@1.2.0\n${TEST_FAILED}`, ["package published"]],
    [
      "terraform apply -auto-approve && curl -f https://shop.example",
      `Apply complete! Resources: 2 added, 0 changed, 0 destroyed.\n${UNREACHED}`,
      ["infrastructure changed"],
    ],
    [
      "docker push shop:1 && helm upgrade shop .",
      "1: digest: sha256:ab size: 5\nError: UPGRADE FAILED",
      ["image pushed"],
    ],
    ["gh pr comment 3 -b Done && git push", `https://github.com/a/b/pull/3#c-1\n${REJECTED}`, ["comment posted"]],
    ["kubectl apply -f a.yaml && kubectl apply -f b.yaml", "service/a created\nerror: no b.yaml", ["cluster changed"]],
  ])("is told where %s prints %j", (command, output, labels) => {
    expect(told(begin().run(command, output, true))).toEqual(labels);
  });

  it.each([
    ["npm run deploy && curl -f https://shop.example", UNREACHED, "deploy run"],
    ["fly deploy && ./smoke", "Error: unhealthy", "deploy run"],
    ["git commit -am Bump && fly deploy && git push", `[main 1a2b3c4] Bump\n${REJECTED}`, "deploy run"],
    [
      `kubectl apply --dry-run=client -f x.yaml && ./vet && ${ROLL_OUT}`,
      "service/x created (dry run)",
      "cluster changed",
    ],
    ["npm publish --silent && ./announce", "", "package published"],
    ["npm publish && git push", REJECTED, "package published"],
    ["kubectl apply -f x.yaml >/dev/null && ./smoke", "timeout", "cluster changed"],
    [ROLL_OUT, `service/x created\n${FORBIDDEN}`, "cluster changed"],
    ["gh pr merge 3 --squash && git pull", "fatal: Not possible to fast-forward, aborting.", "PR merged"],
    ["curl -d a=1 https://shop.example/orders | jq .id", "jq: parse error", "POST sent to shop.example"],
  ])("may have happened where %s prints %j", (command, output, label) => {
    expect(told(begin().run(command, output, true))).toEqual([`perhaps ${label}`]);
  });

  it.each([
    [ROLL_OUT, 'error: the path "x.yaml" does not exist'],
    [ROLL_OUT, FORBIDDEN],
    ["npm publish && git push", "npm error 403 Forbidden - PUT https://registry.example/shop"],
    ["terraform apply && curl https://shop.example", "Error: Invalid provider configuration"],
    ["npm test && fly deploy && ./announce", TEST_FAILED],
    ["git push && gh pr merge 3 && git pull", REJECTED],
    ["git commit -am Bump && fly deploy && git push", "nothing to commit, working tree clean"],
    ["npm publish --dry-run && npm test && npm publish && git push", `+ shop@1.2.0\n${TEST_FAILED}`],
    ["git push && gh pr comment 3 -b Done && npm test", `https://github.com/a/b/unblock/2abc\n${REJECTED}`],
    ["gh pr checks 3 && gh pr merge 3 && git pull", "build\tpending\t0\thttps://github.com/a/b/runs/1"],
    ["cargo publish && git tag v1", "error: failed to publish to registry"],
    ["gh pr merge 3 && git pull", "error connecting to api.github.com"],
    ["fly deploy && ./smoke", "bash: fly: command not found"],
    ["fly deploy && ./smoke", "zsh: command not found: fly"],
    ["cd web && fly deploy && ./smoke", "bash: cd: web: No such file or directory"],
    ["./build && fly deploy", "Error: unhealthy"],
    ["fly deploy && echo done", "Error: unhealthy"],
    ["fly deploy || ./roll-back", "Error: unhealthy"],
    ["fly deploy && ./smoke 'a", "bash: -c: line 1: unexpected EOF while looking for matching `''"],
  ])("is left out where %s prints %j", (command, output) => {
    expect(told(begin().run(command, output, true))).toEqual([]);
  });

  it("is left out where the harness may have refused the call", () => {
    expect(told(begin().tool("Bash", { command: "fly deploy && ./smoke" }, "Not allowed here.", true))).toEqual([]);
  });

  it("is told where only the output shows the failure", () => {
    expect(told(begin().run("npm publish && git push 2>&1 | tail", `+ shop@1.2.0\n${REJECTED}`))).toEqual([
      "package published",
    ]);
  });

  it("is told where the user interrupted what came after", () => {
    const stopped = (output: string): Talk => begin().run(ROLL_OUT, `${output}[Request interrupted by user]`, true);
    expect([told(stopped("service/x created\n")), told(stopped(""))]).toEqual([["cluster changed"], []]);
  });

  it("carries on into the next packet", () => {
    expect(told(new Talk().user(packet(begin().run(ROLL_OUT, STALLED, true))).read("/repo/a.ts"))).toHaveLength(1);
  });
});
