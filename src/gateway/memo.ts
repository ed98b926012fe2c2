import { ConversationCache } from "../compact/cache.ts";
import { Answers } from "./recall/answers.ts";

/** A conversation with every mark's answer at its longest is rare, and most have none. */
const ANSWERS_SHARE = 1 / 8;

/** What a thread keeps from one request to the next, to spare work. Losing any of it changes no result. */
export class Memo {
  readonly conversations: ConversationCache = new ConversationCache();
  readonly answers: Answers = new Answers();
  readonly #maxBytes: number;

  constructor(maxBytes: number) {
    this.#maxBytes = maxBytes;
    this.share(false);
  }

  /** The bound is the instance's, so a second thread takes half. */
  share(isShared: boolean): void {
    const maxBytes = this.#maxBytes / (isShared ? 2 : 1);
    this.answers.resize(maxBytes * ANSWERS_SHARE);
    this.conversations.resize(maxBytes * (1 - ANSWERS_SHARE));
  }
}
