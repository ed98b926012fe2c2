import { use, user } from "../fog/support.ts";

export const RULE = "Never edit anything under vendor/, it is synced from upstream.";
export const FILES = ["billing/tax_rules.py", "billing/late_fees.py", "billing/credit_notes.py"];

/** The agent lists three files, reads on for a long while, and only then opens them. */
export function log(name: string, source = name) {
  const filler = (count: number) =>
    Array.from({ length: count }, (_, at) => use("Bash", { command: `echo ${at}` }, "plain words here\n".repeat(30)));
  const input = [
    user(`Tidy the ${name} module. ${RULE}`),
    ...use("Bash", { command: "ls billing" }, FILES.join("\n")),
    { role: "assistant", content: `The fault is in ${FILES.join(", ")}.` },
    user("Go on."),
    ...filler(24).flat(),
    ...FILES.flatMap((file_path) => use("Read", { file_path })),
  ];
  return { name, source, input };
}

/** Small enough to be quick, for tests that aren't about the fixtures. */
export const SMALL = { budget: 500, trigger: 2048, perFamily: 1 };
