import { get } from "../api.js";
import { field, h, heading, input, offer, select, setText, toggle } from "../dom.js";
import { t } from "../language.js";
import { cameraControls } from "./camera-controls.js";
import { collectionPage, nameHint } from "./collection.js";
import { describeFollow } from "./follow-controls.js";

const LINKS = "serial:///dev/ttyUSB0, visca://192.168.1.20, tcp://…:5678, udp://…:1259";

export function camerasView({ features, signal }) {
  const usual = features.description.components.schemas.CameraSpec.properties.profile.default;
  const profile = select([usual], { name: "profile" });
  // If this fails, so does the list of cameras, which says why.
  get("v1/profiles", { signal }).then(
    (names) => offer(profile, [...new Set([usual, ...names])]),
    () => {},
  );
  return collectionPage({
    route: "v1/cameras",
    signal,
    empty: t(
      "No cameras yet. Add a VISCA pan-tilt-zoom camera to steer it, or to have it follow a person.",
    ),
    makeRow: (...row) => cameraRow(signal, ...row),
    formTitle: t("Add a camera"),
    fields: [
      field(t("Name"), input("id", { required: true }), nameHint()),
      field(t("Control link"), input("url", { required: true }), LINKS),
      h(
        "div.columns",
        {},
        field(t("Model"), profile),
        field(t("VISCA address"), select([1, 2, 3, 4, 5, 6, 7], { name: "address" })),
      ),
      h(
        "div.switches",
        {},
        toggle(t("Reverse pan"), { name: "invert_pan" }),
        toggle(t("Reverse tilt"), { name: "invert_tilt" }),
      ),
    ],
  });
}

function cameraRow(signal, camera, notice, remove) {
  const state = h("p.state");
  const controls = cameraControls(camera, signal, notice);
  const facts = [camera.url, camera.profile, camera.read_only && t("Set at start-up")];
  const element = h(
    "section.card",
    {},
    heading(camera.id, !camera.read_only && remove),
    h("div", {}, state, h("p.soft.address", {}, facts.filter(Boolean).join(" · "))),
    controls.element,
    h("small", {}, t("To follow a person or to calibrate, open this camera's stream under Live.")),
    notice.element,
  );
  function update(status) {
    setText(
      state,
      status.online ? `${t("Online.")} ${describeFollow(status.follow)}` : t("Offline."),
    );
    state.classList.toggle("good", status.online);
    controls.update(status);
  }
  return { element, update };
}
