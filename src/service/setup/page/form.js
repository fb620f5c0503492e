// A form that shows some of the settings, and saves them.

import { find, findAs, html, show } from "/dom.js";
import { attempt, say, sentence } from "./store.js";

/** @typedef {Record<string, string>} Values By the fields' names. A checkbox is "true" or "". */

/** @param {HTMLFormElement} form */
function fieldsOf(form) {
  return /** @type {HTMLInputElement[]} */ (Array.from(form.querySelectorAll("[name]")));
}

/**
 * @param {HTMLFormElement} form
 * @returns {Values}
 */
export function valuesOf(form) {
  const valueOf = (/** @type {HTMLInputElement} */ { type, checked, value }) =>
    type === "checkbox" ? (checked ? "true" : "") : value.trim();
  return Object.fromEntries(fieldsOf(form).map((field) => [field.name, valueOf(field)]));
}

/**
 * @param {HTMLFormElement} form
 * @param {(values: Values) => Promise<unknown>} use
 */
export function onSubmit(form, use) {
  form.onsubmit = (event) => {
    event.preventDefault();
    attempt(() => use(valuesOf(form)));
  };
}

/**
 * Keeps what is chosen, if it is still offered.
 * @param {HTMLSelectElement} select
 * @param {[string, string][]} options Each a value and its text.
 */
export function showOptions(select, options) {
  const chosen = select.value;
  show(select, ...options.map(([value, text]) => new Option(text, value)));
  if (options.some(([value]) => value === chosen)) select.value = chosen;
}

/**
 * @param {string} tone
 * @param {string} text
 * @param {string} [link] To the cure.
 */
export function remark(tone, text, link) {
  if (!link) return html("li", tone, sentence(text));
  return html("li", tone, Object.assign(html("a", "", sentence(text)), { href: link }));
}

export class SettingsForm {
  /**
   * @param {string} selector
   * @param {(values: Values) => Promise<unknown>} save
   */
  constructor(selector, save) {
    this.element = findAs(selector, HTMLFormElement);
    this.shown = "";
    this.element.addEventListener("input", ({ target }) => {
      if (target instanceof Element && target.matches("[name]")) this.isEdited = true;
    });
    const submit = () => save(valuesOf(this.element)).then(() => this.forget());
    onSubmit(this.element, submit);

    // Whoever goes on to the next step means to keep this one.
    find(".next", this.element).onclick = async (event) => {
      if (!(event.target instanceof HTMLAnchorElement) || !this.isEdited) return;
      const link = event.target;
      event.preventDefault();
      if (this.element.reportValidity() && (await attempt(submit))) location.hash = link.hash;
    };
  }

  get isEdited() {
    return this.element.classList.contains("edited");
  }

  set isEdited(value) {
    this.element.classList.toggle("edited", value);
  }

  /** The next `show` starts afresh. */
  forget() {
    this.shown = "";
    this.isEdited = false;
  }

  /** @param {string} name */
  select(name) {
    return findAs(`[name=${name}]`, HTMLSelectElement, this.element);
  }

  /**
   * What is being typed stays, unless the settings beneath it have changed.
   * @param {Values} values
   * @param {Values} inOwnUnits
   */
  show(values, inOwnUnits = values) {
    if (JSON.stringify(values) === this.shown) return;
    if (this.isEdited && document.body.ariaBusy !== "true")
      say("warn", "These settings have just been changed elsewhere, and are shown anew.");
    this.shown = JSON.stringify(values);
    this.isEdited = false;
    this.fill(inOwnUnits);
  }

  /** @param {Values} values */
  fill(values) {
    for (const field of fieldsOf(this.element).filter(({ name }) => name in values)) {
      if (field.type === "checkbox") field.checked = values[field.name] !== "";
      else field.value = values[field.name];
    }
  }
}
