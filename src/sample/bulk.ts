/** The long, regular files and outputs that make up most of any agent's history. */

const DEPOTS = ["Oslo", "Bergen", "Malmö", "Aarhus", "Turku", "Tromsø", "Gdańsk", "Tallinn", "Kiel", "Umeå"];
const SCANS = [
  ["label_created", "Label printed by the sender"],
  ["shipped", "Collected from the sender"],
  ["in_transit", "Arrived at the sorting terminal"],
  ["in_transit", "Left the sorting terminal"],
  ["held", "Held for customs clearance"],
  ["out_for_delivery", "Loaded on the delivery van"],
  ["delivery_failed", "Nobody at the address"],
  ["ready_for_pickup", "Waiting at the service point"],
  ["delivered", "Handed to the recipient"],
  ["returned", "On its way back to the sender"],
] as const;
const TABLES = [
  "customers",
  "addresses",
  "orders",
  "order_lines",
  "shipments",
  "shipment_history",
  "returns",
  "labels",
];
const SUITES = ["carriers/nordfrakt", "carriers/swiftbox", "mail/templates", "shipments/store", "webhooks/signature"];

function lines(count: number, line: (at: number) => string): string {
  return Array.from({ length: count }, (_, at) => line(at)).join("\n");
}

const twoDigits = (value: number): string => String(value).padStart(2, "0");

export function statusTable(): string {
  const rows = DEPOTS.flatMap((depot, row) =>
    SCANS.map(
      ([status, label], at) =>
        `  NF${row + 1}${twoDigits(at * 5)}: { status: "${status}", label: "${label}, ${depot}" },`,
    ),
  );
  return `export const NORDFRAKT_STATUSES: Record<string, { status: Status; label: string }> = {\n${rows.join("\n")}\n};`;
}

export function mailTemplates(): string {
  const templates = ["en", "nb", "sv"].flatMap((locale) =>
    SCANS.map(
      ([status, label], at) => `register("${locale}", "${status}", {
  subject: (shipment) => translate("${locale}", "${label}", { order: shipment.orderNumber }),
  html: (shipment, event) => layout("${locale}", progressBar(${at + 1}, 10), trackingLink(shipment, event)),
});`,
    ),
  );
  return `import { layout, progressBar, register, trackingLink, translate } from "./parts.js";\n\n${templates.join("\n\n")}`;
}

export function databaseSchema(): string {
  const tables = TABLES.map(
    (table) => `CREATE TABLE public.${table} (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    tenant_id uuid NOT NULL,
    attributes jsonb DEFAULT '{}'::jsonb NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL
);

ALTER TABLE ONLY public.${table} ADD CONSTRAINT ${table}_pkey PRIMARY KEY (id);
CREATE INDEX ${table}_tenant_created_idx ON public.${table} USING btree (tenant_id, created_at);`,
  );
  return tables.join("\n\n");
}

/** Every ninth delivery is slow, and the one after it is the carrier's retry of the same event. */
export function serverLog(): string {
  return lines(140, (at) => {
    const time = `2026-03-09T08:${twoDigits(10 + Math.floor(at / 6))}:${twoDigits((at % 6) * 10 + (at % 7))}Z`;
    const event = 88_100 + (at % 9 === 5 ? at - 1 : at);
    const took = at % 9 === 4 ? 5100 + at * 7 : 180 + ((at * 37) % 400);
    return `${time} info POST /webhooks/nordfrakt 204 ${took}ms event=evt_${event} attempt=${at % 9 === 5 ? 2 : 1}`;
  });
}

export function passingSuite(): string {
  const cases = lines(60, (at) => {
    const [status] = SCANS[at % SCANS.length] ?? [];
    return ` ✓ test/${SUITES[Math.floor(at / 12)]}.test.ts > ${status} at ${DEPOTS[at % 7]} ${2 + (at % 11)}ms`;
  });
  return ` RUN  v2.1.4 /srv/parcelpost

${cases}
 ✓ test/webhooks/retry.test.ts > webhook retries > sends one email when an event arrives twice 41ms
 ✓ test/webhooks/retry.test.ts > webhook retries > sends one email when two deliveries overlap 38ms

 Test Files  6 passed (6)
      Tests  62 passed (62)
   Duration  4.81s`;
}
