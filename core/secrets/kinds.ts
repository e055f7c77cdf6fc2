/** By secretlint's rule. The others read well as `<rule> token`. */
export const KINDS: Record<string, string> = {
  aws: "AWS key",
  privatekey: "private key",
  github: "GitHub token",
  gitlab: "GitLab token",
  openai: "OpenAI key",
  anthropic: "Anthropic key",
  slack: "Slack token",
  basicauth: "password in a URL",
  "database-connection-string": "password in a database URL",
  stripe: "Stripe key",
};

/** This machine, a container's service name, or a name reserved for examples. */
const NO_REAL_HOST =
  /^([\w-]+|127(\.\d+){3}|0\.0\.0\.0|host\.docker\.internal|(.*\.)?(example(\.(com|org|net))?|test|invalid|localhost))$/i;
const PLACEHOLDER =
  /^(<.*>|\[.*\]|\*+|%s|\$\w+|(my|your|test|db)?[_-]?(pass(word|wd)?|pwd|secret|token)\d{0,3}|change[_-]?me)$/i;

/** A false alarm stops an unattended run, and these are in most projects' docs, tests and compose files. */
export function isFalseAlarm(rule: string, message: string, value: string): boolean {
  switch (rule) {
    case "aws":
      // An account's number is no secret, and a word in capitals such as a region's name is no key.
      return message === "AWSAccountID" || (message === "AWSAccessKeyID" && !/^(AKIA|ASIA.*\d)/.test(value));
    case "slack":
      return !/\d{6}|^https/.test(value) || value.includes("/T00000000/");
    case "basicauth":
    case "database-connection-string": {
      const [, password = "", host = ""] = /:\/\/[^:]*:([^@]*)@([\w.-]*)/.exec(value) ?? [];
      const looksRandom = password.length >= 12 && /[a-z][A-Z]/.test(password) && /[A-Z]{2}|\d[a-zA-Z]/.test(password);
      return PLACEHOLDER.test(password) || (!looksRandom && (host === "" || NO_REAL_HOST.test(host)));
    }
  }
  return false;
}
