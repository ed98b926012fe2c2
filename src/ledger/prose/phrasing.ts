// Phrases that a sentence's kind turns on. They rank and link statements; none of them makes a statement go.

/** Words that bind, as against those that merely suggest. */
export const BINDS =
  /\b(?:never|always|must|do not|don['’]?t|make sure|from now on|no more|nunca|siempre|jamais|toujours|niemals|immer)\b|никогда|всегда|нельзя|ないで|禁止|必ず|絶対|不要|不能|不得|必须|务必|请勿|하지 ?마|금지|반드시/i;

/** "I don't know" binds nobody. */
const MUSES =
  /\b(?:i|we|you|it|they|that) (?:\w+ )?don['’]?t (?:know|think|see|get|understand|remember|have)\b|\b(?:i|we|it|they) (?:never|always) (?:had|did|was|were|got|knew|thought|understood|\w+ed)\b/gi;

export function muses(text: string): boolean {
  return text.search(MUSES) >= 0;
}

/** Whether any of the words bind, once the musing among them is set aside. */
export function binds(text: string): boolean {
  return BINDS.test(text) && BINDS.test(text.replace(MUSES, ""));
}

/** A choice that was made, as against one that is offered. */
export const CHOOSES =
  /\b(?:decid(?:ed|ing)|decision\b|chose|(?:go|going|went) with|settled? on|opt(?:ed|ing)? for|switch(?:ed|ing) to|(?:we|i)(?:['’]ll| will) (?:take|use|keep|stick|pick)|let['’]s (?:use|take|keep|stick|pick))/i;

export const GIVES_REASON =
  /\b(?:because|since|so that|reason|rationale|why|due to|otherwise|to avoid)\b|ので|ため|因为|理由/i;

/** A way that was tried and given up. */
export const GIVES_UP = /\b(?:did|does|wo|ca)(?:n['’]t| not) work\b|\b(?:ruled out|abandon\w*|reverted)\b/i;

/** The agent says what it is about to do. The call that follows says it better. */
export const ANNOUNCES =
  /^(?:[\p{L}' ]{2,24}[!.,] )?(?:(?:now|next|first|then|finally),? )?(?:let me|let['’]s|i['’]ll|i will|i(?:['’]m| am) (?:going to|\w+ing)|i need to)\b|^(?:[\p{L}' ]{2,24}[!.,] )?now\b/iu;

/** The sentence leans on the one before it. */
export const REFERS_BACK = /^(?:it|its|this|that|these|those|they|so|because|which|otherwise|but)\b/i;

export const ASKS = /[?？][\s*"”)]{0,4}$/;

/** An instruction in the form of a question. */
export const POLITELY = /^(?:please,? )?(?:could|can|would|will) you\b/i;

/** A question, and perhaps a short remark after it. */
export const ASKS_THEN_REMARKS = /\S[?？]\*{0,2} [^?？]{1,160}$/;

/** Heads a list of ways to go, of which one at most will be taken. */
export const LISTS_OPTIONS = /^[#* ]{0,8}(?:[\w ]{0,20}\b(?:options|alternatives)\b|option \w\b)/i;

/** The user takes back something said before. */
export const RETRACTS =
  /^(?:actually|no|wait|scratch that|on second thoughts?|correction)\b[,:.!]? |\b(?:instead|after all|changed my mind)\b/i;

/** The agent offers a next step without a question mark. */
export const OFFERS = /^(?:if you (?:want|like|prefer)|let me know|want me to|shall i|should i)\b/i;
