// Beside a stream's picture: steer the camera that takes it, or have it follow someone.
import { poll } from "../api.js";
import { fill, h, heading, offer, select } from "../dom.js";
import { t } from "../language.js";
import { Notice } from "../notice.js";
import { cameraControls } from "./camera-controls.js";
import { followControls } from "./follow-controls.js";

export function cameraPanel(signal, viewer) {
  const notice = new Notice();
  const choice = select([], { ariaLabel: t("Camera"), onchange: render });
  const body = h("div.stack");
  const title = heading(t("Camera"), choice);
  const element = h("section.card.camera", { hidden: true }, title, body, notice.element);
  let cameras = [];
  let shown;

  function render() {
    const stream = viewer.source?.id;
    const camera = cameras.find(({ id }) => id === choice.value);
    viewer.picking = Boolean(stream && camera);
    element.hidden = !viewer.picking;
    viewer.followed = undefined;
    if (element.hidden) return;
    if (shown?.id !== camera.id) {
      const steering = cameraControls(camera, signal, notice);
      const order = notice.guard((...what) => steering.order(...what).then(refresh));
      shown = { id: camera.id, steering, following: followControls(camera, viewer, order) };
      fill(body, steering.element, shown.following.element);
    }
    shown.steering.update(camera);
    shown.following.update(camera);
    const { follow } = camera;
    if (follow?.stream === stream && follow.state === "following") viewer.followed = follow.target;
  }

  /** The camera that follows this stream, or else its namesake. */
  function chooseCamera() {
    const stream = viewer.source?.id;
    const likely =
      cameras.find(({ follow }) => follow?.stream === stream) ??
      cameras.find(({ id }) => id === stream);
    if (likely) choice.value = likely.id;
    render();
  }

  // The viewer reports a lost connection.
  const refresh = poll("v1/cameras", 0.5, signal, new Notice(), (known) => {
    const isFirst = cameras.length === 0;
    const ids = (cameras = known).map(({ id }) => id);
    offer(choice, ids);
    if (isFirst) chooseCamera();
    else render();
  });

  const followFace = ({ track }) => shown.following.choose({ track });
  return { element, setSource: chooseCamera, followFace };
}
