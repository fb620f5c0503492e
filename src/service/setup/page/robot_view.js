// The team's number, and whether poses reach the robot.

import { find, show } from "/dom.js";
import { asText } from "./field_view.js";
import { SettingsForm, remark } from "./form.js";
import { cameraNeeds, fieldNeeds, robotLink } from "./needs.js";
import { changeSettings, setKey, store } from "./store.js";

function linkRemark() {
  const link = robotLink();
  if (!link) return remark("warn", "Without a team number, no pose goes to the robot");
  if (link.state?.startsWith("connected")) return remark("good", link.state);
  return remark("warn", "Looking for the robot. Is its code running, and its network plugged in?");
}

export class RobotView {
  constructor() {
    this.form = new SettingsForm("#robot-form", ({ server, photonlib }) =>
      changeSettings("Change the robot", (settings) => {
        const section = (settings.networktables ??= {});
        setKey(section, "server", server);
        setKey(section, "photonlib", server && photonlib);
      }),
    );
  }

  async show() {
    const { server, photonlib = "2026" } = store.setup.settings.networktables ?? {};
    this.form.show({ server: server === "off" ? "" : asText(server), photonlib });
    show(find("#to-do"), linkRemark(), ...cameraNeeds(), ...fieldNeeds());
  }
}
