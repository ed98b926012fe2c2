import { html, raw } from "hono/html";
import { COLUMNS, counted, dollars, fogOf, remarksOn, savedOf, share, whole } from "./columns.ts";
import { STYLE } from "./page-style.ts";
import { type Row, sumOf, sumsBy, type Totals } from "./tally.ts";

// The page runs no script and loads nothing. The `html` tag escapes all that is put into it.

export const PAGE_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'";

const CHARTED_DAYS = 31;
const CHARTED_MODELS = 8;

type Html = ReturnType<typeof html>;

function tile(title: string, figure: string, detail: string, tone = ""): Html {
  return html`<div class="tile ${tone}"><dt>${title}</dt><dd>${figure}</dd><dd class="detail">${detail}</dd></div>`;
}

function tiles(total: Totals): Html {
  const { requests, shadowed, spent, withoutGateway, cacheReadTokens, inputTokens, cuts, recalls, notes, retries } =
    total;
  const saved = savedOf(total);
  const verb = shadowed === requests ? ["Would save", "Would cost extra"] : ["Saved", "Cost extra"];
  const against = `${share(Math.abs(saved), withoutGateway)} of ${dollars(withoutGateway)} without the gateway`;
  return html`<dl class="tiles">
    ${tile(verb[Number(saved < 0)] as string, dollars(Math.abs(saved)), against, saved < 0 ? "loss" : "gain")}
    ${tile("Spent", dollars(spent), `${counted(requests, "request")} · ${share(cacheReadTokens, inputTokens)} of input cached`)}
    ${tile("Cuts", whole(cuts), `${counted(notes, "note")} · ${counted(recalls, "recall")} · ${counted(retries, "retry", "retries")}`)}
    ${tile("Fog", fogOf(total), "failed steps after a cut / elsewhere")}
  </dl>`;
}

/** Two bars for each, along the direction that the class gives. */
function chart(title: string, direction: "columns" | "bars", sums: readonly [string, Totals][]): Html {
  const most = Math.max(...sums.flatMap(([, sum]) => [sum.withGateway, sum.withoutGateway]), Number.MIN_VALUE);
  const bar = (kind: string, amount: number): Html =>
    html`<i class="${kind}" style="--size:${((100 * amount) / most).toFixed(1)}%"></i>`;
  const items = sums.map(([name, sum], at) => {
    const amounts = `${dollars(sum.withGateway)} / ${dollars(sum.withoutGateway)}`;
    const isNamed = (sums.length - 1 - at) % Math.ceil(sums.length / 8) === 0;
    const label = direction === "bars" ? html`${name}<small>${amounts}</small>` : isNamed && name.slice("2000-".length);
    return html`<li title="${name}: ${amounts}"><span>${bar("with", sum.withGateway)}${bar("without", sum.withoutGateway)}</span><b>${label}</b></li>`;
  });
  return html`<figure><figcaption><h2>${title}</h2><span><i class="with"></i>with <i class="without"></i>without the gateway</span></figcaption>
    ${direction === "columns" && html`<small>${dollars(most)}</small>`}<ol class="${direction}">${items}</ol></figure>`;
}

function table(rows: readonly Row[], total: Totals): Html {
  const cells = (totals: Totals): Html[] =>
    COLUMNS.map(
      ([title, cell]) =>
        html`<td class="${title === "Saved" && (savedOf(totals) < 0 ? "loss" : "gain")}">${cell(totals)}</td>`,
    );
  const newestFirst = rows.toSorted(
    (first, second) => second.day.localeCompare(first.day) || second.spent - first.spent,
  );
  return html`<section tabindex="0" aria-label="By day and model"><table>
    <thead><tr><th>Day (UTC)</th><th>Model</th>${COLUMNS.map(([title]) => html`<th>${title}</th>`)}</tr></thead>
    <tbody>${newestFirst.map((row) => html`<tr><th>${row.day}</th><th>${row.model}</th>${cells(row)}</tr>`)}</tbody>
    <tfoot><tr><th>Total</th><th></th>${cells(total)}</tr></tfoot>
  </table></section>`;
}

function contents(rows: readonly Row[]): Html {
  if (rows.length === 0)
    return html`<section class="empty"><h2>No requests yet</h2><p>Give an agent this gateway's address as its base URL, and what it spends shows here.</p></section>`;
  const total = sumOf(rows);
  const models = sumsBy("model", rows).sort(([, first], [, second]) => second.withoutGateway - first.withoutGateway);
  return html`${tiles(total)}
    <div class="charts">${chart("Cost by day", "columns", sumsBy("day", rows).slice(-CHARTED_DAYS))}${chart("By model", "bars", models.slice(0, CHARTED_MODELS))}</div>
    ${table(rows, total)}<footer>${remarksOn(total).map((remark) => html`<p>${remark}</p>`)}</footer>`;
}

/** One file that needs nothing else. A gateway's own page is `live`, and loads itself again. */
export function reportPage(rows: readonly Row[], { live }: { readonly live: boolean }): string {
  const scope = live
    ? html`This instance, since it started. For all instances, run <code>context-ledger report</code> on their logs.`
    : html`${rows[0]?.day} to ${rows.at(-1)?.day}`;
  return html`<!doctype html><html lang="en"><head><meta charset="utf-8"><title>context-ledger gateway</title>
    <meta name="viewport" content="width=device-width,initial-scale=1"><link rel="icon" href="data:,">
    ${live && html`<meta http-equiv="refresh" content="60">`}<style>${raw(STYLE)}</style></head>
    <body><header><h1>context-ledger <span>gateway</span></h1><p>${scope}</p></header><main>${contents(rows)}</main></body></html>`.toString();
}
