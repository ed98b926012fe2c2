import { expect, test } from "vitest";
import { readPatch } from "../../../src/ledger/shell/patch.ts";

const read = (text: string) =>
  readPatch(text).map(({ path, change, added }) => [
    path,
    change,
    added.map(({ start, end }) => text.slice(start, end)),
  ]);

test.each(["\n", "\r\n"])("reads the envelope form with %j", (newline) => {
  const lines = `*** Begin Patch
*** Add File: docs/new page.md
+*** Delete File: quoted
*** Update File: a.py
@@ class Cart:
-old
+new
*** Update File: b.py
*** Move to: c.py
@@
+moved
*** Delete File: d.py
*** End Patch`;
  expect(read(lines.replaceAll("\n", newline))).toEqual([
    ["docs/new page.md", "created", ["*** Delete File: quoted"]],
    ["a.py", "edited", ["new"]],
    ["b.py", "deleted", []],
    ["c.py", "created", ["moved"]],
    ["d.py", "deleted", []],
  ]);
});

test("reads a unified diff, and tells changed lines from the headers that they resemble", () => {
  const diff = `--- a/a.sql\t2024-01-01
+++ b/a.sql\t2024-01-02
@@ -1,2 +1,2 @@ CREATE TABLE cart
--- old comment
+++ counter
 same
--- /dev/null
+++ b/new.ts
@@ -0,0 +1 @@
+one
--- a/old.ts
+++ /dev/null
@@ -1 +0,0 @@
-gone
diff --git a/x.ts b/y.ts
rename from x.ts
rename to y.ts
--- a/x.ts
+++ b/y.ts
@@ -1 +1 @@
+two`;
  expect(read(diff)).toEqual([
    ["a.sql", "edited", ["++ counter"]],
    ["new.ts", "created", ["one"]],
    ["old.ts", "deleted", []],
    ["x.ts", "deleted", []],
    ["y.ts", "created", ["two"]],
  ]);
});

test("other text is no patch", () => {
  expect(readPatch("+1 to that\n--- a rule\n@@ someone")).toEqual([]);
});
