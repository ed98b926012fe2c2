import { expect, it } from "vitest";
import { readShell } from "../../../src/ledger/shell/read-shell.ts";
import { unnamedWrites } from "../../../src/ledger/shell/unnamed-writes.ts";
import { begin, packet } from "../../support/talk.ts";

const python = (...lines) => `python3 - <<'E'\n${lines.join("\n")}\nE`;
const EDIT = python("p='src/a.py'", "s=open(p).read()", "open(p,'w').write(s.replace('-','+'))");

function written(command) {
  const effects = readShell(command);
  const named = effects
    .filter(({ type }) => type === "write")
    .map(({ path, isConditional }) => path + (isConditional ? "?" : ""));
  return [...named, ...effects.flatMap(unnamedWrites)];
}

it.each([
  [EDIT, ["src/a.py"]],
  [
    python("p = Path('a.py')", "p.write_text(p.read_text())", 'p = pathlib.Path("b.py")', "p.write_text('')"),
    ["a.py", "b.py"],
  ],
  [python("Path('a.py').write_text('x')"), ["a.py"]],
  [python("with open('a.json', 'w') as f:", "    json.dump(d, f)"), ["a.json"]],
  [python("io.open('a.py', 'w', encoding='utf8').write('x')"), ["a.py"]],
  [python("p='a.py'", "s+='''", "import tempfile", "open('b.txt','w')", "'''", "open(p,'w').write(s)"), ["a.py"]],
  [python("p='a.py'", "if old in s:", "    open(p,'w').write(s)"), ["a.py?"]],
  [python("p='a.py'", "if old not in s:", "    sys.exit(1)", "open(p,'w').write(s)"), ["a.py"]],
  [`node -e "const f='src/b.js'; require('fs').appendFileSync(f, 'x')"`, ["src/b.js"]],
  [python("p='a.py'", "for p in files:", "    open(p,'w').write('')"), ["*"]],
  [python("p='src/' + name", "open(p,'w').write('')"), ["*"]],
  [python("(root / 'a.py').write_text('')"), ["*"]],
  [python("open(f'{name}.py','w').write('')"), ["*"]],
  [python("os.chdir('src')", "open('a.py','w').write('')"), ["*"]],
  [python("d=tempfile.mkdtemp()", "open(d + '/a','w').write('')"), []],
  [python("open('/tmp/work/a.json','w').write('')"), []],
  [python("a='`'", "open('a.js','w').write(a)", "b='`'"), ["a.js"]],
  [python("p='a.js'", `s=s.replace('x', "open('out.json','w')") # open('b','w')`, "open(p,'w').write(s)"), ["a.js"]],
  [python("p='README.md'", "for p,old in edits:", "    open(p,'w').write(old)"), ["*"]],
  [python("p='README.md'", "def put(p, s):", "    open(p,'w').write(s)"), ["*"]],
  [python("Path('src','b.js').write_text('')"), ["*"]],
  [python("open('a.tmp','w').write('')", "os.replace('a.tmp','a.js')"), ["*"]],
  ["python3 scripts/gen_token.py", []],
  [python("print(open('a.py').read())"), []],
  ["make generate", ["*"]],
  ["npx prisma generate", ["*"]],
])("%j writes %j", (command, files) => {
  expect(written(command)).toEqual(files);
});

it("names a script's edit in the packet, unless the script failed", () => {
  expect(packet(begin().run(EDIT, ""))).toContain("Uncommitted, as far as seen: src/a.py.");
  expect(packet(begin().run(EDIT, "Traceback (most recent call last):\nAssertionError", true))).not.toContain(
    "Uncommitted",
  );
});

it("doubts the edit of a script that threw before its line went on", () => {
  const output =
    'Traceback (most recent call last):\n  File "<stdin>", line 3, in <module>\nAssertionError\n2 passed in 0.1s';
  expect(packet(begin().run(`${EDIT}\npytest`, output))).toContain("src/a.py (perhaps edited)");
});

it("doubts that of one that may have quit, where a later command hides its exit code", () => {
  const script = python("s=open('a.py').read()", "if old not in s: sys.exit('no')", "open('a.py','w').write(s)");
  expect(packet(begin().run(`${script}\npytest`, "2 passed in 0.1s"))).toContain("a.py (perhaps edited)");
  expect(packet(begin().run(script, ""))).toContain("a.py (edited)");
});
