// All settings as one file, and the way back to the settings file.

import { find, findAs, show } from "/dom.js";
import { attempt, commit, onUpload, store } from "./store.js";

export class BackupView {
  constructor() {
    onUpload(findAs("#backup-file", HTMLInputElement), (body) =>
      commit("PUT", "backup", { news: "Restored.", body }),
    );
    const news = "The file's settings hold again. Undo takes that back.";
    find("#reset").onclick = () => attempt(() => commit("DELETE", "settings", { news }));
  }

  async show() {
    const { file, changed_keys } = store.setup;
    const keys = changed_keys.join(", ");
    show(
      find("#about-file"),
      keys
        ? `This page never writes to ${file}. What was set here holds in place of its ${keys}.`
        : `All settings are as ${file} has them.`,
    );
    findAs("#reset", HTMLButtonElement).disabled = !keys;
  }
}
