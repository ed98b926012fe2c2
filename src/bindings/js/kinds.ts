import { AnchorKind } from "../engine.ts";
import { Role } from "../vocabulary.ts";
import { meaningOf } from "./lexicon.ts";

// Every pattern here sees at most LONGEST_ANCHOR characters.
const FLAG = /^--[a-z][a-z\d-]*$/i;
const VERSION = /^(?:v\d+\.\d+|v?\d+\.\d+\.\d+(?:[-+].+)?)$/;
const ROOTED = /^(?:\.\.?[/\\]|~\/|@|[a-z]:)/i;
const ANY_EXTENSION = /\.[a-z][a-z\d]{0,7}$/;
const DOTTED_KEY = /^[a-z][a-z\d_-]+(?:\.[a-z][a-z\d_-]+)+$/;
const NAME = /^[\w-]{3,}$/;
const HASH = /^(?=.*\d)(?=.*[a-f])(?:[\da-f]{7,40}|[\da-f]{64})$/;
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
const TICKET = /^([A-Z]{2,10})-\d{1,6}$/;
const ERROR_CODE = /^([A-Z]{1,4})\d{3,5}$/;
const TEST = /^(?:Test|test|Benchmark)[A-Z_]./;
const CONSTANT = /^[A-Z][A-Z\d]*_[A-Z\d_]+$/;
const COMPOUND = /[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|[a-zA-Z\d][_-]+[a-zA-Z\d]/;

function hasKnownExtension(text: string): boolean {
  const dot = text.lastIndexOf(".");
  return dot > 0 && (meaningOf(text.slice(dot + 1)) & Role.extension) !== 0;
}

function slashedKind(text: string): number | undefined {
  if (!/[a-z]/i.test(text)) return undefined;
  if (ROOTED.test(text)) return AnchorKind.path;
  // Most backslashes are escapes.
  if (text.includes("\\")) return !text.startsWith("\\") && hasKnownExtension(text) ? AnchorKind.path : undefined;
  if (text.endsWith("/")) return AnchorKind.path;
  const slash = text.indexOf("/");
  const first = meaningOf(text.slice(0, slash));
  if (first & Role.branchPrefix && !hasKnownExtension(text)) return AnchorKind.branch;
  const isPath = first & Role.folder || text.startsWith(".") || text.includes("/", slash + 1);
  return isPath || ANY_EXTENSION.test(text) ? AnchorKind.path : undefined;
}

function dottedKind(text: string): number | undefined {
  const [first = "", second = "", third] = text.split(".", 3);
  if (first === "" && meaningOf(second) & Role.dotfile) return AnchorKind.path;
  if (meaningOf(first) & Role.receiver) return undefined;
  if (hasKnownExtension(text)) return AnchorKind.path;
  // `user.first_name` is more likely a field, which should be found under its own name.
  return DOTTED_KEY.test(text) && (third !== undefined || !text.includes("_")) ? AnchorKind.configKey : undefined;
}

/** The kind of a stretch that may hold dots and slashes, where all of it is one anchor. */
export function segmentKind(text: string, isCalled: boolean): number | undefined {
  if (FLAG.test(text)) return AnchorKind.configKey;
  if (text.includes("/") || text.includes("\\")) return slashedKind(text);
  if (!text.includes(".")) return undefined;
  if (VERSION.test(text)) return AnchorKind.version;
  return isCalled ? undefined : dottedKind(text);
}

/** The kind of a single identifier. */
export function nameKind(name: string): number | undefined {
  if (!NAME.test(name)) return undefined;
  if (HASH.test(name) || UUID.test(name)) return AnchorKind.hash;
  if (TEST.test(name)) return AnchorKind.test;
  if (/[a-z]/.test(name)) return !/^\d/.test(name) && COMPOUND.test(name) ? AnchorKind.symbol : undefined;
  const ticket = TICKET.exec(name);
  const prefix = (ticket ?? ERROR_CODE.exec(name))?.[1];
  if (prefix !== undefined) {
    if (meaningOf(prefix) & Role.standard) return undefined;
    return ticket ? AnchorKind.ticket : AnchorKind.errorCode;
  }
  if (CONSTANT.test(name)) return name.startsWith("ERR_") ? AnchorKind.errorCode : AnchorKind.configKey;
  return meaningOf(name) & Role.errno ? AnchorKind.errorCode : undefined;
}
