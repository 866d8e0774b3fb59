import { Disclosure } from "../../../ui/Disclosure";

export function SourceSection({ path }: { path: string }) {
  return (
    <Disclosure title="Art file" isOpenAtFirst>
      <p className="section-help">Paint on it and save, and the puppet changes.</p>
      <p className="section-help art-path">{path}</p>
    </Disclosure>
  );
}
