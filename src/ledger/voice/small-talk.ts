import type { Origin } from "../origin.ts";
import { setOf } from "../shell/words.ts";
import type { Stretch } from "./form.ts";

type Said = Stretch & { readonly origin: Origin };

const LONGEST = 100;
/** A harness passes on a command that it doesn't know as typed words. */
const LONE_COMMAND = /^\/[\w:-]{0,40}$/;
const PLEASANTRIES =
  setOf(`hi hello hey hiya yo howdy morning afternoon evening thanks thank thx ty cheers bye great nice
  perfect awesome cool hola hallo bonjour salut olá ciao gracias danke merci obrigado привет спасибо 你好 谢谢 こんにちは ありがとう`);
/** They may stand beside a pleasantry, and name no work. */
const PADDING =
  setOf(`a all and are doing for good help helpful how is it job looks lot me much now ok okay really s so that
  the there this to today very was work works you your`);

function wordsOf({ origin, start, end, form }: Said): string {
  return (form === "typed" || form === "correction") && end - start <= LONGEST
    ? origin.text.slice(start, end).trim()
    : "";
}

export function isLoneCommand(said: Said): boolean {
  return LONE_COMMAND.test(wordsOf(said));
}

/** Whether it only greets, thanks or praises. */
export function isSmallTalk(said: Said): boolean {
  const words =
    wordsOf(said)
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? [];
  return (
    words.some((word) => PLEASANTRIES.has(word)) && words.every((word) => PLEASANTRIES.has(word) || PADDING.has(word))
  );
}
