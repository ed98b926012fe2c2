import { expect, it } from "vitest";
import { packet, Talk } from "../support/talk.ts";

const RULE = "Never reorder the columns of a table.";
const QUOTED = new RegExp(`project instructions \\[\\w+\\]: "${RULE}"`, "g");
const file = (path, text = RULE) => `--- Context from: ${path} ---\n${text}\n--- End of Context from: ${path} ---`;
const discovery = (...files) =>
  `\n\n--- Newly Discovered Project Context ---\n${files.join("\n\n")}\n--- End Project Context ---`;
const after = (tool, input, result, workspace = "/srv/shop") =>
  packet(
    new Talk()
      .user(
        `<session_context>\nThis is the Gemini CLI.\n- **Workspace Directories:**\n  - ${workspace}\n</session_context>`,
      )
      .user("Sort the tables.")
      .tool(tool, input, result)
      .busy(30),
  );

it.each([
  ["read_file", { file_path: "db/a.sql" }, "select 1;"],
  ["read_file", { file_path: "/srv/shop/db/old/a.sql" }, "select 1;"],
  ["read_many_files", { include: ["db/**"] }, "select 1;"],
  ["list_directory", { dir_path: "db" }, "Directory listing for /srv/shop/db:\na.sql"],
  ["write_file", { file_path: "db/a.sql", content: "select 1;" }, "Successfully overwrote file: db/a.sql."],
  ["replace", { file_path: "db/a.sql", old_string: "1", new_string: "2" }, "Successfully modified file: db/a.sql."],
])("a nested GEMINI.md is quoted once after %s of %j", (tool, input, result) => {
  expect(after(tool, input, result + discovery(file("/srv/shop/db/GEMINI.md"))).match(QUOTED)).toHaveLength(1);
});

it("each of several files is quoted, without its marks", () => {
  const files = [file("/srv/shop/db/GEMINI.md"), file("/srv/shop/db/old/GEMINI.md", "Always keep the old names.")];
  const text = after("read_file", { file_path: "db/old/a.sql" }, `select 1;${discovery(...files)}`);
  expect([text.includes(RULE), text.includes("keep the old names"), text.includes("Context from")]).toEqual([
    true,
    true,
    false,
  ]);
});

it.each([
  ["above the workspace", "read_file", "/GEMINI.md"],
  ["at the workspace's root", "read_file", "/srv/shop/GEMINI.md"],
  ["that is no Markdown", "read_file", "/srv/shop/db/notes.txt"],
  ["in another folder", "read_file", "/srv/shop/web/GEMINI.md"],
  ["with a relative path", "read_file", "db/GEMINI.md"],
  ["from a tool that discovers none", "web_fetch", "/srv/shop/db/GEMINI.md"],
])("one %s is no instruction", (_, tool, path) => {
  expect(after(tool, { file_path: "db/a.sql" }, `select 1;${discovery(file(path))}`)).not.toMatch(QUOTED);
});

it.each([
  ["C:\\Shop", "c:\\shop\\db\\gemini.md"],
  ["/Users/ada/Shop", "/users/ada/shop/db/gemini.md"],
])("one is known in %s as %s", (workspace, path) => {
  expect(after("read_file", { file_path: "db/a.sql" }, `select 1;${discovery(file(path))}`, workspace)).toMatch(QUOTED);
});
