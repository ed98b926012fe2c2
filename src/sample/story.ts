import { databaseSchema, mailTemplates, passingSuite, serverLog, statusTable } from "./bulk.ts";
import { CARRIER, CLAIM, HANDLER, MANIFEST, MIGRATION, PRUNE, ROUTE, STORE, TEST } from "./files.ts";
import { agent, type Beat, edit, fail, read, run, search, todo, user, write } from "./script.ts";

const TASKS = [
  "Add the webhook_events table",
  "Pass each carrier's event id through",
  "Claim the event before sending mail",
  "Test repeated and overlapping deliveries",
];
const FOLLOW_UP = ["Write the prune job", "Schedule it nightly", "Test the 30-day boundary"];
const RETRY_TEST = "pnpm vitest run test/webhooks/retry.test.ts";

function investigation(): Beat[] {
  return [
    user(
      "Customers get the same shipping email two or three times (SHIP-412). Find out why and fix it.\n" +
        "Don't touch src/legacy/, the warehouse scanners still import it.\nUse pnpm, never npm.",
    ),
    agent("I'll trace how a carrier's event becomes an email."),
    run("git status --short --branch", "## main...origin/main"),
    read("package.json", MANIFEST),
    search(
      "mailer.send",
      "src/webhooks/handle-event.ts:15:  await mailer.send({\nsrc/legacy/notify.js:31:  mailer.send(note);",
    ),
    read("src/webhooks/handle-event.ts", HANDLER),
    read("src/webhooks/route.ts", ROUTE),
    read("src/mail/templates.ts", mailTemplates()),
    agent("Maybe two status codes map to the same template. Let me check the carrier's table."),
    read("src/carriers/nordfrakt.ts", CARRIER),
    read("src/carriers/nordfrakt-statuses.ts", statusTable()),
    agent("The codes look fine. Let me see what really arrives."),
    run("tail -n 140 logs/staging.log", serverLog()),
    run("grep -c attempt=2 logs/staging.log", "1312"),
    agent(
      "The cause is retries: Nordfrakt sends an event again when we take over 5 s to answer, and " +
        "`handleTrackingEvent` mails on every delivery. Staging logged 1312 second attempts.",
    ),
    read("src/shipments/store.ts", STORE),
    read("db/schema.sql", databaseSchema()),
    run("redis-cli config get maxmemory-policy", "maxmemory-policy\nallkeys-lru"),
    agent(
      "We need to remember which events we have handled. Where should that live?\n\n" +
        "A. A Redis key per event, with a TTL\nB. A Postgres table with a unique key on (carrier, event_id)",
    ),
    user("B. And keep answering 204 to duplicates, or Nordfrakt disables the endpoint."),
  ];
}

function fix(): Beat[] {
  return [
    agent(
      "We'll use Postgres rather than Redis, because Redis runs with allkeys-lru here and could evict a key " +
        "before the last retry arrives.",
    ),
    todo(TASKS, 0),
    run("git switch -c fix/duplicate-emails", "Switched to a new branch 'fix/duplicate-emails'"),
    write("db/migrations/20260309_webhook_events.sql", MIGRATION),
    fail(
      "pnpm migrate --env test",
      "Incorrect Usage: flag provided but not defined: -env\n ELIFECYCLE  Command failed.",
    ),
    run("pnpm dbmate --env TEST_DATABASE_URL up", "Applying: 20260309_webhook_events.sql\nWriting: ./db/schema.sql"),
    todo(TASKS, 1),
    edit("src/carriers/types.ts", "  carrier: string;", "  carrier: string;\n  eventId: string;"),
    agent("The key must be `event_id`, not `delivery_id`, since `delivery_id` changes with every attempt."),
    edit("src/carriers/nordfrakt.ts", "const { parcel, code,", "const { event_id: eventId, parcel, code,"),
    edit("src/carriers/nordfrakt.ts", '{ carrier: "nordfrakt",', '{ carrier: "nordfrakt", eventId,'),
    fail(
      "pnpm tsc --noEmit",
      "src/carriers/swiftbox.ts(19,5): error TS2741: Property 'eventId' is missing in type 'TrackingEvent'.",
    ),
    edit("src/carriers/swiftbox.ts", '{ carrier: "swiftbox",', '{ carrier: "swiftbox", eventId: body.uid,'),
    run("pnpm tsc --noEmit", ""),
    todo(TASKS, 2),
    write("src/webhooks/claim-event.ts", CLAIM),
    edit(
      "src/webhooks/handle-event.ts",
      "  if (!shipment) return;",
      "  if (!shipment) return;\n  if (!(await claimEvent(db, event.carrier, event.eventId))) return;",
    ),
    edit("src/webhooks/handle-event.ts", 'store.js";', 'store.js";\nimport { claimEvent } from "./claim-event.js";'),
    todo(TASKS, 3),
    write("test/webhooks/retry.test.ts", TEST),
    fail(
      RETRY_TEST,
      " FAIL  test/webhooks/retry.test.ts > webhook retries > sends one email when two deliveries overlap\n" +
        "AssertionError: expected [ {…}, {…} ] to have a length of 1 but got 2\n ❯ test/webhooks/retry.test.ts:15:31\n\n" +
        " Test Files  1 failed (1)\n      Tests  1 failed | 1 passed (2)",
    ),
    agent("`claimEvent` has a race: both deliveries pass the select before either inserts. The insert must decide."),
    edit(
      "src/webhooks/claim-event.ts",
      CLAIM.slice(CLAIM.indexOf("  const seen")),
      `  const row = db({ carrier, event_id: eventId });\n  const { count } = await db\`insert into webhook_events \${row} on conflict do nothing\`;\n  return count === 1;\n}`,
    ),
    run(
      RETRY_TEST,
      " ✓ test/webhooks/retry.test.ts (2 tests) 84ms\n\n Test Files  1 passed (1)\n      Tests  2 passed (2)",
    ),
    run("pnpm vitest run --reporter verbose", passingSuite()),
    run("pnpm lint", "> parcelpost@ lint /srv/parcelpost\n> eslint src test"),
    todo(TASKS, 4),
    agent("A repeated event now gets a 204 and no email, even when two deliveries overlap. All 62 tests pass."),
  ];
}

function followUp(): Beat[] {
  return [
    user("Good. Commit and push it, but never push to main."),
    run(
      'git add -A && git commit -m "Handle each carrier event once"',
      "[fix/duplicate-emails 4be19d2] Handle each carrier event once\n 8 files changed, 54 insertions(+), 3 deletions(-)",
    ),
    run(
      "git push -u origin fix/duplicate-emails",
      "To git.example.com:shop/parcelpost.git\n * [new branch]      fix/duplicate-emails -> fix/duplicate-emails",
    ),
    agent("Pushed 4be19d2 to fix/duplicate-emails."),
    user("That table will grow forever. Add a nightly job that deletes rows older than 30 days."),
    todo(FOLLOW_UP, 0),
    search("schedule\\(", 'src/jobs/index.ts:6:schedule("0 2 * * *", expireLabels);'),
    write("src/jobs/prune-webhook-events.ts", PRUNE),
    todo(FOLLOW_UP, 1),
    edit("src/jobs/index.ts", "expireLabels);", 'expireLabels);\nschedule("30 2 * * *", pruneWebhookEvents);'),
    fail("pnpm tsc --noEmit", "src/jobs/index.ts(7,24): error TS2304: Cannot find name 'pruneWebhookEvents'."),
  ];
}

export function story(): Beat[] {
  return [...investigation(), ...fix(), ...followUp()];
}
