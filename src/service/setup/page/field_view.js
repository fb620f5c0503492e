// The layout, and its tags' size.

import { find, findAs } from "/dom.js";
import { SettingsForm, showOptions } from "./form.js";
import { changeSettings, converted, onUpload, setKey, store } from "./store.js";

const FRC_TAG_SIZE_M = "0.1651";

/** @param {string} name Such as frc2026-welded. */
function titleOf(name) {
  const [year, build] = name.slice("frc".length).split("-");
  return `FRC ${year}${build ? `, ${build.replace("andymark", "AndyMark")}` : ""}`;
}

/** @param {string} layout */
function builtIn(layout) {
  return store.setup.fields.find(({ name }) => name === layout);
}

/** @param {string | string[] | undefined} list */
export function asText(list) {
  return [list ?? []].flat().join(",");
}

export class FieldView {
  constructor() {
    this.form = new SettingsForm("#field-form", (values) => this.save(values));
    this.form.select("layout").onchange = () => this.followChoice();
    onUpload(findAs("#layout-file", HTMLInputElement), (file) => this.upload(file));
  }

  async show() {
    const { poses, detector } = store.setup.settings;
    const layout = poses?.layout ?? "";
    /** @type {[string, string][]} */
    const options = store.setup.fields.map(({ name }) => [name, titleOf(name)]);
    options.reverse();
    if (layout && !builtIn(layout))
      options.unshift([layout, `Your own: ${layout.split("/").pop()}`]);
    showOptions(this.form.select("layout"), [["", layout ? "None" : "Choose one"], ...options]);
    this.form.show({
      layout,
      tag_size: asText(poses?.tag_size) || `${builtIn(layout)?.tag_size_m ?? ""}`,
      family: asText(detector?.family) || "tag36h11",
      on_floor: /^(true|yes|y|on)$/i.test(poses?.on_floor ?? "") ? "true" : "",
    });
    this.showTagKind();
  }

  followChoice() {
    const field = builtIn(this.form.select("layout").value);
    if (field) this.form.fill({ tag_size: `${field.tag_size_m}`, family: field.family });
    this.showTagKind();
  }

  /** A built-in field knows its tags. */
  showTagKind() {
    const layout = this.form.select("layout").value;
    find("#tag-kind").hidden = layout === "" || builtIn(layout) !== undefined;
  }

  /** @param {import("./form.js").Values} values */
  save({ layout, tag_size, family, on_floor }) {
    return changeSettings("Change the field", (settings) => {
      const poses = (settings.poses ??= {});
      if (layout !== poses.layout) delete poses.field_size;
      setKey(poses, "layout", layout);
      setKey(poses, "tag_size", builtIn(layout) ? "" : tag_size);
      setKey(poses, "on_floor", on_floor);
      if (family !== (asText(settings.detector?.family) || "tag36h11"))
        (settings.detector ??= {}).family = family;
    });
  }

  /** @param {File} file */
  async upload(file) {
    const { contents, warnings } = await converted("layout", file);
    await changeSettings(`Use ${file.name}`, (settings, notes) => {
      const poses = (settings.poses ??= {});
      // The family was the old field's.
      if (builtIn(poses.layout)?.family === settings.detector?.family)
        delete settings.detector?.family;
      poses.layout = { name: file.name.replace(/(\.\w+)?$/, ".json"), contents };
      delete poses.field_size;
      notes.push(...warnings);
      /** @type {object[]} */
      const tags = JSON.parse(contents).tags;
      if (tags.every((tag) => "size_m" in tag) || poses.tag_size) return;
      poses.tag_size = FRC_TAG_SIZE_M;
      notes.push("the file gives no tag size, so FRC's is taken; change it if yours differ");
    });
    this.form.forget();
  }
}
