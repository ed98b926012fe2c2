import { expect, test } from "vitest";
import { relativeTo, resolvePath } from "../../../src/ledger/shell/paths.ts";

test.each([
  ["/a/b", "c.ts", "/a/b/c.ts"],
  ["/a/b/", "./../c/", "/a/c"],
  ["/", "c", "/c"],
  ["/a", "../../c", "/c"],
  ["/a", "/c", "/c"],
  ["/a", "~/c", "~/c"],
  ["~/a", "../../c", "~/../c"],
  [undefined, "./a/../../c", "../c"],
  [undefined, "./", "."],
  ["c:\\a", "..\\b\\c.cs", "C:/b/c.cs"],
  ["/a", "d:/c", "D:/c"],
  ["\\\\host\\share", "c", "//host/share/c"],
])("from %s, %s is %s", (directory, path, resolved) => {
  expect(resolvePath(directory, path)).toBe(resolved);
});

test.each([
  ["/a", "/a/b/c", "b/c"],
  ["/a/", "/a", "."],
  ["/a", "/ab/c", "/ab/c"],
  ["/", "/a", "a"],
  [".", "a/b", "a/b"],
  ["c:\\a", "C:/a/b", "b"],
  [undefined, "/a", "/a"],
])("relative to %s, %s is %s", (directory, path, relative) => {
  expect(relativeTo(directory, path)).toBe(relative);
});
