import { describe, expect, it } from "vitest";
import { buildPacket } from "../../src/index.ts";
import { section, Talk } from "../support/talk.ts";

const padding = (from) =>
  Array.from(
    { length: 40 },
    (_, at) => `The carrier stores pallet ${from + at} in a dry\nroom until someone collects it.`,
  ).join(" ");
const CLAUSE = "Either party may terminate\nthis agreement with 90 days of\nnotice, for any reason.";
const QUESTION = "How much notice does termination take?";
const quoted = (talk) =>
  section(buildPacket(talk.request, { budget: 1000 }).text, "From documents").replace(/\s+/g, " ");
const whole = `"${CLAUSE.replaceAll("\n", " ")}"`;

describe("a document", () => {
  it("is quoted in whole sentences, with its source and heading", () => {
    const page = `# Storage\n${padding(100)}\n\n## Ending it\n${CLAUSE} ${padding(200)}`;
    const text = quoted(new Talk().user(QUESTION).tool("WebFetch", { url: "https://example.org/terms" }, page));
    expect(text).toContain("https://example.org/terms");
    expect(text).toContain(`${whole} (under "Ending it")`);
    expect(text).not.toContain("pallet");
  });

  it("gives the page of a PDF", () => {
    const pages = [padding(100), padding(200), `${CLAUSE} ${padding(300)}`].join("\n\f");
    expect(quoted(new Talk().user(QUESTION).run("pdftotext terms.pdf -", pages))).toContain(`${whole} (page 3)`);
  });

  it("loses the line numbers that a reading tool adds", () => {
    const numbered = `${padding(100)}\n\n${CLAUSE}`
      .split("\n")
      .map((line, at) => `${String(at + 1).padStart(6)}→${line}`);
    expect(quoted(new Talk().user(QUESTION).read("/docs/terms.md", numbered.join("\n")))).toContain(whole);
  });

  it("is chosen from by what the agent went on to say", () => {
    const talk = new Talk()
      .user("Look over these terms for anything risky.")
      .read("/docs/terms.txt", `${padding(100)} ${CLAUSE} ${padding(200)}`)
      .agent("They can terminate at 90 days.");
    expect(quoted(talk)).toContain(whole);
  });

  const ADDRESS = "https://example.com/haulage.pdf";
  it.each([
    ["messages", { type: "document", source: { type: "url", url: ADDRESS } }, "text"],
    ["input", { type: "input_file", file_url: ADDRESS }, "input_text"],
    ["messages", { type: "file", mediaType: "application/pdf", data: new URL(ADDRESS) }, "text"],
  ])("is named by its address where it has no title: %#", (key, file, type) => {
    const request = { [key]: [{ role: "user", content: [file, { type, text: QUESTION }] }] };
    expect(buildPacket(request).text).toContain(`attached: "${ADDRESS}"`);
  });

  it("is named and quoted where it was attached", () => {
    const talk = new Talk().user(QUESTION);
    const source = { type: "text", media_type: "text/plain", data: `${padding(100)} ${CLAUSE}` };
    talk.messages[0].content.unshift({ type: "document", title: "Haulage terms", source });
    expect(quoted(talk.busy(3))).toMatch(/attached: "Haulage terms" \[\w{7}\] "Either party may terminate this/);
  });
});

it("leaves a large budget unfilled, rather than quote files that can be read again", () => {
  const talk = new Talk().user("Find out how orders are priced.");
  for (let at = 0; at < 40; at++)
    talk.read(`/repo/src/part${at}.ts`, `export const rate${at} = price(order, ${at});\n`.repeat(30));
  const { text, tokens } = buildPacket(talk.request, { budget: 16000 });
  expect(text).not.toContain("export const");
  expect(tokens).toBeLessThan(700);
});
