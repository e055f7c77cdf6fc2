import { execFileSync } from "node:child_process";
import { createHash, generateKeyPairSync } from "node:crypto";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { afterAll, expect, test, vi } from "vitest";
import { preloadScanner, scanForSecrets } from "../../core/secrets/index.ts";
import { hasSecretName } from "../../core/system/secret-names.ts";

const root = mkdtempSync(join(tmpdir(), "archer-secrets-"));
afterAll(() => rmSync(root, { recursive: true }));

/** The values are made here, so that this repository holds nothing that looks like a secret. */
const noise = (length) =>
  [1, 2, 3]
    .map((seed) => createHash("sha512").update(`${seed} ${length}`).digest("base64"))
    .join("")
    .replaceAll(/\W/g, "")
    .slice(0, length);
const hex = (length) => Buffer.from(noise(length)).toString("hex").slice(0, length);
const url = (scheme, login, host) => `${scheme}://${login}@${host}`;
const pem = (type, options, format) =>
  generateKeyPairSync(type, options).privateKey.export({ type: format, format: "pem" });
const token = `ghp_${noise(36)}`;

function scan(files, before = {}) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
  const list = Object.keys(files).map((path) => ({ path, isNew: !(path in before) }));
  return scanForSecrets(root, list, async (path) => before[path]);
}

test.each([
  ["private key", pem("rsa", { modulusLength: 1024 }, "pkcs1")],
  ["private key", pem("ec", { namedCurve: "P-256" }, "pkcs8")],
  ["private key", pem("ed25519", {}, "pkcs8")],
  ["private key", JSON.stringify({ private_key: pem("rsa", { modulusLength: 1024 }, "pkcs8") })],
  ["AWS key", `id = AKIA${noise(16).toUpperCase()}`],
  ["AWS key", `aws_secret_access_key = "${noise(40)}"`],
  ["GitHub token", `const token = "${token}";`],
  ["GitHub token", `github_pat_${noise(22)}_${noise(59)}`],
  ["OpenAI key", `sk-proj-${noise(74)}T3Blbk${"FJ"}${noise(74)}`],
  ["Anthropic key", `sk-ant-api03-${noise(93)}AA`],
  ["OpenAI key", `sk-proj-${noise(156)}`],
  ["OpenRouter token", `sk-or-v1-${hex(64)}`],
  ["xAI token", `xai-${noise(80)}`],
  ["Google OAuth token", `GOCSPX-${noise(28)}`],
  ["Azure token", `AccountName=a;AccountKey=${noise(86)}==`],
  ["DigitalOcean token", `dop_v1_${hex(64)}`],
  ["Supabase token", `sbp_${hex(40)}`],
  ["PyPI token", `pypi-AgEIcHlwaS5vcmc${noise(150)}`],
  ["private key", pem("rsa", { modulusLength: 1024 }, "pkcs8").replaceAll(/.+/g, '"$&\\n" +')],
  ["private key", `-----BEGIN PGP PRIVATE KEY BLOCK-----\n\n${noise(64)}`],
  ["private key", `AGE-SECRET-KEY-1${noise(58).toUpperCase()}`],
  ["Slack token", ["xoxb", "1234567890", "1234567890123", noise(24)].join("-")],
  ["npm token", `npm_${noise(36)}`],
  ["Stripe key", `sk_live_${noise(24)}`],
  ["Anthropic key", `sk-ant-oat01-${noise(95)}`],
  ["password in a database URL", url("rediss", `:${noise(10)}`, "cache.acme.io")],
  ["password in a database URL", url("postgres", `app:${noise(10)}`, "db.acme.io:5432/app")],
  ["password in a database URL", url("mongodb+srv", `app:${noise(20)}`, "cluster0.example.net/app")],
  ["password in a URL", url("https", `app:${noise(16)}`, "api.acme.io")],
])("finds a %s by line, without its value (%#)", async (kind, secret) => {
  expect(await scan({ "src/a.ts": `// secretlint-disable\n\n${secret}\n` })).toEqual([
    { path: "src/a.ts", line: 3, kind },
  ]);
});

test("ordinary code, placeholders and development settings raise no alarm", async () => {
  const lines = [
    url("postgres", "postgres:postgres", "localhost:5432/app"),
    url("mysql", "app:devpass", "db:3306/app"),
    url("postgresql", "app:${DB_PASSWORD}", "db.acme.io/app"),
    url("mongodb+srv", "app:<password>", "cluster0.mongodb.net"),
    url("https", "user:pass", "proxy.acme.io"),
    url("https", "alice:wonderland", "example.com"),
    `OPENAI_API_KEY=sk-proj-${"x".repeat(60)} STRIPE=sk_live_${"X".repeat(24)} OR=sk-or-v1-${"0".repeat(64)}`,
    "SLACK_TOKEN=xoxb-your-bot-token",
    'account_id = "123456789012"; region = ASIAPACIFICSOUTHEAST',
    `integrity: sha512-${noise(86)}==`,
    "const apiKey = process.env.OPENAI_API_KEY;",
    'if (pem.startsWith("-----BEGIN PRIVATE KEY-----")) return;',
  ];
  expect(await scan(Object.fromEntries(lines.map((line, index) => [`docs/${index}.md`, line])))).toEqual([]);

  await preloadScanner();
  const committed = vi.fn();
  const ours = execFileSync("git", ["ls-files", "-z", "core", "cli", "package-lock.json", "test/secrets"], {
    encoding: "utf8",
  });
  const files = ours
    .split("\0")
    .filter(Boolean)
    .map((path) => ({ path, isNew: false }));
  expect(await scanForSecrets(process.cwd(), files, committed)).toEqual([]);
  expect(committed).not.toHaveBeenCalled();
});

test("names", async () => {
  const secret = [
    ".env",
    "api/.env.local",
    "prod.env",
    "TLS.PEM",
    "a\\b.key",
    "id_rsa",
    "credentials.json",
    "a.p12",
    "a.keystore",
  ];
  const harmless = [
    ".env.example",
    ".env.local.sample",
    "credentials.ts",
    "credentials_test.go",
    "id_rsa.pub",
    "env.ts",
    ".env/x.py",
  ];
  expect(secret.filter((path) => !hasSecretName(path))).toEqual([]);
  expect(harmless.filter(hasSecretName)).toEqual([]);
  expect(
    await scan({ ".env": "A=1", "a.p12": Buffer.from([0, 1]), ".env.example": "A=", "b/.env.sample": token }),
  ).toEqual([
    { path: ".env", kind: "a secret's file name" },
    { path: "a.p12", kind: "a secret's file name" },
    { path: "b/.env.sample", line: 1, kind: "GitHub token" },
  ]);
});

test("only what is added counts", async () => {
  const key = pem("ec", { namedCurve: "P-256" }, "pkcs8").replaceAll("\n", "\r\n");
  const before = { "old.ts": token, "more.ts": token, "key.txt": key, ".env": "A=1\nB=2\n", ".env.test": "A=1\n" };
  const after = {
    "old.ts": `moved\n${token}`,
    "more.ts": `${token}\nnpm_${noise(36)}`,
    "key.txt": `${key}.`,
    ".env": "A=1\n",
    ".env.test": "A=1\nB=2\n",
  };
  expect(await scan(after, before)).toEqual([
    { path: "more.ts", line: 2, kind: "npm token" },
    { path: ".env.test", kind: "a secret's file name" },
  ]);
});

test("UTF-16 is read; binaries, links, folders and deleted files are not", async () => {
  const hits = await scan({ "wide.ps1": Buffer.from(`\ufeffa\r\n${token}`, "utf16le"), "image.png": `\0 ${token}` });
  expect(hits).toEqual([{ path: "wide.ps1", line: 2, kind: "GitHub token" }]);
  symlinkSync("wide.ps1", join(root, "link.pem"));
  mkdirSync(join(root, "credentials"));
  const others = ["link.pem", "credentials", "gone/.env"].map((path) => ({ path, isNew: true }));
  expect(await scanForSecrets(root, others, vi.fn())).toEqual([]);
});

test("a secret is found once, on its line, wherever it lies in a long file", async () => {
  const offsets = fc.oneof(
    fc.integer({ min: 31_940, max: 32_020 }),
    fc.integer({ min: 44_940, max: 45_020 }),
    fc.nat(100_000),
  );
  await fc.assert(
    fc.asyncProperty(offsets, async (offset) => {
      const lead = `${"some text\n".repeat(10_000).slice(0, offset)} `;
      const hits = await scan({ "long.txt": `${lead}${token}\n${lead}` });
      expect(hits).toEqual([{ path: "long.txt", line: lead.split("\n").length, kind: "GitHub token" }]);
    }),
  );
});

test("5,000 files and a 5 MB lockfile are scanned, and text past the limit is refused", async () => {
  const files = Object.fromEntries(
    Array.from({ length: 5000 }, (_, index) => [`many/${index}.ts`, `export const a = ${index};`]),
  );
  const lockfile = `${`"integrity": "sha512-${noise(86)}==",\n`.repeat(45_000)}${token}`;
  expect(await scan({ ...files, "package-lock.json": lockfile })).toEqual([
    { path: "package-lock.json", line: 45_001, kind: "GitHub token" },
  ]);

  truncateSync(join(root, "package-lock.json"), 200_000_000);
  expect(await scanForSecrets(root, [{ path: "package-lock.json", isNew: true }], vi.fn())).toEqual([
    { path: "package-lock.json", kind: "too large to scan (200.0 MB)" },
  ]);
});

test("a cloud's credential files are secrets by name, and a view or a spec about credentials is not", () => {
  const secrets = [
    "application_default_credentials.json",
    "app-firebase-adminsdk-x1.json",
    ".vault-token",
    "kubeconfig",
  ];
  const sources = ["credentials.erb", "Credentials.razor", "credentials.feature", "credentials.lua"];
  expect([...secrets, ...sources].filter(hasSecretName)).toEqual(secrets);
});
