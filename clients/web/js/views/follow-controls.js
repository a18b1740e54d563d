import { get } from "../api.js";
import { button, field, h, offer, select, setText, toggle } from "../dom.js";
import { t } from "../language.js";

export function describeFollow(follow) {
  if (!follow) return t("Not following.");
  if (follow.state === "suspended") return t("Following is paused by a manual move.");
  if (follow.state === "lost") return t("Looking for the person to follow…");
  return t("Following {who}.", { who: follow.person ?? `#${follow.target}` });
}

/** Whom a camera follows in the viewer's stream, and how. `update` takes its status. */
export function followControls(camera, viewer, order) {
  let people = [];
  get("v1/people").then((enrolled) => (people = enrolled), console.warn);

  /** The rest of the present follow, such as its aim, is kept. */
  function follow(changes) {
    const { state, target, ...present } = camera.follow ?? {};
    const framed = { framing: framing.value, zoom: zoom.control.checked };
    return order("PUT", "follow", { ...present, ...framed, stream: viewer.source.id, ...changes });
  }
  const choose = (who) => follow({ track: null, person: null, ...who });
  const onchange = () => camera.follow?.stream === viewer.source.id && follow({});

  const state = h("p", { role: "status" });
  const who = select([], { ariaLabel: t("Whom to follow") });
  const start = button(t("Follow"), () => choose(JSON.parse(who.value)), ".primary");
  const stop = button(t("Stop following"), () => order("DELETE", "follow"));
  const framings = Object.entries({ face: t("Face"), signer: t("Face and hands") });
  const framing = select(framings, { onchange, value: camera.follow?.framing ?? "face" });
  const zoom = toggle(t("Zoom automatically"), { onchange, checked: camera.follow?.zoom });
  const calibrate = button("", () => order("POST", "calibrate", { stream: viewer.source.id }));
  const warning = t(
    "Calibration moves the camera for about a minute to measure its lens, speed and delay.",
  );
  const more = [
    h("div.columns", {}, field(t("Framing"), framing), zoom),
    h("div.joined", {}, h("small", {}, warning), calibrate),
  ];
  const element = [
    h("div.joined", {}, state, stop),
    h("div.joined", {}, who, start),
    h("details", {}, h("summary", {}, t("Framing and calibration")), h("div.stack", {}, more)),
  ];

  function update(status) {
    camera = status;
    const hint = t("Click a face in the picture to follow it.");
    setText(state, camera.follow ? describeFollow(camera.follow) : hint);
    stop.hidden = !camera.follow;
    calibrate.disabled = camera.calibrating;
    setText(calibrate, camera.calibration ? t("Calibrate again") : t("Calibrate"));
    offer(who, [
      ["{}", t("The main face")],
      ...(viewer.result?.faces ?? []).map(({ track }) => [JSON.stringify({ track }), `#${track}`]),
      ...people.map(({ name }) => [JSON.stringify({ person: name }), name]),
    ]);
  }
  return { element, update, choose };
}
