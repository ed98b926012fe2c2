export const IS_WORKERD: boolean = globalThis.navigator?.userAgent === "Cloudflare-Workers";
