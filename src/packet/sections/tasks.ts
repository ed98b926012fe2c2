import { textOf } from "../../ledger/event.ts";
import type { Task } from "../../ledger/state/tasks.ts";
import { tookEffect } from "../../ledger/tools/action.ts";
import { holds } from "../../ledger/turns.ts";
import { type Block, excerpt } from "../block.ts";
import { type Page, plural } from "../page.ts";
import { CUT } from "../print.ts";
import type { Section } from "../section.ts";

const REQUESTS_TO_ABANDON = 3;
const LONGEST_TASK = 200;
const LONGEST_DESCRIPTION = 700;

function draftTasks(page: Page, section: Block): void {
  const { tasks: list, actions, turns, goal } = page.ledger;
  const finished = list?.every(({ status }) => status === "completed");
  const lastUpdate = actions.all.findLast(({ role }) => role === "todo");
  const editsSince = actions.all
    .slice(lastUpdate ? actions.all.indexOf(lastUpdate) : 0)
    .filter((action) => action.writes.length > 0 && tookEffect(action)).length;
  const requestsSince = lastUpdate ? turns.length - 1 - turns.findLastIndex((turn) => holds(turn, lastUpdate)) : 0;
  // Agents seldom tick off a list as they finish, so one that other work has long overtaken says nothing.
  const isAbandoned = requestsSince >= REQUESTS_TO_ABANDON && editsSince > 0 && turns.length - 1 - requestsSince < goal;
  if (list?.length && !finished && !isAbandoned && editsSince + requestsSince > 0) {
    const lapse = requestsSince > 0 ? plural(requestsSince, "request") : plural(editsSince, "edit");
    const caution = page.add(section, { head: [`(as last updated, ${lapse} ago; some may be done by now)`] });
    section.needs.push(caution);
  }
  // A list that is finished is told by the turns that it belonged to.
  const shown = isAbandoned || (finished && requestsSince > 0) ? [] : (list ?? []);
  for (const { text, description, status, action } of shown) {
    const unresolved = status !== "completed";
    // A task stays news for as long as it is open.
    const source = unresolved ? undefined : action;
    const task = page.add(section, {
      head: [`${status}: `, excerpt(text, LONGEST_TASK)],
      layout: "indented",
      reports: [action.call],
      leavesGap: true,
      subject: page.computed("task", source, text, { unresolved, minor: !unresolved }),
      tier: unresolved ? "record" : undefined,
    });
    if (description && unresolved) {
      page.add(task, {
        head: ['"', excerpt(description, LONGEST_DESCRIPTION), '"'],
        subject: page.computed("task", source, description.slice(0, LONGEST_DESCRIPTION), { minor: true }),
        tier: status === "in progress" ? "record" : undefined,
      });
    }
  }
  const carried = page.carried("tasks").filter((line) => !textOf(line).startsWith("(") && textOf(line) !== CUT);
  if (!list?.length && carried.length > 0) {
    section.needs.push(page.add(section, { head: ["(from an earlier record; some may be done by now)"] }));
  }
  for (const line of carried) {
    if (list?.length) line.supersededBy = lastUpdate?.call;
    const unresolved = !textOf(line).startsWith("completed" satisfies Task["status"]);
    page.addCarried(section, line, "task", { unresolved }, unresolved ? "record" : undefined);
  }
}

export const tasks: Section = { name: "tasks", heading: "## Tasks", draft: draftTasks };
