export { type FoundLog, findNewestLog, type LogSearch } from "./newest-log.ts";
export { readLog } from "./read-log.ts";
