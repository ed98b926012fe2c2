import { computed, effect, type ReadonlySignal, signal } from "@preact/signals";
import type { Result } from "../../worker/session.ts";
import { type Answer, follow } from "./follow.ts";
import { type Question, question, shownSummary, target, view } from "./inputs.ts";
import { messageOf } from "./notice.ts";

/** A slider that rests this long has probably stopped, and the slower work is worth starting. */
const REST_MS = 120;

/** An answer about an earlier conversation is no answer. */
function aboutThis<Asked extends Question, Value>(
  answer: ReadonlySignal<Answer<Asked, Value> | undefined>,
): ReadonlySignal<Answer<Asked, Value> | undefined> {
  return computed(() =>
    answer.value?.question.conversation === question.value?.conversation ? answer.value : undefined,
  );
}

/** The result, or why the library refuses these settings. A half-typed budget is often refused. */
const outcome = aboutThis(
  follow(
    () => question.value,
    ({ conversation, settings }): Promise<Result | string> => conversation.quick.result(settings).catch(messageOf),
  ),
);

export const refusal = computed(() => (typeof outcome.value?.value === "string" ? outcome.value.value : undefined));

export const result = computed((): Answer<Question, Result> | undefined => {
  const answer = outcome.value;
  return answer && typeof answer.value !== "string" ? { ...answer, value: answer.value } : undefined;
});

/** The last question that stood for a moment after its packet showed. */
const rested = signal<Question>();
/** A conversation that has been replaced is about to be closed, and would never answer. */
const settled = computed(() =>
  rested.value?.conversation === question.value?.conversation ? rested.value : undefined,
);

effect(() => {
  const asked = question.value;
  if (!asked || result.value?.question !== asked) return;
  const timer = setTimeout(() => {
    rested.value = asked;
  }, REST_MS);
  return () => clearTimeout(timer);
});

export const listing = aboutThis(
  follow(
    () => settled.value && { ...settled.value, view: view.value },
    ({ conversation, settings, view }) => conversation.thorough.listing(settings, view),
  ),
);

export const details = aboutThis(
  follow(
    () => settled.value,
    ({ conversation, settings }) => conversation.thorough.details(settings),
  ),
);

export const inspection = aboutThis(
  follow(
    () => settled.value && target.value && { ...settled.value, target: target.value },
    ({ conversation, settings, target }) => conversation.thorough.inspect(settings, target),
  ),
);

export const comparison = aboutThis(
  follow(
    () => {
      const [asked, message] = [settled.value, shownSummary.value];
      return asked && asked === question.value && message !== undefined ? { ...asked, message } : undefined;
    },
    ({ conversation, settings, message }) => conversation.thorough.compareSummary(settings, message),
  ),
);

/** Whether the marks on screen belong to the packet on screen. */
export const isSettled = computed(() => {
  const settings = question.value?.settings;
  return details.value?.question.settings === settings && listing.value?.question.settings === settings;
});
