import type {
  GroupNode,
  ImageNode,
  MeshedImageNode,
  ModelNode,
  ShapeNode,
  ViewNode,
  WarpNode,
} from "../protocol";

type Entry<Built> = { id: number; built: Built; children: Entry<Built>[] };

/** Builds each node once, and keeps exactly those of the last picture, as the server assumes. */
export class NodeCache<Built> {
  private entries = new Map<number, Entry<Built>>();

  constructor(
    private readonly buildShape: (node: ShapeNode | ImageNode | ModelNode | MeshedImageNode) => Built,
    private readonly buildGroup: (node: GroupNode | ViewNode | WarpNode, children: Built[]) => Built,
  ) {}

  apply(root: GroupNode | number): Built {
    const reached = new Map<number, Entry<Built>>();

    const keep = (entry: Entry<Built>): Entry<Built> => {
      if (!reached.has(entry.id)) {
        reached.set(entry.id, entry);
        entry.children.forEach(keep);
      }
      return entry;
    };

    const resolve = (node: GroupNode["children"][number] | ModelNode | MeshedImageNode): Entry<Built> => {
      if (typeof node === "number") {
        const known = reached.get(node) ?? this.entries.get(node);
        if (!known) throw new Error(`Node ${node} was not in the last picture.`);
        return keep(known);
      }
      if (node.type !== "group" && node.type !== "view" && node.type !== "warp")
        return keep({ id: node.id, built: this.buildShape(node), children: [] });
      const children =
        node.type === "group"
          ? node.children.map(resolve)
          : [resolve(node.type === "view" ? node.model : node.mesh)];
      const builtChildren = children.map((child) => child.built);
      return keep({ id: node.id, built: this.buildGroup(node, builtChildren), children });
    };

    const { built } = resolve(root);
    this.entries = reached;
    return built;
  }

  clear(): void {
    this.entries.clear();
  }
}
