import { elementLike } from "../../office/package.ts";
import type { XmlElement } from "../../office/xml.ts";

/** A new element in the namespace of `like`, with attributes in that namespace too. */
export function tag(like: XmlElement, name: string, attributes: Record<string, string | number> = {}): XmlElement {
  const element = elementLike(like, name);
  const prefix = like.tag.slice(0, -like.name.length);
  for (const [key, value] of Object.entries(attributes)) element.set(prefix + key, value);
  return element;
}

export function val(element: XmlElement | undefined, ...path: string[]): string | undefined {
  return element?.child(...path)?.get("w:val");
}

/** Word's switches are on when they are merely present. */
export function isOn(element: XmlElement | undefined): boolean {
  return element !== undefined && !["0", "false", "off"].includes(val(element) ?? "");
}

/** A paragraph's, a run's or a cell's properties, which come first in it. */
export function propertiesOf(owner: XmlElement): XmlElement {
  const name = `${owner.name}Pr`;
  if (!owner.child(name)) owner.prepend(tag(owner, name));
  return owner.child(name) as XmlElement;
}
