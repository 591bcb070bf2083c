// Builds elements from values, never from markup, so that users' text stays text.

/** @typedef {Node | string | number | false | null | undefined} Child */
/** @typedef {Child | Child[] | (Child | Child[])[]} Children */
/** @typedef {{ onclick?: () => unknown } & Record<string, unknown>} Attributes */

/**
 * An element, such as `h("p.note.faint", {}, "text")`.
 * @param {string} selector A tag, then any classes.
 * @param {Attributes} attributes
 * @param {Children[]} children
 */
export function h(selector, { onclick, style, ...attributes } = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  for (const [name, value] of Object.entries(attributes)) {
    if (value != null && (value !== false || name.startsWith("aria-")))
      element.setAttribute(name, String(value));
  }
  for (const [name, value] of Object.entries(style ?? {})) element.style.setProperty(name, String(value));
  element.onclick = onclick ?? null;
  element.append(...nodes(children));
  return element;
}

/**
 * Makes an element hold `children`, keeping what it can so that focus and a pressed button survive.
 * @param {Element} parent
 * @param {Children[]} children
 */
export function show(parent, ...children) {
  const wanted = nodes(children);
  wanted.forEach((node, index) => {
    const old = parent.childNodes[index];
    if (!old) parent.append(node);
    else if (old.nodeName !== node.nodeName) old.replaceWith(node);
    else if (old instanceof HTMLElement && node instanceof HTMLElement) reshape(old, node);
    else if (old.nodeValue !== node.nodeValue) old.nodeValue = node.nodeValue;
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild?.remove();
}

/** @type {(old: HTMLElement, wanted: HTMLElement) => void} */
function reshape(old, wanted) {
  for (const name of old.getAttributeNames()) if (!wanted.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of wanted.attributes) {
    if (old.getAttribute(name) === value) continue;
    // The content security policy forbids the attribute, and allows the property.
    if (name === "style") old.style.cssText = value;
    else old.setAttribute(name, value);
  }
  old.onclick = wanted.onclick;
  show(old, [...wanted.childNodes]);
}

/** @param {Children[]} children */
function nodes(children) {
  const present = children.flat(2).filter((child) => child !== false && child != null && child !== "");
  return present.map((child) => (child instanceof Node ? child : new Text(String(child))));
}

/**
 * The page's element with this id.
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [type]
 * @returns {T}
 */
export function byId(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof (type ?? HTMLElement))) throw new Error(`the page has no ${id}`);
  return /** @type {T} */ (element);
}

/**
 * Calls `submit` with the text of a form's fields by name.
 * @type {(id: string, submit: (field: (name: string) => string) => unknown) => void}
 */
export function onSubmit(id, submit) {
  const form = byId(id, HTMLFormElement);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const data = new FormData(form);
    submit((name) => String(data.get(name) ?? "").trim());
    form.reset();
  });
}

/**
 * Shows a passing message.
 * @type {(text: string, tone?: "bad" | "good") => void}
 */
export function toast(text, tone = "bad") {
  const toasts = byId("toasts");
  if (toasts.lastChild?.textContent === text) toasts.lastChild.remove();
  const element = toasts.appendChild(h(`p.toast.${tone}`, {}, text));
  if (toasts.childElementCount > 3) toasts.firstChild?.remove();
  setTimeout(() => element.remove(), 4000);
}
