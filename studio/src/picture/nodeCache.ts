import type {
  GroupNode,
  ImageNode,
  MemberNode,
  MeshedImageNode,
  ModelNode,
  ShapeNode,
  ViewNode,
  WarpNode,
  WorldNode,
} from "../protocol";

export type ParentNode = GroupNode | ViewNode | WarpNode | WorldNode | MemberNode;
type Leaf = ShapeNode | ImageNode | ModelNode | MeshedImageNode;
type Entry<Built> = { id: number; built: Built; children: Entry<Built>[] };

const MOST_IMAGES = 512; // Twice as many as the server counts on.

/** Builds each node once, and keeps exactly those of the last picture, as the server assumes. */
export class NodeCache<Built> {
  private entries = new Map<number, Entry<Built>>();
  private readonly encodings = new Map<string, ImageNode["encoded"]>();

  constructor(
    private readonly buildShape: (node: Leaf) => Built,
    private readonly buildGroup: (node: ParentNode, children: Built[]) => Built,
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

    const resolve = (node: ParentNode | Leaf | number): Entry<Built> => {
      if (typeof node === "number") {
        const known = reached.get(node) ?? this.entries.get(node);
        if (!known) throw new Error(`Node ${node} was not in the last picture.`);
        return keep(known);
      }
      if (node.type === "image") this.fillIn(node);
      if (node.type === "meshed") this.fillIn(node.image);
      if (!("children" in node) && node.type !== "view" && node.type !== "warp")
        return keep({ id: node.id, built: this.buildShape(node), children: [] });
      const children =
        "children" in node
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
    this.encodings.clear();
  }

  /** Gives an image the bytes that came with it earlier, or keeps its own for later. */
  private fillIn(image: ImageNode): void {
    image.encoded = this.encodings.get(image.digest) ?? image.encoded;
    this.encodings.delete(image.digest);
    this.encodings.set(image.digest, image.encoded);
    for (const oldest of [...this.encodings.keys()].slice(0, -MOST_IMAGES)) this.encodings.delete(oldest);
  }
}
