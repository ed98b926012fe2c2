import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { getEngine } from "../../src/bindings/engines.ts";
import { buildLedger } from "../../src/ledger/ledger.ts";
import { findCallSecrets, findSecrets, maskerOf, maskSecrets, maskSpans } from "../../src/ledger/secrets.ts";
import { linesOf, wholeOf } from "../../src/span.ts";
import { ENGINE_NAMES, NO_WEIGHTS } from "../bindings/support.ts";
import { begin, packet } from "../support/talk.ts";

// Keys are put together here, so that no scanner finds one in this file.
const random = (length: number): string => "q7Zp2Lx9Vb4Nw8Rt".repeat(8).slice(0, length);
const COMMIT = "9c41e07b5d3a8f2e6c1b0a9d8e7f6a5b4c3d2e1f";
const KEY_LINES = [random(64), random(64), "Ab1="];
const pem = (lineBreak: string): string =>
  [
    "-----BEGIN RSA PRIVATE",
    `KEY-----${lineBreak}${KEY_LINES.join(lineBreak)}${lineBreak}-----END RSA PRIVATE`,
    "KEY-----",
  ].join(" ");

const VENDOR_KEYS = [
  ...[
    "sk-ant-api03-",
    "sk-proj-",
    "sk_live_",
    "sk-",
    "ghp_",
    "github_pat_",
    "glpat-",
    "AIza",
    "ya29.",
    "xoxb-",
    "npm_",
  ],
  ...[
    "pypi-AgE",
    "dckr_pat_",
    "hf_",
    "gsk_",
    "xai-",
    "whsec_",
    "lin_api_",
    "hvs.",
    `SG.${random(22)}.`,
    `eyJ${random(12)}.eyJ${random(20)}.`,
  ],
].map((prefix) => prefix + random(36));

/** `§` stands for the secret. */
const PLACES: [string, string][] = [
  ...[...VENDOR_KEYS, `AKIA${random(16).toUpperCase()}`].map((key): [string, string] => ["found § in the log", key]),
  ['"line\\n§"', VENDOR_KEYS[4]],
  ["postgres://shop:§@db:5432/shop", "p@ss!w0rd"],
  ["redis://:§@cache", "letmein"],
  ["https://§@example.com/shop.git", random(40)],
  ["https://example.com/v1?key=§&page=2", random(24)],
  ["https://example.com/blob?sv=1&sig=§", random(30)],
  ["https://api.telegram.org/file/bot123456789:§/photos/1.jpg", random(35)],
  ["https://hooks.slack.com/services/§", `T0/B0/${random(24)}`],
  ['curl -H "Authorization: Bearer §" example.com', "abc.def-ghi"],
  ['{"Authorization": "Basic §"}', "dXNlcjpwYXNz"],
  ["Authorization: §", random(20)],
  ["send Bearer § along", random(20)],
  ["Cookie: §", `session=${random(12)}; theme=dark`],
  ["curl -s -u admin:§ example.com", "letmein"],
  ["mysql -u root -p§ shop", "letmein"],
  ["docker login -u shop -p § example.com", "letmein"],
  [`GIT_COMMIT=${COMMIT}\nDB_PASSWORD=§\nHOME=/home/dev`, "letmein"],
  ["export AWS_SECRET_ACCESS_KEY='§'", `${random(20)}/${random(19)}`],
  ["AWS_SECRET_ACCESS_KEY=§", `/${random(20)}/${random(18)}`],
  ["DB_PASSWORD=§", "$ecr3t!x"],
  ["export ADMIN_PW=§ && make", "letmein"],
  ["DB_PASSWORD=§", "my-dog-rex9"],
  ["PGPASSWORD=§ psql", "letmein"],
  ["DEPLOY_TOKEN=§", COMMIT],
  ["STRIPE_KEY=§", random(24)],
  ["SECRET_KEY_PROD=§", random(24)],
  ...["PAYMENTS_SK=§", "PAYMENTS_SK_LIVE=§", "wifi_psk: §", "ADMIN_JWT=§", "HASH_SALT='§'", "PHPSESSID=§; path=/"].map(
    (place): [string, string] => [place, random(24)],
  ),
  ["export SESSION_COOKIE=§ && make", `s%3A${random(24)}.${random(27)}`],
  ['{"adminCookie": "§"}', `sid=${COMMIT}; theme=dark`],
  ['curl --cookie "§" example.com', `sid=${random(20)}`],
  ["TEST_LOGIN=§ npm test", "ada:letmein"],
  ["BASIC_AUTH=§", "ada:letmein"],
  ["smoke:\n  login: §", "ada@example.com:hunter2"],
  ["//registry.example.com/:_authToken=§", "0b6f2c1e-7d3a-4c58-9e21-5a8d7f0c3b94"],
  ["deploy --password § --force", "hunter2"],
  ["deploy --token=§", random(20)],
  ["see [the report](https://h.example/r.pdf?token=§).", random(17)],
  ["<https://h.example/login?user=ada&password=§>", "hunter2"],
  ["<loc>https://h.example/feed?api_key=§</loc>", random(24)],
  ["retrying [access_token=§]", random(24)],
  ["Server=db;Password=§;Database=shop", "hunter2"],
  ['{"client_secret": "§", "id": 4}', "open-sesame"],
  ['{\\"password\\":\\"§\\"}', "hunter2"],
  ['password = "§"', "correct horse battery"],
  ['api_key: str = "§"', "open-sesame"],
  ['const token = "§";', random(20)],
  ['os.Setenv("API_KEY", "§")', random(20)],
  ["db:\n  password: §\n  port: 5432", "letmein"],
  ["db:\n  password: §", "Tr0ub4dor&3"],
  ["spring.datasource.password=§", "letmein"],
  ["- name: DB_PASSWORD\n  value: §", "hunter2"],
  ["<password>§</password>", "letmein"],
  ["<wsse:Password>§</wsse:Password>", "letmein"],
  ["<token>§</token>", random(20)],
  ['<add key="ClearTextPassword" value="§"/>', "letmein"],
  ['source.setPassword("§");', "letmein"],
  ['builder.password("§")', "letmein"],
  [':password => "§"', "letmein"],
  ["jdbc:oracle:thin:shop/§@db:1521", "letmein"],
  ["redis-cli -h cache -a § ping", "letmein"],
  ["dotnet nuget push shop.nupkg -k § -s feed", random(20)],
  ['dotnet user-secrets set "Db:Password" "§"', "correct horse"],
  ["dotnet user-secrets set Db:Password § --project web", "letmein"],
  ["cargo login §", random(32)],
  ["mvn -Dsonar.login=§ verify", COMMIT],
  ["keytool -list -storepass § -v", "letmein"],
  ["keytool -destkeypass §", "letmein"],
  ["CREATE USER shop WITH PASSWORD '§';", "letmein"],
  ["CREATE USER shop IDENTIFIED BY '§';", "letmein"],
  ["machine example.com login shop password §", "letmein"],
  ["{ password: \u001b[32m'§'\u001b[39m }", "hunter2"],
  ['{"stdout":"machine example.com\\n  login shop\\n  password §\\n"}', "hunter2"],
  ["machine example.com\n  login shop\n  password §\n", "hunter2"],
  ["gem key §", `rubygems_${"a1b2c3".repeat(8)}`],
  ...[
    "contraseña: §",
    "la contraseña es §.",
    "Passwort: §",
    "Kennwort=§",
    "mot de passe : §",
    "senha: §",
    "Пароль: §",
    "密码：§，谢谢",
    "密碼是§",
    "パスワードは§です",
    "비밀번호: §",
  ].map((place): [string, string] => [place, "hunter2"]),
  ["my password is §.", "hunter2"],
  ["my password is §", "swordfish"],
  ["The password for staging is §, don't share it", "Tr0ub4dor&3"],
  ['the passphrase is "§"', "correct horse"],
  ...[
    "ok, pw is §",
    "ssh root@box.example, pwd §",
    'test account: qa@example.com, password "§"',
    "user ada password §, try again",
    "I reset the password to §.",
    "changed the admin password for staging to `§`",
    "the admin login is ada@example.com / §",
    "log in as ada / § please",
    "sign in with ada@example.com and §",
    "账号 admin 密码 §",
  ].map((place): [string, string] => [place, "hunter2"]),
  ...["use this key § for now", "token - §", "heres the api key\n§", "my token for staging:\r\n\r\n§\r\nthanks"].map(
    (place): [string, string] => [place, random(32)],
  ),
  ["here is the key:\n\n§", COMMIT],
  ...[
    "echo '§' | sudo -S apt install jq",
    "echo § | npx wrangler secret put API_KEY",
    'printf "%s" "§" | docker login -u ada --password-stdin',
    "echo -n § | gcloud secrets create db --data-file=-",
    "vercel env add PAYMENTS production <<< §",
    "gh secret set DB_PASS --body §",
    'gh secret set DB_PASS -R ada/shop -b "§"',
    "mongosh -u root -p § --eval 'db.stats()'",
    "mariadb -p§ shop",
    "az login --service-principal -u ada -p §",
    "sqlcmd -S db -U sa -P '§' -Q 'select 1'",
    "aws configure set aws_secret_access_key §",
    "npm config set //registry.example.com/:_authToken §",
    "git config --global github.token §",
    "await page.getByRole('textbox', { name: 'Password' }).fill('§');",
    "cy.get('[name=password]').type('§')",
    'driver.find_element(By.ID, "password").send_keys("§")',
    "page.fill('#password', '§')",
    "browser fill '#password' '§'",
  ].map((place): [string, string] => [place, "letmein"]),
  [pem("\n").replace(KEY_LINES.join("\n"), "§"), KEY_LINES.join("\n")],
  [pem("\\n").replace(KEY_LINES.join("\\n"), "§"), KEY_LINES.join("\\n")],
  [`${pem("\n").split("\n")[0]}\n§\n\nThat is all that was printed.`, KEY_LINES[0]],
];

const CLEAN = [
  `commit ${COMMIT}`,
  "session 0b6f2c1e-7d3a-4c58-9e21-5a8d7f0c3b94",
  "token = getToken()",
  "apiKey: string",
  "password: Optional[str] = None",
  "password: userPassword,",
  "connect(password=password, token=self.token)",
  "connect(host, password=pwd2)",
  "const secret = process.env.JWT_SECRET;",
  "max_tokens: 4096",
  "API_KEY=$API_KEY",
  'curl -H "Authorization: Bearer $TOKEN"',
  ["token: $", "{{ secrets.DEPLOY_TOKEN }}"].join(""),
  "API_KEY=<your key>",
  "API_KEY=your-key-here",
  'password = ""',
  "TOKEN_URL=https://example.com/oauth2/token",
  "PASSWORD_FILE=/run/secrets/db1",
  "PRIVATE_KEY=./keys/id_ed25519",
  "PWD=/home/dev/shop2",
  `cache_key: ${COMMIT}`,
  'key: "user123profile"',
  'if (password == "") return',
  'password: "Enter your password"',
  "--- PASS: TestOAuth2With3Scopes (0.00s)",
  "Use Bearer authentication; the password is required and the token is expired.",
  "Pass the --token flag, or set --password on the command line.",
  "https://example.com:8080/a@b and git@example.com:shop.git",
  ["<password>$", "{env.DB_PASSWORD}</password>"].join(""),
  "<key>CFBundleVersion</key> <token>identifier</token>",
  "Promise<Password>, or <b>Password</b>",
  '<input name="password" value="">',
  'getPassword("database") + setToken("next")',
  "jdbc:oracle:thin:@db:1521/shop",
  "redis-cli ping; ls -a src",
  "run cargo login beforehand",
  "rows are identified by 'name'",
  "\tpassword *string",
  "  password VARCHAR(255),",
  "the machine needs password rotation",
  "Passwort: erforderlich",
  "密码：至少8个字符",
  "disk-live-migration-of-everything",
  "set the password to base64 first, then hash the password sha256-style",
  "the password reset2fa.ts test, and password src/v2/form",
  "change the password field to required",
  "login with Google and Auth0, or log in as admin / editor",
  "the key useOAuth2TokenForStorageBucket is unused",
  "the cache key\nsrc/components/CheckoutForm2",
  "docker run --name mongo -p 27017:27017 mongo",
  'echo "$TOKEN" | gh auth login --with-token',
  "gh secret set DB_PASS --body $DB_PASS",
  `the commit that broke token refresh:\n${COMMIT}`,
  "primary key 507f1f77bcf86cd799439011, and secret shop-tls-7d9f8c6b5d4x2k not found",
  "Login is broken with node18 / chrome120, and reset password e2e-test fails",
  "cargo test --features mongo -p shop-core",
  "docker run --name mariadb -p3306:3306 mariadb && mkdir -pv data",
  "aws configure set region eu-west-1",
  "the config set the token to null",
  "SESSION_COOKIE=__Secure-shop.session-v2",
  "SESSION_COOKIE_SECURE=true USE_COOKIES=1",
  `COOKIE_NAME=${random(20)}`,
  `SESSION_COOKIE=tmp/${random(20)}/jar.txt`,
  'document.cookie = "theme=dark; max-age=31536000"',
  "TEST_LOGIN=ada.lovelace1815@example.com",
  "TEST_LOGIN=e2e_k8s_admin_user",
  "GITHUB_LOGIN=adalovelace18151210",
  "TEST_LOGIN=$USER:$PASSWORD",
  "TEST_LOGIN=ada:$PASSWORD",
  "SSO_LOGIN=localhost:8080 SSH_LOGIN=ada@shop:/srv/shop AUTH=keycloak:24.0.1",
  '{"login": "accounts:login", "last_login": "2031-01-02T03:04:05Z"}',
  "login: handleLoginWithOAuth2Provider,",
  `login: "fixed in ${COMMIT}"`,
  `GSI1_SK=ORDER#${random(20)}`,
  `TASK=${random(20)} MY_SKILL=${random(20)}`,
  "const salt = randomBytes(16);",
  'const EVENT_LOGIN = "auth:login";',
  "IMAGE_AUTH=keycloak:latest",
  "Credentials: arn:aws:iam::123456789012:role/gateway",
  "auth: middleware.ts:42:13",
  `feature/login: ${COMMIT}`,
];

it.each(PLACES)("masks the secret in %j", (place, secret) => {
  const masked = maskSecrets(place.split("§").join(secret));
  expect(masked).toBe(place.replace("§", "[masked]"));
  expect(findSecrets(masked)).toEqual([]);
});

it.each(CLEAN)("leaves %j alone", (text) => {
  expect(maskSecrets(text)).toBe(text);
});

it("masks a call's argument by its name", () => {
  const text = "login\nshop\nletmein";
  const secrets = findCallSecrets(text, { user: "shop", auth: { password: "letmein" } });
  expect(maskSpans(text, wholeOf(text), secrets)).toBe("login\nshop\n[masked]");
});

it.each([
  { element: "Password textbox", ref: "e12", text: "letmein" },
  {
    fields: [
      { name: "Login", value: "shop" },
      { name: "Password", value: "letmein" },
    ],
  },
])("masks what is typed into a password field by %j", (input) => {
  const text = "shop\nletmein";
  expect(maskSpans(text, wholeOf(text), findCallSecrets(text, input))).toBe("shop\n[masked]");
});

describe("in any mix of lines", () => {
  const line = fc.constantFrom(...PLACES.map(([place, secret]) => place.split("§").join(secret)), ...CLEAN);
  const texts = fc.array(line, { minLength: 1, maxLength: 8 }).map((lines) => lines.join("\n"));

  it("a slice is masked as it is in the whole text", () => {
    const property = fc.property(texts, fc.nat(), fc.nat(60), (text, place, length) => {
      const start = place % text.length;
      const span = { start, end: Math.min(text.length, start + length) };
      expect(maskSecrets(text, span)).toBe(maskSpans(text, span, findSecrets(text)));
    });
    fc.assert(property, { seed: 1, numRuns: 2000 });
  });

  it("many slices of a long text are each masked as in the whole, whether its lines are short or long", () => {
    const filler = fc.constantFrom("\n", " ", "word\n".repeat(700), " word".repeat(700), " word".repeat(4000));
    const longTexts = fc.array(fc.tuple(filler, fc.constant("\n"), line), { maxLength: 8 });
    const property = fc.property(longTexts, fc.boolean(), (pieces, joined) => {
      const text = pieces.map(([before, gap, secret]) => before + (joined ? " " : gap) + secret).join("\n");
      const [secrets, mask] = [findSecrets(text), maskerOf(text)];
      for (const { start, end } of secrets) {
        for (const span of [
          { start: start + 1, end: end - 1 },
          { start: Math.max(0, start - 9), end: start + 2 },
        ]) {
          expect(mask(span)).toBe(maskSpans(text, span, secrets));
        }
      }
    });
    fc.assert(property, { seed: 1, numRuns: 200 });
  });

  it.each(ENGINE_NAMES)("the %s scan's hints hide no secret, whoever wrote it", (engine) => {
    const readers = { engine: getEngine(engine), weights: NO_WEIGHTS, readPacket: () => [] };
    const roles = fc.constantFrom("user", "assistant", "system");
    const property = fc.property(texts, roles, (text, role) => {
      const [origin] = buildLedger([{ role, parts: [{ type: "text", text }], position: {} }], readers, {}).origins;
      const secrets = findSecrets(text);
      for (const span of [wholeOf(text), ...linesOf(text, wholeOf(text)), ...secrets]) {
        expect(origin.masked(span)).toBe(maskSpans(text, span, secrets));
      }
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });

  it("spans are sorted and disjoint, and masking twice changes nothing", () => {
    const property = fc.property(texts, (text) => {
      const offsets = findSecrets(text).flatMap(({ start, end }) => [start, end]);
      expect(offsets).toEqual([...new Set(offsets)].sort((first, second) => first - second));
      expect(maskSecrets(maskSecrets(text))).toBe(maskSecrets(text));
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });
});

it("keeps a secret out of the subject of what was done", () => {
  const text = packet(begin().run("gh secret set DB_PASS --body 'open sesame'", "Set Actions secret DB_PASS"));
  expect(text).toContain("repository changed");
  expect(text).not.toContain("sesame");
});
