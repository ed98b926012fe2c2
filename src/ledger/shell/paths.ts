const ROOT = /^(?:[A-Za-z]:[\\/]|\\\\|\/\/(?=[^/])|\/|~[^\\/]*(?:[\\/]|$))/;
const WINDOWS_ROOT = /^(?:[A-Za-z]:[\\/]|\\\\)/;
/** Names with single forward slashes between them, and none that is `.` or `..`. */
const TIDY = /^\/?(?!\.\.?(?:\/|$))[^/\\]+(?:\/(?!\.\.?(?:\/|$))[^/\\]+){0,64}$/;
export const MAX_PATH_LENGTH = 1024;
const DEEPEST_FOLDER = 24;
export const UNKNOWN_DIRECTORY = "$PWD";

/** True for paths that don't depend on the working directory, those under `~` among them. */
export function isAbsolute(path: string): boolean {
  return path[0] === "/" || ROOT.test(path);
}

/**
 * Joins and tidies paths of any platform by their text alone. A Windows path comes back with forward slashes and a
 * capital drive letter, so that two spellings of it compare equal. Without a directory a relative path stays relative.
 */
export function resolvePath(directory: string | undefined, path: string): string {
  // Or else each of many short paths would cost as much as their directory.
  if (directory !== undefined && directory.length > MAX_PATH_LENGTH) directory = UNKNOWN_DIRECTORY;
  const joined = !directory || isAbsolute(path) ? path : `${directory === "/" ? "" : directory}/${path}`;
  if (joined === "" || (TIDY.test(joined) && joined[1] !== ":")) return joined;

  const root = ROOT.exec(joined)?.[0] ?? "";
  const separator = root === "/" || root.startsWith("~") ? "/" : /[\\/]/;
  const endsAtRoot = root !== "" && !root.startsWith("~");
  const segments: string[] = [];
  for (const segment of joined.slice(root.length).split(separator)) {
    if (segment === "" || segment === ".") continue;
    if (segment !== "..") segments.push(segment);
    else if (segments.length > 0 && segments.at(-1) !== "..") segments.pop();
    else if (!endsAtRoot) segments.push(segment);
  }
  if (root.startsWith("~")) return [root.replace(/[\\/]$/, ""), segments.join("/")].filter(Boolean).join("/");
  const tidyRoot = WINDOWS_ROOT.test(root) ? root.toUpperCase().replaceAll("\\", "/") : root;
  return tidyRoot + segments.join("/") || ".";
}

/** The directory after a `cd`. One too long to be real becomes an unexpanded variable, which keeps a run of them linear. */
export function enter(directory: string | undefined, target: string): string {
  const entered = resolvePath(directory, target);
  return entered.length > MAX_PATH_LENGTH ? UNKNOWN_DIRECTORY : entered;
}

/** The path from `directory` down to `path`, or the whole of `path` if it lies elsewhere. */
export function relativeTo(directory: string | undefined, path: string): string {
  const target = resolvePath(undefined, path);
  const base = resolvePath(undefined, directory || ".");
  if (base === ".") return target;
  if (target === base) return ".";
  return contains(base, target) ? target.slice(base.endsWith("/") ? base.length : base.length + 1) : target;
}

/** Equal for two spellings of one file. Only a drive letter shows that a system is blind to case. */
export function pathKey(path: string): string {
  return path[1] === ":" ? path.toLowerCase() : path;
}

/** Whether `path` is `directory` or lies under it. Both come from `resolvePath`. */
export function contains(directory: string, path: string): boolean {
  if (directory === ".") return !isAbsolute(path) && !path.startsWith("..");
  if (!pathKey(path).startsWith(pathKey(directory))) return false;
  return path.length === directory.length || path[directory.length] === "/" || directory.endsWith("/");
}

/** @param path From `resolvePath`. */
export function folderOf(path: string): string {
  const slash = path.lastIndexOf("/");
  return slash < 0 ? "." : path.slice(0, slash || 1);
}

export function foldersAbove(path: string): string[] {
  const folders: string[] = [];
  for (let end = path.indexOf("/", 1); end > 0 && folders.length < DEEPEST_FOLDER; end = path.indexOf("/", end + 1))
    folders.push(path.slice(0, end));
  return folders;
}

export function baseName(path: string): string {
  return path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1);
}
