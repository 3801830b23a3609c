// Builds elements. Strings only ever become text nodes, so users' text stays text.

/** @typedef {Node | string | number | null | undefined | false} Child */

const SVG = "http://www.w3.org/2000/svg";
let lastId = 0;

/**
 * `onclick` and its like add listeners. True sets an empty attribute; false and null set none.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} [attributes]
 * @param {...(Child | Child[])} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : `${value}`);
  }
  fill(element, ...children);
  return element;
}

/**
 * Replaces an element's children, leaving out null and false.
 * @param {Element} element
 * @param {...(Child | Child[])} children
 */
export function fill(element, ...children) {
  const present = children.flat().filter((child) => child != null && child !== false);
  element.replaceChildren(...present.map((child) => (child instanceof Node ? child : `${child}`)));
}

/**
 * The element that the template promises.
 * @template {HTMLElement} [Kind=HTMLElement]
 * @param {string} id
 * @param {new () => Kind} [kind]
 */
export function byId(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof (kind ?? HTMLElement))) throw new Error(`The page has no #${id}`);
  return /** @type {Kind} */ (element);
}

/**
 * Leaves an unchanged text alone, which spares the layout and keeps live regions quiet.
 * @param {Element} element
 * @param {string | number} text
 */
export function setText(element, text) {
  if (element.textContent !== `${text}`) element.textContent = `${text}`;
}

export function uniqueId() {
  return `id-${++lastId}`;
}

/** @param {string} name A symbol of icons.svg. */
export function icon(name) {
  const picture = document.createElementNS(SVG, "svg");
  picture.setAttribute("class", "icon");
  picture.setAttribute("aria-hidden", "true");
  picture.append(document.createElementNS(SVG, "use"));
  setIcon(picture, name);
  return picture;
}

/**
 * @param {Element} holder An icon, or an element with one inside.
 * @param {string} name
 */
export function setIcon(holder, name) {
  const use = holder.querySelector("use");
  const address = `/static/ui/icons.svg#${name}`;
  if (use?.getAttribute("href") !== address) use?.setAttribute("href", address);
}

/**
 * @param {string} label
 * @param {() => unknown} onClick
 * @param {string} [style] Further classes, such as "primary".
 */
export function button(label, onClick, style = "") {
  return h("button", { type: "button", class: `button ${style}`, onclick: () => onClick() }, label);
}

/**
 * @param {string} name A symbol of icons.svg.
 * @param {string} label
 * @param {() => unknown} onClick
 */
export function iconButton(name, label, onClick) {
  const attributes = { type: "button", class: "button quiet square", "aria-label": label, title: label };
  return h("button", { ...attributes, onclick: () => onClick() }, icon(name));
}
