/** Sets an element's text only if it differs, since an unchanged write would still cost a layout. */
export function setText(element: Element | null, text: string): void {
  if (element && element.textContent !== text) element.textContent = text;
}
