import type { PuppetView } from "../protocol";
import { Disclosure } from "../ui/Disclosure";
import { Form } from "./Form";

/** The settings of a puppet's body, of any kind. */
export function BodyForm({ puppet: { name: puppet, form } }: { puppet: PuppetView }) {
  return form.map(({ title, fields }) => (
    <Disclosure key={title} title={title} isOpenAtFirst>
      <Form
        key={puppet}
        fields={fields}
        editFor={(name, value) => ({ edit: "change_body", puppet, settings: { [name]: value } })}
      />
    </Disclosure>
  ));
}
