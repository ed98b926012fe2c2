/** Opens each mark that the gateway leaves in a reply. Marks live on in users' conversations, so it must never change. */
export const MARK_PREFIX = "ContextLedger1";
