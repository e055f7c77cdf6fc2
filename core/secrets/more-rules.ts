import type { rules } from "@secretlint/secretlint-rule-preset-recommend";

/** Common kinds that the recommended rules miss, by the rule that they add to. */
const PATTERNS = {
  // Such as Ed25519 keys, which are shorter than the recommended rule expects.
  privatekey:
    /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?:\s|\\[rn]){0,200}[A-Za-z\d+/]{60}(?:[A-Za-z\d+/=\s]|\\[rn]){0,10000}/g,
  anthropic: /\bsk-ant-[a-z]{3,5}\d\d-[\w-]{80,200}/g,
  stripe: /\b[sr]k_live_(?![xX]{8})[A-Za-z\d]{24,200}/g,
  "database-connection-string":
    /\b(?:rediss?|amqps?|mssql|mariadb|(?:postgresql|mysql)\+\w{1,20}):\/\/[\w.-]{0,100}:[^\s@/{}]{4,200}@[\w.-]{1,100}/g,
};

export const MORE_RULES = Object.entries(PATTERNS).map(([name, pattern]) => {
  const id = `more-${name}`;
  const messages = { found: { en: () => name } };
  const rule: (typeof rules)[number] = {
    messages,
    meta: { id, type: "scanner", recommended: true, supportedContentTypes: ["text"] },
    create: (context) => ({
      file({ content }) {
        for (const { 0: value, index } of content.matchAll(pattern)) {
          context.report({
            message: context.createTranslator(messages)("found"),
            range: [index, index + value.length],
          });
        }
      },
    }),
  };
  return { id, rule };
});
