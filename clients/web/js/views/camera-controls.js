import { path, request } from "../api.js";
import { button, h, setText } from "../dom.js";
import { t } from "../language.js";
import { joystick } from "./joystick.js";

const MOST_PRESET_BUTTONS = 9;

export function describeCamera({ online, error, calibrating, pan, tilt, zoom }) {
  if (!online)
    return [t("The camera does not answer. Check its power and cable."), error]
      .filter(Boolean)
      .join(" ");
  if (calibrating) return t("Calibrating. Keep the scene still…");
  if (pan === null) return t("Connecting…");
  return t("Pan {pan}°, tilt {tilt}°, zoom {zoom}×", {
    pan: pan.toFixed(1),
    tilt: tilt.toFixed(1),
    zoom: zoom.toFixed(1),
  });
}

/** A camera's position, joystick and presets. `update` takes its status. */
export function cameraControls(camera, signal, notice) {
  const order = (method, action, json) =>
    request(method, `${path`v1/cameras/${camera.id}`}/${action}`, { json });
  const position = h("p.soft.position");

  function drive({ pan, tilt, zoom }) {
    // Full stick crosses the picture in a second at any zoom; squaring makes the centre gentle.
    const speed = (stick, top) =>
      stick * Math.abs(stick) * Math.min(camera.field_of_view ?? top, top);
    const { pan_speed, tilt_speed } = camera.ranges;
    return order("POST", "drive", {
      pan: speed(pan, pan_speed),
      tilt: speed(tilt, tilt_speed),
      zoom,
    });
  }

  const isStoring = () => store.ariaPressed === "true";
  const store = button(t("Store"), () => (store.ariaPressed = !isStoring()));
  Object.assign(store, {
    ariaPressed: false,
    title: t("Press this, then a number, to store the present view there"),
  });
  const presets = Array.from(
    { length: Math.min(camera.ranges.presets, MOST_PRESET_BUTTONS) },
    (_, n) => {
      const use = notice.guard(async () => {
        await (isStoring() ? order("PUT", `presets/${n}`) : order("POST", `presets/${n}/recall`));
        store.ariaPressed = false;
      });
      return Object.assign(button(n + 1, use), { ariaLabel: t("Preset {n}", { n: n + 1 }) });
    },
  );
  const home = button(
    t("Home"),
    notice.guard(() => order("POST", "home")),
  );

  const stick = joystick(
    signal,
    notice.guard(drive),
    notice.guard(() => order("POST", "stop")),
  );
  const keys = h("div.presets", {}, presets, h("div.columns", {}, store, home));
  return {
    element: h("div.stack", {}, position, h("div.steering", {}, stick, keys)),
    order,
    update(status) {
      camera = status;
      setText(position, describeCamera(camera));
    },
  };
}
