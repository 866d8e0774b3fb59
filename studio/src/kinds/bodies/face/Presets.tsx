import "./presets.css";
import { useEffect, useRef, useState } from "react";
import { buildGroup, buildShape } from "../../../picture/canvasNodes";
import { NodeCache } from "../../../picture/nodeCache";
import { paintPicture } from "../../../picture/painter";
import type { FaceBody, PresetPicture } from "../../../protocol";
import { sendEdit } from "../../../server/edits";
import { http } from "../../../server/http";
import { useServer } from "../../../server/state";
import type { BodyProps } from "../../../state/bodyEditor";
import { ErrorText } from "../../../ui/ErrorText";

const THUMBNAIL_PX = 144; // Twice the size at which it is shown.

export function Presets({ puppet: { name: puppet, form }, body }: BodyProps<FaceBody>) {
  const [presets, setPresets] = useState<PresetPicture[] | null>([]);
  const isConnected = useServer((server) => server.connection === "open");
  useEffect(() => {
    if (isConnected) http.looks().then(setPresets, () => setPresets(null));
  }, [isConnected]);

  const chosen = body.look;
  const isChanged = form.some(({ fields }) => fields.some((field) => field.value !== field.default));
  return (
    <section className="presets" aria-label="Presets">
      {presets === null && <ErrorText text="The presets did not arrive. Open Build again." />}
      {presets?.map((preset) => (
        <button
          key={preset.name}
          type="button"
          aria-pressed={preset.name === chosen}
          title={`Start afresh from ${preset.label}. Undo brings your changes back.`}
          onClick={() => sendEdit("stage", { edit: "change_look", puppet, look: preset.name })}
        >
          <Thumbnail picture={preset} />
          <span>
            {preset.label}
            {preset.name === chosen && isChanged && <small>, changed</small>}
          </span>
        </button>
      ))}
    </section>
  );
}

function Thumbnail({ picture: { root, box } }: { picture: PresetPicture }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    const context = canvas.current?.getContext("2d");
    if (context) paintPicture(context, new NodeCache(buildShape, buildGroup).apply(root), box);
  }, [root, box]);
  return <canvas ref={canvas} width={THUMBNAIL_PX} height={THUMBNAIL_PX} />;
}
