/** Rows that the drawing editor's sections share. */

import type { Element } from "../../../protocol";
import { ColorField } from "../../../widgets/ColorField";
import { Check } from "../../../widgets/fields";

type Offer = Element["offers"][number];

type ColorProps = {
  label: string;
  value: string;
  usual: string;
  onChange: (color: string, gesture: string) => void;
};

/** A colour and a tick box. Unticked, the colour is "". */
export function ColorRow({ label, value, usual, onChange }: ColorProps) {
  return (
    <>
      <Check label={label} isOn={value !== ""} onChange={(isOn) => onChange(isOn ? usual : "", "")} />
      <div>
        <ColorField label={`${label} colour`} value={value || usual} onChange={onChange} />
      </div>
    </>
  );
}

type OffersProps = { possible: Offer[]; offers: Offer[]; onChange: (offers: Offer[]) => void };

export function Offers({ possible, offers, onChange }: OffersProps) {
  return (
    <>
      <span title="Each is a channel, to bind, mix, key or drag on the stage">Channels</span>
      <div className="offers">
        {possible.map((offer) => (
          <Check
            key={offer}
            label={offer}
            isOn={offers.includes(offer)}
            onChange={(isOn) =>
              onChange(isOn ? [...offers, offer] : offers.filter((other) => other !== offer))
            }
          />
        ))}
      </div>
    </>
  );
}
