// Elements are built here and never parsed, so whatever a user named stays text.

/** @typedef {Node | string} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {Child[]} children
 */
export function html(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.append(...children);
  return element;
}

/**
 * @template {Element} Kind
 * @param {string} selector
 * @param {new () => Kind} kind
 * @param {ParentNode} parent
 */
export function findAs(selector, kind, parent = document) {
  const element = parent.querySelector(selector);
  if (element instanceof kind) return element;
  throw new Error(`the page lacks ${selector}`);
}

/**
 * @param {string} selector
 * @param {ParentNode} parent
 */
export function find(selector, parent = document) {
  return findAs(selector, HTMLElement, parent);
}

/** @param {string} selector Of a template. */
export function instantiate(selector) {
  return find("*", document.importNode(findAs(selector, HTMLTemplateElement).content, true));
}

/**
 * Keeps each child that would look the same, so that focus, selections and clicks survive.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function show(parent, ...children) {
  children.forEach((child, i) => {
    const node = typeof child === "string" ? new Text(child) : child;
    const old = parent.childNodes[i];
    if (!old) parent.append(node);
    else if (!old.isEqualNode(node)) old.replaceWith(node);
  });
  while (parent.childNodes.length > children.length) parent.lastChild?.remove();
}

/**
 * @param {HTMLElement} pill
 * @param {string} tone
 * @param {string} text
 */
export function showPill(pill, tone, text) {
  pill.className = `pill ${tone}`;
  show(pill, text);
}

/**
 * @param {string} selector
 * @param {string} path
 */
export function showPath(selector, path) {
  show(find(selector), path);
  find(selector).title = path;
}

/**
 * @param {string} name
 * @param {string} value
 * @param {string} aside
 */
export function figure(name, value, aside = "") {
  return html(
    "div",
    "",
    html("dt", "", name),
    html("dd", "", value, " ", html("small", "", aside)),
  );
}

/**
 * Never "-0.0".
 * @param {number} value
 * @param {number} decimals
 */
export function fixed(value, decimals) {
  return Number(value.toFixed(decimals)).toFixed(decimals);
}

/** @param {string} text */
export function capitalized(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
