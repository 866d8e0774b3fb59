import { ImagePlus } from "lucide-react";
import { http, messageOf } from "../server/http";
import { notify } from "../ui/noticeStore";

type Props = { label: string; asset: string; onChoose: (asset: string) => void };

/** Copies an image among the show's assets, and gives its name there. */
export function ImageChooser({ label, asset, onChoose }: Props) {
  async function add(input: HTMLInputElement) {
    const file = input.files?.[0];
    try {
      if (file) onChoose((await http.addAsset(file)).name);
    } catch (error) {
      notify("inspector", messageOf(error), true);
    }
    input.value = ""; // So that the same file can be chosen again.
  }
  return (
    <label className="button file-button">
      <ImagePlus /> <span className="one-line">{asset || "Choose an image"}</span>
      <input type="file" accept="image/*" aria-label={label} onChange={({ target }) => add(target)} />
    </label>
  );
}
