import { resolve } from "node:path";
import { Archer, type Env } from "../../core/index.ts";
import { EXIT } from "../exit-codes.ts";
import { paint, print } from "../plain/output.ts";
import { sayingIfSlow } from "../plain/slow-start.ts";

const INDENT = " ".repeat(14);

export async function doctorCommand(directory: string, env: Env): Promise<number> {
  const archer = new Archer({ env });
  try {
    const diagnoses = await sayingIfSlow(archer, archer.doctor(resolve(directory)));
    for (const { topic, ok, detail, cure } of diagnoses) {
      const text = [detail, ...(cure ? [cure] : [])].join("\n").replaceAll("\n", `\n${INDENT}`);
      print(`${paint(ok ? "good" : "bad", ok ? "✓" : "✗")} ${topic.padEnd(INDENT.length - 2)}${paint("plain", text)}`);
    }
    return diagnoses.every(({ ok }) => ok) ? EXIT.done : EXIT.failed;
  } finally {
    await archer.close();
  }
}
