import { EventEmitter, TreeItemCollapsibleState, type TreeDataProvider, type TreeItem } from "vscode";
import type { Row } from "./rows.ts";

/** The editor knows a row by this object, and hands it to the row's commands. */
export class TreeNode {
  shown?: TreeNode[];

  constructor(
    readonly id: string,
    public row: Row,
  ) {}
}

/** Redraws only the rows that differ. A redraw closes hovers and can swallow a click, and a live run changes all the time. */
export class RowTree implements TreeDataProvider<TreeNode> {
  private readonly changes = new EventEmitter<TreeNode[] | undefined>();
  private readonly root: TreeNode;

  readonly onDidChangeTreeData = this.changes.event;

  constructor(children: Row["children"]) {
    this.root = new TreeNode("", { key: "", item: {}, children });
  }

  getTreeItem({ id, row: { item, children, isExpanded } }: TreeNode): TreeItem {
    const { None, Collapsed, Expanded } = TreeItemCollapsibleState;
    return { ...item, id, collapsibleState: !children ? None : isExpanded ? Expanded : Collapsed };
  }

  async getChildren(parent = this.root): Promise<TreeNode[]> {
    const rows = (await parent.row.children?.()) ?? [];
    const known = new Map(parent.shown?.map((node) => [node.row.key, node]));
    parent.shown = rows.map((row) =>
      Object.assign(known.get(row.key) ?? new TreeNode(`${parent.id}/${row.key}`, row), { row }),
    );
    return parent.shown;
  }

  async redraw(): Promise<void> {
    const stale = await staleUnder(this.root);
    if (stale.length > 0) this.changes.fire(stale[0] === this.root ? undefined : stale);
  }
}

async function staleUnder(parent: TreeNode): Promise<TreeNode[]> {
  if (!parent.shown) return [];
  const rows = (await parent.row.children?.()) ?? [];
  const { shown } = parent;
  if (rows.length !== shown.length || rows.some(({ key }, index) => key !== shown[index]!.row.key)) return [parent];
  const stale: TreeNode[] = [];
  for (const [index, node] of shown.entries()) {
    const [before, row] = [node.row, rows[index]!];
    node.row = row;
    if (before !== row && appearance(before) !== appearance(row)) stale.push(node);
    else if (node.shown) stale.push(...(await staleUnder(node)));
  }
  return stale;
}

function appearance({ item, children }: Row): string {
  return JSON.stringify([item, Boolean(children)]);
}
