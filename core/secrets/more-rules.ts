import type { rules } from "@secretlint/secretlint-rule-preset-recommend";

/** Common kinds that the recommended rules miss, by the rule that they add to or else by the service. */
const PATTERNS = {
  // Such as Ed25519 and PGP keys, and one that source code spells as a string or a comment for each line.
  privatekey:
    /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:[\s"'`+,#/*]|\\[rn]){0,200}[A-Za-z\d+/]{60}(?:[A-Za-z\d+/=\s]|\\[rn]){0,10000}|\bAGE-SECRET-KEY-1[A-Z\d]{58}/g,
  openai: /\bsk-(?:proj|svcacct|admin)-(?=[\w-]{0,48}\d)[\w-]{48,250}/g,
  OpenRouter: /\bsk-or-v1-[a-f\d]{64}/g,
  xAI: /\bxai-[A-Za-z\d]{80}/g,
  "Google OAuth": /\bGOCSPX-[\w-]{28}/g,
  // The key of the storage emulator is public.
  Azure: /\bAccountKey=(?!Eby8vdM02|C2y6yDjf5)[A-Za-z\d+/]{86}==/g,
  DigitalOcean: /\bdo[por]_v1_[a-f\d]{64}/g,
  Supabase: /\bsbp_[a-f\d]{40}/g,
  PyPI: /\bpypi-AgEIcHlwaS5vcmc[\w-]{50,1000}/g,
  anthropic: /\bsk-ant-[a-z]{3,5}\d\d-[\w-]{80,200}/g,
  stripe: /\b[sr]k_live_[A-Za-z\d]{24,200}/g,
  "database-connection-string":
    /\b(?:rediss?|amqps?|mssql|mariadb|(?:postgresql|mysql)\+\w{1,20}):\/\/[\w.-]{0,100}:[^\s@/{}]{4,200}@[\w.-]{1,100}/g,
};

/** As in the `xxxxxxxx` of an example. A key's encoding has such runs too. */
const FILLER = /(\w)\1{7}/;

export const MORE_RULES = Object.entries(PATTERNS).map(([name, pattern]) => {
  const id = `more-${name}`;
  const messages = { found: { en: () => name } };
  const rule: (typeof rules)[number] = {
    messages,
    meta: { id, type: "scanner", recommended: true, supportedContentTypes: ["text"] },
    create: (context) => ({
      file({ content }) {
        for (const { 0: value, index } of content.matchAll(pattern)) {
          if (name !== "privatekey" && FILLER.test(value)) continue;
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
