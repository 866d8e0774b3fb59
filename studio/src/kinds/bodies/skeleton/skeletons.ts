import type { Show } from "../../../protocol";

/** The show's skeleton puppets that have joints, each with its roots. */
export function skeletonsOf(show: Show): [puppet: string, roots: string[]][] {
  return Object.entries(show.puppets).flatMap(([name, { body }]): [string, string[]][] => {
    const joints = body.kind === "skeleton" ? Object.entries(body.joints) : [];
    const roots = joints.filter(([, { parent }]) => !parent).map(([root]) => root);
    return roots.length > 0 ? [[name, roots]] : [];
  });
}
