import { isMap, isScalar, isSeq, type Scalar } from "yaml";
import { parseYaml, type KeyPath } from "../../core/config/authoring/index.ts";

/** A key or a single value in the text. */
export interface Spot {
  /** For a key, it ends in that key. */
  at: KeyPath;
  isKey: boolean;
  text: string;
  start: number;
  end: number;
  /** For a key: the others in its mapping. */
  siblings: string[];
}

/** Every key and single value, also of a text that has mistakes. */
export function spotsOf(text: string): Spot[] {
  const spots: Spot[] = [];
  const add = (scalar: Scalar, at: KeyPath, siblings?: string[]): void => {
    const [start, end] = scalar.range!;
    spots.push({ at, isKey: siblings !== undefined, text: String(scalar.value), start, end, siblings: siblings ?? [] });
  };
  const walk = (node: unknown, at: KeyPath): void => {
    if (isScalar(node) && node.value !== null) add(node, at);
    if (isSeq(node)) node.items.forEach((item, index) => walk(item, [...at, index]));
    if (!isMap(node)) return;
    const keys = node.items.map(({ key }) => String(key));
    node.items.forEach(({ key, value }, index) => {
      if (isScalar(key)) add(key, [...at, keys[index]!], keys);
      walk(value, [...at, keys[index]!]);
    });
  };
  walk(parseYaml(text).contents, []);
  return spots;
}

export function spotAt(text: string, offset: number): Spot | undefined {
  return spotsOf(text).find(({ start, end }) => start <= offset && offset <= end);
}
