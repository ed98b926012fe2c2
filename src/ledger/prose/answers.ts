import { type LedgerEvent, textOf } from "../event.ts";
import type { Utterance } from "../voice/utterances.ts";

/** So few words mean little without the question. Scripts that need no spaces are held to the length. */
const SHORT_ANSWER = { words: 5, length: 32 };
const LONGEST_CHOICE = 160;
const QUESTION_REACH = 8;

const NAMED_CHOICE = /\b(?:option|approach|variant|plan|choice)\s*#?([a-e1-9])\b/i;
const BARE_CHOICE =
  /^\W{0,2}([a-eA-E1-9])\W{0,2}$|^([A-E1-9])(?:[,:)]\s|(?<=[A-E])(?:\.\s|[\u3040-\u9fff]))|(?:\b(?:do|with|take|pick|use|for|prefer)\s)([A-E]|[1-9](?=\W{0,2}$|[,.]? (?:for now|please|then|first|and)\b))(?![\w'’-])/;
const OPTION =
  /^[\s#*\-•]{0,8}(?:\d\. \*{0,2}(?=option))?(?:(?:option|approach|variant|plan)\s*([a-e1-9])\b|\(?([a-e1-9])[.):])/i;

const CITES_OPTION = /\boption \(?[a-e1-9]\b|\s\([1-9]\)/i;

function labelOf(event: LedgerEvent): string | undefined {
  const [, named, bare] = OPTION.exec(textOf(event).slice(0, 24)) ?? [];
  return (named ?? bare)?.toLowerCase();
}

function choiceIn(answer: LedgerEvent): string | undefined {
  const text = textOf(answer).slice(0, LONGEST_CHOICE);
  return (NAMED_CHOICE.exec(text) ?? BARE_CHOICE.exec(text))?.slice(1).find(Boolean)?.toLowerCase();
}

/** Ties a choice to its option, in the last list that offered one by that label. The other options lose. */
function linkChoice(answer: LedgerEvent, label: string, offered: readonly LedgerEvent[]): boolean {
  const chosen = offered.findLast((event) => labelOf(event) === label);
  if (!chosen) return false;

  answer.dependsOn.push(chosen);
  const explanation = offered.find((event) => event.dependsOn[0] === chosen);
  if (explanation && !chosen.standsAlone) answer.dependsOn.push(explanation);
  for (const event of offered) {
    if (event === chosen || event === explanation) continue;
    const isRival = event.dependsOn[0] === chosen.dependsOn[0] && labelOf(event) !== undefined;
    if (isRival || event.dependsOn[0]?.supersededBy === answer) event.supersededBy = answer;
  }
  return true;
}

function isShort(text: string): boolean {
  return text.length <= SHORT_ANSWER.length && text.split(/\s+/).length <= SHORT_ANSWER.words;
}

/** Pairs the user's words with what they answer, where they would mean little alone. */
export function linkAnswer(said: Utterance, previous: Utterance, replyBefore: Utterance | undefined): void {
  const [answer] = said.statements;
  if (!answer || said.form === "command") return;
  // A reply that weighs "option (1)" is still about the list that the one before it gave.
  const discusses = (): boolean => previous.statements.some((event) => CITES_OPTION.test(textOf(event)));
  const label = choiceIn(answer);
  const chooses =
    label !== undefined &&
    (linkChoice(answer, label, previous.statements) ||
      (discusses() && linkChoice(answer, label, replyBefore?.statements ?? [])));
  if (!chooses) {
    const closing = previous.statements.slice(-QUESTION_REACH);
    const question = closing.findLast(({ kind }) => kind === "question");
    const needsQuestion = said.form === "answer" || (answer.kind === "request" && isShort(textOf(answer)));
    if (!question || !needsQuestion || (said.statements.length > 1 && said.form !== "answer")) return;
    answer.dependsOn.push(question);
  }
  if (answer.kind === "request") answer.kind = "answer";
}
