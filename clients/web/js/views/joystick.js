// Drives a camera while a control is held. Each order ends by itself, so a page that dies stops too.
import { sleep } from "../api.js";
import { h } from "../dom.js";
import { t } from "../language.js";

const REPEAT_SECONDS = 0.15;
const KEYS = {
  "ArrowLeft": { pan: -0.6 },
  "ArrowRight": { pan: 0.6 },
  "ArrowUp": { tilt: 0.6 },
  "ArrowDown": { tilt: -0.6 },
  "+": { zoom: 0.6 },
  "=": { zoom: 0.6 },
  "-": { zoom: -0.6 },
};

/** `drive` takes {pan, tilt, zoom}, each from -1 to 1. Neither it nor `stop` may throw. */
export function joystick(signal, drive, stop) {
  const held = new Map();
  const knob = h("div.knob");
  const wish = () => Object.assign({ pan: 0, tilt: 0, zoom: 0 }, ...held.values());
  let sending = false;

  // One request at a time, so that the stop cannot be overtaken.
  async function send() {
    sending = true;
    while (held.size) {
      await drive(wish());
      if (held.size) await sleep(REPEAT_SECONDS, signal);
      if (!held.size) await stop();
    }
    sending = false;
  }

  function hold(control, axes) {
    if (axes) held.set(control, axes);
    else held.delete(control);
    knob.style.translate = `${wish().pan * 75}% ${wish().tilt * -75}%`;
    if (held.size && !sending) send();
  }
  const releaseAll = () => [...held.keys()].forEach((control) => hold(control));
  signal.addEventListener("abort", releaseAll);

  /** `axesOf` gives the wish for a pointer event, or for a key; undefined if it is not ours. */
  function holdable(element, axesOf) {
    element.onpointerdown = (event) => {
      if (event.button !== 0) return;
      element.setPointerCapture(event.pointerId);
      hold(element, axesOf(event));
    };
    element.onpointermove = (event) => held.has(element) && hold(element, axesOf(event));
    element.onlostpointercapture = () => hold(element);
    element.onkeydown = (event) => {
      if (event.ctrlKey || event.metaKey || !axesOf(event)) return;
      event.preventDefault();
      hold(event.code, axesOf(event));
    };
    element.onkeyup = (event) => hold(event.code);
    element.onblur = () =>
      [...held.keys()].filter((key) => typeof key === "string").forEach((key) => hold(key));
    element.oncontextmenu = (event) => event.preventDefault();
    return element;
  }

  const pad = h("div.pad", { tabIndex: 0, role: "application" }, knob);
  pad.ariaLabel = pad.title = t("Joystick: drag, or use the arrow keys, and + and − to zoom");
  holdable(pad, (event) => {
    if (event.key) return KEYS[event.key];
    const radius = pad.clientWidth / 2;
    const [x, y] = [event.offsetX / radius - 1, 1 - event.offsetY / radius];
    const reach = Math.max(1, Math.hypot(x, y));
    return { pan: x / reach, tilt: y / reach };
  });
  const zoomButton = (label, ariaLabel, axes) =>
    holdable(h("button", { type: "button", ariaLabel, title: ariaLabel }, label), ({ key }) =>
      [undefined, " ", "Enter"].includes(key) ? axes : undefined,
    );
  const zoom = [
    zoomButton("+", t("Zoom in"), KEYS["+"]),
    zoomButton("−", t("Zoom out"), KEYS["-"]),
  ];
  return h("div.joystick", {}, pad, h("div.stack", {}, zoom));
}
