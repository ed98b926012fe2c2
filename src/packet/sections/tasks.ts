import { textOf } from "../../ledger/event.ts";
import { tookEffect } from "../../ledger/tools/action.ts";
import { holds } from "../../ledger/turns.ts";
import { excerpt } from "../block.ts";
import { CUT } from "../print.ts";
import { type Page, plural } from "./page.ts";

const LONGEST_TASK = 200;
const LONGEST_DESCRIPTION = 500;

export function draftTasks(page: Page): void {
  const { tasks, actions, turns } = page.ledger;
  const section = page.section("tasks");
  const finished = tasks?.every(({ status }) => status === "completed");
  const lastUpdate = actions.all.findLast(({ role }) => role === "todo");
  const editsSince = actions.all
    .slice(lastUpdate ? actions.all.indexOf(lastUpdate) : 0)
    .filter((action) => action.writes.length > 0 && tookEffect(action)).length;
  const requestsSince = lastUpdate ? turns.length - 1 - turns.findLastIndex((turn) => holds(turn, lastUpdate)) : 0;
  if (tasks?.length && !finished && editsSince + requestsSince > 0) {
    const lapse = requestsSince > 0 ? plural(requestsSince, "request") : plural(editsSince, "edit");
    const caution = page.draft.add(section, { head: [`(as last updated, ${lapse} ago; some may be done by now)`] });
    section.needs.push(caution);
  }
  for (const { text, description, status, action } of tasks ?? []) {
    const prominence = status === "in progress" ? 2.5 : status === "pending" ? 2 : finished ? 0.4 : 0.8;
    const head = [`${status}: `, excerpt(text, LONGEST_TASK)];
    // A task stays news for as long as it is open.
    const fact = { ...page.computed("task", action, text, prominence), ...(status !== "completed" && { age: 0 }) };
    const task = page.draft.add(section, { head, layout: "indented", reports: [action.call], leavesGap: true, fact });
    if (description && status !== "completed") {
      page.draft.add(task, {
        head: ['"', excerpt(description, LONGEST_DESCRIPTION), '"'],
        fact: { ...fact, text: description.slice(0, LONGEST_DESCRIPTION), prominence: 0.4 },
      });
    }
  }
  const carried = page.carriedNotes("tasks").filter((note) => !textOf(note).startsWith("(") && textOf(note) !== CUT);
  if (!tasks?.length && carried.length > 0) {
    section.needs.push(page.draft.add(section, { head: ["(from an earlier record; some may be done by now)"] }));
  }
  for (const note of carried) {
    if (tasks?.length) note.supersededBy = lastUpdate?.call;
    page.addNote(section, note, "task", textOf(note).startsWith("completed") ? 0.6 : 3);
  }
}
