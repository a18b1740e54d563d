// Beside a stream's picture: steer the camera that takes it, or have it follow someone.
import { get, poll } from "../api.js";
import { button, field, fill, h, heading, offer, select, setText, toggle } from "../dom.js";
import { t } from "../language.js";
import { Notice } from "../notice.js";
import { cameraControls } from "./camera-controls.js";

export function describeFollow(follow) {
  if (!follow) return t("Not following.");
  if (follow.state === "suspended") return t("Following is paused by a manual move.");
  if (follow.state === "lost") return t("Looking for the person to follow…");
  return t("Following {who}.", { who: follow.person ?? `#${follow.target}` });
}

export function followPanel(features, signal, viewer) {
  const notice = new Notice();
  let cameras = [];
  let people = [];
  let controls;
  const stream = () => viewer.source?.id;
  const camera = () => cameras.find(({ id }) => id === choice.value);

  const act = notice.guard(async (method, action, json) => {
    await controls.order(method, action, json);
    await refresh();
  });

  /** The rest of the present follow, such as its aim, is kept. */
  function follow(who) {
    const { state, target, ...present } = camera().follow ?? {};
    const framed = { framing: framing.value, zoom: zoom.control.checked };
    return act("PUT", "follow", { ...present, ...framed, stream: stream(), ...who });
  }
  const reframe = () => camera().follow?.stream === stream() && follow({});

  const choice = select([], { ariaLabel: t("Camera"), onchange: () => render() });
  const steering = h("div");
  const state = h("p", { role: "status" });
  const who = select([], { ariaLabel: t("Whom to follow") });
  const framing = select(
    [
      ["face", t("Face")],
      ["signer", t("Face and hands")],
    ],
    { onchange: reframe },
  );
  const zoom = toggle(t("Zoom automatically"), { onchange: reframe });
  const start = button(
    t("Follow"),
    () => follow({ track: null, person: null, ...JSON.parse(who.value) }),
    ".primary",
  );
  const stop = button(t("Stop following"), () => act("DELETE", "follow"));
  const calibrate = button(t("Calibrate"), () => act("POST", "calibrate", { stream: stream() }));
  const more = h(
    "div.stack",
    {},
    h("div.columns", {}, field(t("Framing"), framing), zoom),
    h(
      "div.joined",
      {},
      h(
        "small",
        {},
        t("Calibration moves the camera for about a minute to measure its lens, speed and delay."),
      ),
      calibrate,
    ),
  );
  const element = h(
    "section.card.camera",
    { hidden: true },
    heading(t("Camera"), choice),
    steering,
    h("div.joined", {}, state, stop),
    h("div.joined", {}, who, start),
    h("details", {}, h("summary", {}, t("Framing and calibration")), more),
    notice.element,
  );

  function render() {
    viewer.picking = Boolean(stream() && camera());
    element.hidden = !viewer.picking;
    const present = camera()?.follow;
    viewer.followed =
      present?.stream === stream() && present?.state === "following" ? present.target : undefined;
    if (element.hidden) return;
    if (controls?.id !== choice.value) {
      controls = { ...cameraControls(camera(), signal, notice), id: choice.value };
      fill(steering, controls.element);
      framing.value = present?.framing ?? "face";
      zoom.control.checked = Boolean(present?.zoom);
    }
    controls.update(camera());
    setText(
      state,
      present ? describeFollow(present) : t("Click a face in the picture to follow it."),
    );
    stop.hidden = !present;
    calibrate.disabled = camera().calibrating;
    offer(who, [
      ["{}", t("The main face")],
      ...(viewer.result?.faces ?? []).map(({ track }) => [JSON.stringify({ track }), `#${track}`]),
      ...people.map(({ name }) => [JSON.stringify({ person: name }), name]),
    ]);
  }

  function chooseCamera() {
    const likely =
      cameras.find(({ follow }) => follow?.stream === stream()) ??
      cameras.find(({ id }) => id === stream());
    if (likely) choice.value = likely.id;
    render();
  }

  const refresh = poll("v1/cameras", 0.5, signal, new Notice(), (known) => {
    const isFirst = cameras.length === 0;
    cameras = known;
    offer(
      choice,
      cameras.map(({ id }) => id),
    );
    if (isFirst) chooseCamera();
    else render();
  });
  if (features.has("/v1/people"))
    notice.guard(async () => (people = await get("v1/people", { signal })))();

  return {
    element,
    setSource: chooseCamera,
    followFace: ({ track }) => follow({ track, person: null }),
  };
}
