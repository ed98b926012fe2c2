import { type FencedBlock, fencedBlocks } from "./fences.ts";

// Some agents use no tools. The model ends its reply with a fenced command, whose output comes back in the user's role.

const OBSERVATION = /^(?:<returncode>|observation:)/i;
/** A person may open one message with "Observation:". */
const FEWEST_UNTAGGED = 3;
const SHELL_LANGUAGE = /^(?:|sh|shell|zsh|\w{0,20}bash\w{0,20})$/;

export function lastCommandIn(reply: string): FencedBlock | undefined {
  return fencedBlocks(reply).findLast(({ language }) => SHELL_LANGUAGE.test(language));
}

export function isObservation(text: string): boolean {
  return OBSERVATION.test(text);
}

/**
 * In an ordinary chat, what follows a fenced command is the user's own words, so this needs a clear sign.
 * @param answers The texts in the user's role that follow the model's.
 */
export function areMostlyObservations(answers: readonly string[]): boolean {
  const observations = answers.filter(isObservation);
  const isPlain = observations.length >= FEWEST_UNTAGGED || observations.some((text) => text.startsWith("<"));
  return isPlain && observations.length * 2 > answers.length;
}
