/** The part of the DOM that we use. TypeScript's own would add browser globals to the whole project. */
export interface Element {
  readonly attributes: ArrayLike<{ name: string; value: string }>;
  readonly children: ArrayLike<Element>;
  readonly innerHTML: string;
  outerHTML: string;
  textContent: string | null;
  getAttribute(name: string): string | null;
  setAttribute(name: string, value: string): void;
  removeAttribute(name: string): void;
  querySelector(selector: string): Element | null;
  querySelectorAll(selector: string): ArrayLike<Element>;
  remove(): void;
}

export interface Document extends Pick<Element, "querySelector" | "querySelectorAll"> {
  readonly body: Element;
}

export function all(parent: Element | Document, selector: string): Element[] {
  return Array.from(parent.querySelectorAll(selector));
}
