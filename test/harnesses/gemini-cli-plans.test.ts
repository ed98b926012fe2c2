import { expect, it } from "vitest";
import { begin, packet } from "../support/talk.ts";

const file_path = "/home/ann/.gemini/tmp/repo/7f/plans/round.md";
const APPROVED = `Plan approved. Switching to Default mode.\n\nThe approved implementation plan is stored at: ${file_path}\nRead it.`;
const drafted = () =>
  begin().tool("write_file", { file_path, content: "# Round once\n1. Never touch the ledger table.\n" }, "Created.");
const answered = (talk, answer) => packet(talk.tool("exit_plan_mode", { plan_filename: "round.md" }, answer));

it("quotes an approved plan from the call that wrote it", () => {
  expect(answered(drafted(), APPROVED)).toMatch(/approved plan[\s\S]*Never touch the ledger table/);
});

it("calls no plan approved that was rejected, or edited since it was written", () => {
  expect(answered(drafted(), "Plan rejected. User feedback: no")).not.toContain("approved plan");
  expect(answered(drafted().edit(file_path), APPROVED)).not.toContain("approved plan");
});
