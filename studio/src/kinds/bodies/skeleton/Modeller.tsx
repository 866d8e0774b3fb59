import "./modeller.css";
import { FlipHorizontal2, Network, Scan } from "lucide-react";
import { useEffect, useLayoutEffect, useRef } from "react";
import { useShallow } from "zustand/react/shallow";
import type { ShowView, SkeletonBody } from "../../../protocol";
import { IconButton } from "../../../ui/IconButton";
import { PictureCanvas } from "../../../widgets/PictureCanvas";
import { CoverBar, CoverPanes } from "./CoverEditor";
import { refreshView, sendEvents } from "./connection";
import { JointList } from "./JointList";
import { useModellerKeys } from "./modellerKeys";
import { editSkeleton, modeller, type PaneName, setModeller, type Tool, useModeller } from "./modellerState";
import { PaneButtons } from "./PaneButtons";
import { PaneView } from "./PaneView";
import { TOOLS } from "./tools";

const VIEWS: PaneName[] = ["front", "side", "top", "perspective"];

export function Modeller({ view, puppet, body }: { view: ShowView; puppet: string; body: SkeletonBody }) {
  const area = useRef<HTMLElement>(null);
  const { isBusy, isDragging, isEnlarged, active, ...asked } = useModeller(
    useShallow(({ isBusy, isDragging, isEnlarged, active, tool, mirror, with_children, sizes, choices }) => {
      return { isBusy, isDragging, isEnlarged, active, tool, mirror, with_children, sizes, choices };
    }),
  );
  const isEmpty = Object.keys(body.joints).length === 0;
  const isEditingCover = useModeller((now) => now.isEditingCover);
  const { backdrop, width_px, height_px } = view.show.stage;
  useModellerKeys(area);
  useLayoutEffect(() => {
    if (modeller().puppet === puppet) return;
    setModeller({ puppet, tool: "grow", panes: [], picked: null, choices: {}, isEditingCover: false });
  }, [puppet]);
  useEffect(() => void (isEmpty && setModeller({ isEditingCover: false, tool: "grow" })), [isEmpty]);
  useEffect(refreshView, [view.revision, puppet, ...Object.values(asked)]);
  const lastView = useRef<PaneName>("side");
  const enlarged = VIEWS.includes(active) ? active : lastView.current;
  useEffect(() => {
    lastView.current = enlarged;
    if (!isEditingCover) setModeller({ active: enlarged });
  }, [isEditingCover, enlarged]);

  return (
    <section
      ref={area}
      className="modeller"
      aria-label="Modeller"
      aria-busy={isBusy}
      data-dragging={isDragging}
    >
      {isEditingCover ? <CoverBar body={body} /> : <ToolBar />}
      <div className="panes" data-layout={isEditingCover ? "cover" : isEnlarged ? "one" : "four"}>
        {isEditingCover ? (
          <CoverPanes />
        ) : (
          (isEnlarged ? [enlarged] : VIEWS).map((name) => (
            <PaneView key={isEnlarged ? "enlarged" : name} name={name}>
              <PaneButtons name={name} show={view.show} puppet={puppet} />
            </PaneView>
          ))
        )}
        {isEmpty && <EmptyState />}
      </div>
      <aside>
        <div title="The stage, live" style={{ background: backdrop, aspectRatio: width_px / height_px }}>
          <PictureCanvas />
        </div>
        <JointList />
      </aside>
      <Hint isEmpty={isEmpty} isEditingCover={isEditingCover} />
    </section>
  );
}

function ToolBar() {
  const [tool, mirror, with_children] = useModeller(
    useShallow((now) => [now.tool, now.mirror, now.with_children]),
  );
  return (
    <header className="editor-bar">
      {Object.entries(TOOLS).map(([each, { label, key, icon: Icon }]) => (
        <button
          key={each}
          type="button"
          className="button plain tool"
          aria-label={label}
          aria-pressed={each === tool}
          title={`${label} (${key})`}
          onClick={() => setModeller({ tool: each as Tool })}
        >
          <Icon />
          <span>{label}</span>
        </button>
      ))}
      <span className="spacer" />
      <button
        type="button"
        className="button plain"
        aria-pressed={mirror}
        title="What is done to one side is done to the other"
        onClick={() => setModeller({ mirror: !mirror })}
      >
        <FlipHorizontal2 />
        Mirror
      </button>
      <IconButton
        icon={Network}
        label="Children follow when moving or reorienting"
        aria-pressed={with_children}
        onClick={() => setModeller({ with_children: !with_children })}
      />
      <IconButton icon={Scan} label="Fit the views" keys="F" onClick={() => sendEvents({ type: "fit" })} />
    </header>
  );
}

function EmptyState() {
  function begin() {
    setModeller({ tool: "grow", active: "side", isEditingCover: false });
    editSkeleton({ edit: "add_joint" });
  }
  return (
    <div className="beginning">
      <p>A creature grows from one joint, such as its hips.</p>
      <button type="button" className="button primary" onClick={begin}>
        Place the first joint
      </button>
    </div>
  );
}

function Hint({ isEmpty, isEditingCover }: { isEmpty: boolean; isEditingCover: boolean }) {
  const problem = useModeller((now) => now.problem);
  const hint = useModeller(({ reading, tool, picked }) => {
    if (isEmpty) return "Or click in a view to put it there.";
    if (!isEditingCover) return reading || TOOLS[tool].hint;
    return picked?.is_clicking_out
      ? "Click each corner of the ring, and then the first again."
      : "Draw a loop for a new ring, or click to add a point. In the silhouette, drag a ring, or click to add one.";
  });
  return (
    <footer className={problem ? "error-text" : "quiet"} role="status">
      {problem || hint}
    </footer>
  );
}
