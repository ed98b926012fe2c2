import { computed, effect, type ReadonlySignal, signal } from "@preact/signals";
import { complain } from "./notice.ts";

export interface Answer<Question, Value> {
  readonly question: Question;
  readonly value: Value;
}

/**
 * Keeps an answer up to date with its question. Only one is asked at a time, and questions that came and went
 * meanwhile are skipped, so a dragged slider never builds up a queue. The last answer stands until the next arrives.
 */
export function follow<Question, Value>(
  pose: () => Question | undefined,
  ask: (question: Question) => Promise<Value>,
): ReadonlySignal<Answer<Question, Value> | undefined> {
  const current = computed(pose);
  const answer = signal<Answer<Question, Value>>();
  let isAsking = false;

  async function catchUp(): Promise<void> {
    isAsking = true;
    let asked: Question | undefined;
    for (let question = current.peek(); question !== undefined && question !== asked; question = current.peek()) {
      asked = question;
      try {
        answer.value = { question, value: await ask(question) };
      } catch (error) {
        complain(error);
      }
    }
    isAsking = false;
  }

  effect(() => {
    if (current.value !== undefined && !isAsking) queueMicrotask(() => isAsking || catchUp());
  });
  return answer;
}
