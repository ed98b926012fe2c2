// Every word and phrase that hints at what a sentence does. A cue ranks and links statements; none makes one go.

/** What the kernel marks lines by. English, then German, French, Spanish, Portuguese and Russian; `_` joins two words. */
export const CUE_WORDS = {
  ruleCue: `must mustn't never always don't dont do_not avoid only should shouldn't ensure make_sure required forbidden
     nie niemals immer muss müssen nur jamais toujours doit nunca siempre sempre debe deve
     никогда всегда нельзя должен должна только обязательно`,
  decisionCue: `decide decided decision chose choose chosen instead prefer preferred approach recommend recommended rather opted
     agreed settled go_with going_with
     entschieden stattdessen décidé plutôt decidido decidimos решил решили вместо`,
  reasonCue: `because since so otherwise due therefore hence thus reason
     weil deshalb sonst parce puisque sinon porque потому поэтому иначе`,
  failureCue: `error errors fail fails failed failing failure failures panic panics panicked exception traceback fatal crash
     crashes crashed broken
     fehler fehlgeschlagen erreur échec fallo falla erro falha ошибка ошибки падает`,
  findingCue: `found cause caused causes actually turns issue problem bug confirmed discovered noticed culprit
     ursache gefunden problème trouvé problema causa encontré encontrei причина проблема нашёл`,
  intentCue: "let let's i'll we'll next now going jetzt maintenant ahora agora теперь сейчас давайте",
} as const;

/**
 * No match of `CHOOSES`, `RECANTS`, `LISTS_OPTIONS` or a secret's pattern lacks one of these, so a line without them needn't be
 * searched. The kernel finds them inside words too, and folds the case of ASCII letters. Each has 3 to 15 bytes.
 */
export const HINT_WORDS = {
  choice: `decid|decision|chose|go with|going with|went with|settle|opt for|opted for|opting for|switched to|switching to|
    ll take|ll use|ll keep|ll stick|ll pick|s use|s take|s keep|s stick|s pick`,
  recantation: `wrong|mistake|my bad|my earlier|misread|misspoke|misunderstood|correct|not right|not true|i take|out not|
    after all|scratch that`,
  options: "option|alternatives",
  // Names, then places, then "password" in other languages, then the prefixes of vendors' keys.
  secret: `pass|pwd|secret|token|key|credential|auth|_pat|_pw| pw |value: |
    _sk|psk|cookie|login|creds|jwt|bearer|hmac|salt|pepper|sessid|jsessionid|
    ://|hooks|telegram|sig=|signature=|curl |mysql|jdbc:|redis-cli |nuget |sonar.|identified |
    mariadb|mongo|sqlcmd |sudo -s|env add|log in|sign in|
    contrase|kennwort|senha|па|пА|Па|ПА|密码|密碼|パスワード|비밀번호|
    sk-|sk_|rk-|rk_|ghp_|gho_|ghu_|ghs_|ghr_|glpat-|glrt-|gldt-|glptt-|akia|asia|aiza|ya29.|gocspx-|xox|xapp-|npm_|pypi-|
    rubygems_|hf_|r8_|xai-|pplx-|whsec_|sbp_|shpat_|shpss_|dop_v1_|lin_api_|ntn_|sg.|hvs.|eyj`,
} as const;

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

const COULD_YOU = String.raw`(?:please,? )?(?:(?:could|can|would|will) you|(?:could|can) we)\b`;

/** An instruction in the form of a question. */
export const POLITELY = new RegExp(`^${COULD_YOU}`, "i");

/** The same after some words of context, as in "This is slow. Can we cache it?", unless it asks only for an answer. */
export const ASKS_FOR_WORK = new RegExp(
  String.raw`(?:^|[.!?,;:] +)${COULD_YOU}(?! (?:\w+ )?(?:remind|tell|explain|clarify)\b)`,
  "i",
);

/** A question, and perhaps a short remark after it. */
export const ASKS_THEN_REMARKS = /\S[?？]\*{0,2} [^?？]{1,160}$/;

/** Heads a list of ways to go, of which one at most will be taken. */
export const LISTS_OPTIONS = /^[#* ]{0,8}(?:[\w ]{0,20}\b(?:options|alternatives)\b|option \w\b)/i;

/** The user takes back something said before. */
export const RETRACTS =
  /^(?:actually|no|wait|scratch that|on second thoughts?|correction)\b[,:.!]? |\b(?:instead|after all|changed my mind)\b/i;

/** The user allows what may have been forbidden. */
export const PERMITS =
  /\b(?:you (?:can|may)(?!['’]t| not\b| never\b)|feel free to|(?:is|['’]s|are) (?:now )?(?:fine|ok|okay|allowed)|no longer|any ?more|(?:doesn['’]t|does not) apply|(?:forget|ignore|disregard) (?:what|that|the|my|about)|(?:lift|drop)(?:ing|ped|ed)? (?:that|the|my) (?:\w+ )?(?:rule|ban|restriction)|(?:rule|ban|restriction|freeze) is (?:lifted|over|gone))\b/i;

/** What follows it in its clause is ruled out. "You don't have to" and "why don't you" rule out nothing. */
export const FORBIDS =
  /(?<!\bwhy )\b(?:never|(?:do|can|may|must|should)(?: ?not|n?['’]?t)|instead of)\b(?! (?:have|need|worry|mind|care|bother|hesitate)\b)/i;

/** The agent takes back a claim. */
export const RECANTS =
  /\b(?:i was (?:wrong|mistaken)|my (?:mistake|bad|earlier \w+ was)|i (?:misread|misspoke|misunderstood)|(?:that|this|which) was (?:wrong|incorrect|a mistake)|^(?:actually|sorry|wait|no),? that(?:['’]s| is) (?:wrong|incorrect|not (?:right|true))|i stand corrected|i take (?:that|it) back|(?:turns|turned) out (?:not|to be wrong)|after all)\b|^\W{0,4}(?:correction|scratch that)\b/i;

/** A rule that says that it lasts. */
export const LASTS =
  /\b(?:never|always|ever|from now on|going forward|throughout|at any point|(?:whole|entire) (?:job|task|project|session)|nunca|siempre|jamais|toujours|niemals|immer)\b|никогда|всегда|必ず|絶対|永远|始终/i;

/** A rule that says that it is for the step at hand. */
export const PASSES =
  /\b(?:(?:for|in|on|during) (?:just |only )?(?:this|that|the next) (?:one|step|run|turn|edit|commit|batch|round|pass)|this time|this once|for step \d+)\b/i;

const CARRY_ON = "continue|proceed|go on|carry on|keep going";

/** Opens a message that only lets the agent go on. */
export const ASSENTS = new RegExp(
  String.raw`^\W{0,2}(?:(?:ok(?:ay)?|great|good|thanks|cool|please)\W{1,3}){0,3}(?:just |let['’]s )?(?:y(?:es|eah|ep|up)?|sure|go (?:ahead|for it)|${CARRY_ON}|do (?:it|that)|sounds good|looks good|lgtm|agreed|ja|oui|s[ií]m?|да)(?![\p{L}\p{N}])|^\W{0,2}(?:ok(?:ay)?|great|thanks)\W{0,3}$|^(?:はい|好的?|继续|繼續)`,
  "iu",
);

/** Opens a remark that only hands over what is pasted beside it. */
export const SUPPLIES = /^(?:(?:this|that|here|these)(?:['’]s| is| was| are| were) (?:the|what)|fyi)\b/i;

/** Opens a rule for all the work, which sets none going. */
export const LAYS_DOWN = /^(?:(?:also|and|oh|please|btw),? )*(?:never|don['’]t|do not|always|from now on)\b/i;

/** Opens a message that only turns down what the agent did. */
export const OBJECTS = /^(?:no|nope|nah)\b/i;

/** Sends the agent back to earlier work, which the words after it may name. */
export const RESUMES =
  /\b(?:finish(?: up| off)?|complete(?= the)|wrap up|(?<!\b(?:change|set|put|revert|roll|falls?|is|are|add)\b[^,.!]{0,40})back to|(?<!\b(?:a|the|my) )resume|carry on with|where were we|get(?= .{1,40} (?:done|finished)\b))\b/gi;

/** In a short message, words that lean on the work at hand: a pronoun, or a chore that ends any task. */
export const FOLLOWS_UP =
  /^(?:(?:it|that|this|no|hm)\S* )?still\b(?! (?:need|want|have to))|\b(?:it|them|again|too|also|commit|push|rebase|retry|rerun)\b|\b(?:that|this|those|these)\b(?: \w+)?(?:[,.!?]|$)/i;

/** What comes before it closes the last piece of work, and what follows opens the next. */
export const MOVES_ON = /[.,!;] +(?:now|next(?: up| task)?|moving on)\b[,:]? (?!that |it |time )/i;

/** Opens a request that only checks, mends or repeats the work just done. */
export const REVISITS = /^(?:you|run|test|check|verify|do the same)\b/i;

/** A fault has been reported before. */
export const PERSISTS = /\bstill\b/i;

/** Ends a report of a fault. Its pronoun stands for that, and not for the work at hand. */
export const FIX_IT = /[,.;] +(?:please |(?:can|could) you )?fix (?:it|that|this)(?: please)?\W*$/i;

/** Opens a remark that is only for the record. */
export const BY_THE_WAY =
  /^(?:btw|fyi|by the way|for the record)\b(?!.*\b(?:please|(?:can|could) you|let['’]s|need|should)\b)/i;

/** The agent offers a next step without a question mark. */
export const OFFERS =
  /^(?:if you (?:want|like|prefer)|let me know|(?:do you )?want (?:me )?to|would you like|shall i|should i)\b/i;

/** The user has the agent do what it has just described. */
export const ORDERS_IT = /^(?:\w+[,.!]? ){0,2}(?:let['’]s )?(?:do|fix|implement) (?:it|that|this)\W*$/i;

/** Words that only go on with the work at hand, or add to it. */
export const GOES_ON = new RegExp(
  String.raw`\b(?:${CARRY_ON}|resume|go back|(?:get|move) (?:back|on)|finish|next|rest|remaining|others?|also|too)\b`,
  "i",
);

/** What a note or a summary may claim, which the tool calls can bear out or not. */
export const CLAIMS = {
  test: /\b(?:tests?|suites?|specs?|pytest|vitest|jest|rspec)\b(?::|(?:,| and) \w+)?(?: (?:are|is|all|now|still|were|have|runs?|ran|\d+))* (?:pass(?:es|ed|ing)?|green|succeed(?:s|ed)?|successful(?:ly)?|clean(?:ly)?(?! up))\b|(?<=^\W{0,8})(?:everything|all(?: \d+| checks)?)(?: (?:is|are|now))* (?:pass(?:es|ed|ing)?|green)\W*$|\btests?:? (?:are |all )?(?:ok\b|[✅✓✔])|^\W{0,8}no (?:test failures|failing tests)(?: remain| left)?\W*$|\bpass(?:es|ed|ing) (?:all |the |\d+ )+tests\b/i,
  build:
    /\bbuild\b(?::|(?:,| and) \w+)?(?: (?:are|is|all|now|still))* (?:pass(?:es|ed|ing)?|green|clean|succeed(?:s|ed)?)\b|\b(?:builds|compiles) (?:clean|fine|ok)\w*|^\W{0,8}no (?:build|compile) errors(?: remain| left)?\W*$/i,
  lint: /\blint(?:er|ing)?\b(?::|(?:,| and) \w+)?(?: (?:are|is|all|now|still))* (?:pass(?:es|ed|ing)?|green|clean)\b|^\W{0,8}no lint(?:er|ing)? errors(?: remain| left)?\W*$/i,
  types:
    /\b(?:type[ -]?check(?:s|ing)?|tsc|mypy|pyright)\b:?(?: (?:are|is|all|now|still))* (?:pass(?:es|ed|ing)?|green|clean)\b|^\W{0,8}no type errors(?: remain| left)?\W*$/i,
  // Both words have other senses: "pushed back", "the committed tree".
  push: /(?:^\W*|\b(?:and|(?:I|we)(?: have|['’]ve)?|it is|it's|(?:branch|changes?|commits?|fix|work|everything|all)(?: \S+)? (?:is|are|was|were|been)|branch|changes|commits?|everything|all) )pushed(?=\W*$|[,(]| (?:to (?:the )?(?:origin|remote|main|master|GitHub|PR|branch|_)|and|as|it|the (?:branch|fix|commit|change)|[0-9a-f]{7}|_|\())|\b(?:branch|changes|commits?|fix|work) (?:is|are) (?:now |already )?(?:up )?on (?:origin|the remote|GitHub)\b(?!\/)/i,
  commit:
    /(?:^\W*|\b(?:and|(?:I|we)(?: have|['’]ve)?|it is|it's|(?:changes?|fix|work)(?: \S+)? (?:is|are|was|were|been)|(?:everything|all)(?: [\w']+){0,4}|changes) )committed(?=\W*$|[,(]| (?:and|as|in|on|locally|it|all|everything|the (?:fix|change)|to (?:main|master|_|the branch)|[0-9a-f]{7}|\())(?: all| everything)?/i,
} as const;

/** Words that admit the opposite of each claim. */
export const DENIALS: Readonly<Record<keyof typeof CLAIMS, RegExp>> = {
  test: /\b(?:tests?|specs?)\b.{0,40}\b(?:fails?|failing)\b|\bfailing\b.{0,30}\btests?\b|\b[1-9]\d* (?:\S+ )?fail/i,
  build: /\bbuild\b.{0,24}\b(?:fails|failing|broken)\b/i,
  lint: /\blint\w*\b.{0,24}\b(?:fails|failing)\b/i,
  types: /\b(?:type[ -]?check\w*|tsc|mypy|pyright)\b.{0,24}\b(?:fails|failing)\b/i,
  push: /\bunpushed|(?:\bnot|n['’]t|\byet to|\bneeds? to)\b.{0,30}\bpush/i,
  commit: /\buncommitted|(?:\bnot|n['’]t|\byet to|\bneeds? to)\b.{0,30}\bcommit/i,
};

/** A claim about some of the tests, which a run of others doesn't touch. */
export const SOME_TESTS =
  /\b(?:unit|integration|e2e|manual|new|smoke|other|remaining|those|these|most|some|related|targeted|\d+ of(?: the)? \d+|\w+'s) (?:tests?|specs?)\b/i;

/** The headings under which a summary tells what happened on the way. */
export const PAST_SECTION =
  /\b(?:errors|fixes|user messages|problem solving|files and code|concepts|intent|history|decisions)\b/i;

/** A clause with one of these denies, doubts or plans, and so claims nothing. */
export const HEDGES =
  /\b(?:not|no|nor|never|nothing|none|un(?:verified|tested)|assum\w+|should|must|will|would|may|might|if|whether|until|once|before|except|needs?|expect\w*|ensure|make|get|verify|confirm|todo|goal|next|open|pending)\b|n['’]t\b|\?/i;
