/** Over a file's name, in lower case. */
const SECRET_NAME_GLOBS = [
  ".env*",
  "*.env",
  "*.pem",
  "*.key",
  "*.p8",
  "*.p12",
  "*.pkcs12",
  "*.pfx",
  "*.ppk",
  "*.jks",
  "*.keystore",
  "*.kdbx",
  "*.tfstate",
  "*.tfstate.backup",
  "id_rsa*",
  "id_dsa*",
  "id_ecdsa*",
  "id_ed25519*",
  "credentials*",
  ".credentials*",
  "*_credentials.json",
  "*-credentials.json",
  ".git-credentials",
  "client_secret*.json",
  "service-account*.json",
  "service_account*.json",
  "*-adminsdk-*.json",
  "serviceaccountkey*.json",
  "key.properties",
  ".dev.vars",
  ".vault-token",
  "kubeconfig",
  ".netrc",
  "_netrc",
  ".pgpass",
  ".pypirc",
  ".htpasswd",
] as const;

const SECRET_NAME = new RegExp(
  `^(${SECRET_NAME_GLOBS.map((glob) => glob.replaceAll(".", "\\.").replaceAll("*", ".*")).join("|")})$`,
  "s",
);
const TEMPLATE = /[._-](example|sample|template|tmpl|tpl|dist|defaults?|schema)(\.|$)/;
/** Source, documents and pictures that are about credentials, public keys, and Rails' encrypted store. */
const HARMLESS_ENDING =
  /\.([cm]?[jt]sx?|pyi?|rb|go|rs|java|kts?|scala|swift|dart|cs|fs|c|cc|cpp|h|hpp|mm?|groovy|clj|lua|zig|erb|cshtml|razor|hbs|feature|php|exs?|vue|svelte|astro|html|s?css|sql|proto|graphql|mdx?|rst|svg|png|snap|map|pub|enc)$/;

/** Whether a file of this name usually holds a secret. Templates and source files do not. */
export function hasSecretName(path: string): boolean {
  const name = path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1).toLowerCase();
  return SECRET_NAME.test(name) && !TEMPLATE.test(name) && !HARMLESS_ENDING.test(name);
}
