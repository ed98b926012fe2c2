export { type FoundLog, findNewestLog, type LogSearch } from "./find-logs.ts";
export { readLog } from "./read-log.ts";
