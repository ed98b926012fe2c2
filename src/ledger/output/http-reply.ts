import { asRecord, parseJson } from "../../transcript/json.ts";

const LONGEST_ERROR = 8192;
const STATUS_LINE = /^(?:< )?HTTP\/[\d.]{1,3} (\d{3})/gm;
const CLIENT_ERROR = /^curl: \(\d+\) |^gh: .{1,300}\(HTTP [45]\d\d\)/m;
const ERROR_STATUS = /^[45]\d\d$/;
const ERROR_MESSAGE = /^(?:\d{3} )?(?:bad credentials|bad request|unauthori[sz]ed|forbidden|not found)\.?$/i;

function isErrorBody(body: string): boolean {
  const { ok, success, error, errors, data, message, status, statusCode, code, id } = asRecord(parseJson(body));
  // What was made may have an error or a status of its own, as a bug report does.
  if (id !== undefined || data) return false;
  if (ok === false || success === false || error || (Array.isArray(errors) && errors.length > 0)) return true;
  const isStatus = (value: unknown): boolean => typeof value !== "object" && ERROR_STATUS.test(String(value));
  return [status, statusCode, code].some(isStatus) || (typeof message === "string" && ERROR_MESSAGE.test(message));
}

/** Whether a client's output shows that its request failed. curl exits with 0 whatever the server answers. */
export function isErrorReply(output: string): boolean {
  const opening = output.slice(0, LONGEST_ERROR);
  const status = [...opening.matchAll(STATUS_LINE)].at(-1)?.[1];
  if (status !== undefined) return ERROR_STATUS.test(status);
  // A progress meter may stand around the body.
  return CLIENT_ERROR.test(opening) || isErrorBody(opening.slice(opening.indexOf("{"), opening.lastIndexOf("}") + 1));
}
