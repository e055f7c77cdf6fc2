import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** The licence of every package that esbuild read, by its metafiles. */
export function licensesOf(metafiles) {
  const inputs = metafiles.flatMap(({ inputs }) => Object.keys(inputs));
  const folders = new Set(inputs.flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []));
  const notices = [...folders].map((folder) => {
    const { name, version, license, author, repository } = JSON.parse(
      readFileSync(join(folder, "package.json"), "utf8"),
    );
    const files = readdirSync(folder).filter((file) => /^(licen[cs]e|copying|notice)\b(?!.*\.[cm]?js$)/i.test(file));
    const texts = files.map((file) => readFileSync(join(folder, file), "utf8").trim());
    const source = [author?.name ?? author, repository?.url ?? repository].filter(Boolean).join(", ");
    if (texts.length === 0) texts.push(`The package ships no licence text. ${source && `It comes from ${source}.`}`);
    return [`${name} ${version} (${license})`, ...texts].join("\n\n");
  });
  return `${["Archer bundles these libraries.", ...notices.sort()].join(`\n\n${"-".repeat(80)}\n\n`)}\n`;
}
