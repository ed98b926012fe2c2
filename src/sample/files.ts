/** The invented project's source files, as the agent reads and writes them. */

export const MANIFEST = `{
  "name": "parcelpost",
  "private": true,
  "type": "module",
  "packageManager": "pnpm@9.12.0",
  "scripts": { "dev": "tsx watch src/server.ts", "test": "vitest", "lint": "eslint src test", "migrate": "dbmate up" },
  "dependencies": { "fastify": "^5.1.0", "ioredis": "^5.4.1", "postgres": "^3.4.5", "zod": "^3.23.8" },
  "devDependencies": { "dbmate": "^2.22.0", "eslint": "^9.14.0", "typescript": "^5.6.3", "vitest": "^2.1.4" }
}`;

export const ROUTE = `import type { FastifyInstance } from "fastify";
import { carriers } from "../carriers/index.js";
import { handleTrackingEvent } from "./handle-event.js";
import { verifySignature } from "./signature.js";

export async function webhookRoutes(app: FastifyInstance) {
  app.post<{ Params: { carrier: string } }>("/webhooks/:carrier", async (request, reply) => {
    const carrier = carriers.get(request.params.carrier);
    if (!carrier) return reply.code(404).send({ error: "unknown carrier" });

    const signature = request.headers[carrier.signatureHeader];
    if (!verifySignature(carrier.secret, request.rawBody, signature)) {
      request.log.warn({ carrier: carrier.name }, "bad webhook signature");
      return reply.code(401).send({ error: "bad signature" });
    }

    const event = carrier.parse(request.body);
    await handleTrackingEvent(app.db, app.mailer, event);
    return reply.code(204).send();
  });
}`;

export const HANDLER = `import type { Sql } from "postgres";
import type { TrackingEvent } from "../carriers/types.js";
import type { Mailer } from "../mail/mailer.js";
import { templateFor } from "../mail/templates.js";
import { findShipment, recordStatus } from "../shipments/store.js";

export async function handleTrackingEvent(db: Sql, mailer: Mailer, event: TrackingEvent) {
  const shipment = await findShipment(db, event.carrier, event.trackingNumber);
  if (!shipment) return;

  await recordStatus(db, shipment.id, event.status, event.occurredAt);

  const template = templateFor(event.status, shipment.locale);
  if (!template) return;
  await mailer.send({
    to: shipment.email,
    subject: template.subject(shipment),
    html: template.html(shipment, event),
  });
}`;

export const STORE = `import type { Sql } from "postgres";
import type { Status } from "../carriers/types.js";

export interface Shipment {
  id: string;
  orderNumber: string;
  email: string;
  locale: string;
  status: Status;
}

export async function findShipment(db: Sql, carrier: string, trackingNumber: string) {
  const [shipment] = await db<Shipment[]>\`
    select s.id, o.number as "orderNumber", c.email, c.locale, s.status
    from shipments s
    join orders o on o.id = s.order_id
    join customers c on c.id = o.customer_id
    where s.carrier = \${carrier} and s.tracking_number = \${trackingNumber}\`;
  return shipment;
}

export async function recordStatus(db: Sql, shipmentId: string, status: Status, at: Date) {
  await db\`insert into shipment_history (shipment_id, status, at) values (\${shipmentId}, \${status}, \${at})\`;
  await db\`update shipments set status = \${status}, updated_at = now() where id = \${shipmentId}\`;
}`;

export const CARRIER = `import { z } from "zod";
import { NORDFRAKT_STATUSES } from "./nordfrakt-statuses.js";
import type { Carrier } from "./types.js";

const payload = z.object({
  delivery_id: z.string(), // new for every attempt
  event_id: z.string(),
  parcel: z.object({ number: z.string(), weight_grams: z.number().optional() }),
  code: z.string(),
  timestamp: z.coerce.date(),
});

export const nordfrakt: Carrier = {
  name: "nordfrakt",
  signatureHeader: "x-nordfrakt-signature",
  secret: process.env.NORDFRAKT_WEBHOOK_SECRET!,
  parse(body) {
    const { parcel, code, timestamp } = payload.parse(body);
    const status = NORDFRAKT_STATUSES[code]?.status ?? "in_transit";
    return { carrier: "nordfrakt", trackingNumber: parcel.number, status, occurredAt: timestamp };
  },
};`;

export const MIGRATION = `-- migrate:up
create table webhook_events (
  carrier text not null,
  event_id text not null,
  received_at timestamptz not null default now(),
  primary key (carrier, event_id)
);

-- migrate:down
drop table webhook_events;`;

export const CLAIM = `import type { Sql } from "postgres";

/** True for the first delivery of an event. */
export async function claimEvent(db: Sql, carrier: string, eventId: string) {
  const seen = await db\`select 1 from webhook_events where carrier = \${carrier} and event_id = \${eventId}\`;
  if (seen.length > 0) return false;
  await db\`insert into webhook_events (carrier, event_id) values (\${carrier}, \${eventId}) on conflict do nothing\`;
  return true;
}`;

export const TEST = `import { describe, expect, it } from "vitest";
import { deliver, shipped, withApp } from "./support.js";

describe("webhook retries", () => {
  it("sends one email when an event arrives twice", () =>
    withApp(async (app) => {
      await deliver(app, shipped("evt_1"));
      await deliver(app, shipped("evt_1"));
      expect(app.mailer.sent).toHaveLength(1);
    }));

  it("sends one email when two deliveries overlap", () =>
    withApp(async (app) => {
      await Promise.all([deliver(app, shipped("evt_2")), deliver(app, shipped("evt_2"))]);
      expect(app.mailer.sent).toHaveLength(1);
    }));
});`;

export const PRUNE = `import type { Sql } from "postgres";

const RETENTION_DAYS = 30;

export async function pruneWebhookEvents(db: Sql) {
  const { count } = await db\`delete from webhook_events where received_at < now() - \${RETENTION_DAYS} * interval '1 day'\`;
  return count;
}`;
