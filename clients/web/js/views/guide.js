// Leads someone through a list of poses in front of the webcam, and sends pictures of each.
import { sleep } from "../api.js";
import { button, fileButton, h, heading, setText } from "../dom.js";
import { t } from "../language.js";
import { Notice } from "../notice.js";
import { openWebcam } from "../video/sources.js";
import { Viewer } from "../video/viewer.js";

const COUNTDOWN = [3, 2, 1];
const SECONDS_BETWEEN = 0.6;

function snapshot(video) {
  const canvas = new OffscreenCanvas(video.videoWidth, video.videoHeight);
  canvas.getContext("2d").drawImage(video, 0, 0);
  return canvas.convertToBlob({ type: "image/jpeg", quality: 0.92 });
}

/**
 * For each of `steps`, `present(step)` fills `prompt`, and `send(step, picture)` is given
 * `pictures` pictures from the webcam, or any number from files.
 */
export function guide({ title, steps, pictures, prompt, present, send, onend }, signal) {
  const notice = new Notice();
  const progress = h("progress", { max: steps.length, ariaLabel: title });
  const status = h("p.verdict", { role: "status" });
  let index = 0;

  function go(to) {
    index = Math.max(0, to);
    if (index === steps.length) return onend();
    progress.value = index;
    setText(status, t("Step {n} of {total}", { n: index + 1, total: steps.length }));
    present(steps[index]);
  }

  /** The controls are off while pictures are sent, so that the step cannot change under them. */
  const step = (sendAll) =>
    notice.guard(async (...parameters) => {
      controls.inert = true;
      let next = index;
      try {
        await sendAll(...parameters);
        next += 1;
      } finally {
        controls.inert = false;
        if (!signal.aborted) go(next);
        record.focus();
      }
    });

  const fromWebcam = step(async () => {
    if (!viewer.source) await viewer.show(openWebcam);
    if (!viewer.source) throw new DOMException("The viewer says why", "AbortError");
    for (const count of COUNTDOWN) {
      setText(status, `${count}…`);
      await sleep(SECONDS_BETWEEN, signal);
    }
    for (let taken = 1; taken <= pictures; taken++) {
      signal.throwIfAborted();
      setText(status, t("Picture {n} of {total}", { n: taken, total: pictures }));
      await send(steps[index], await snapshot(viewer.source.media));
      await sleep(SECONDS_BETWEEN, signal);
    }
  });
  const fromFiles = step(async (files) => {
    for (const file of files) await send(steps[index], file);
  });

  const start = button(t("Start the webcam"), () => viewer.show(openWebcam), ".primary");
  const viewer = new Viewer(signal, {
    idle: h("div.idle", {}, start),
    options: () => ({ spelling: false }),
  });
  const record = button(t("Record"), fromWebcam, ".primary");
  const controls = h(
    "div.row",
    {},
    record,
    fileButton(t("Use pictures…"), { accept: "image/*,.heic", multiple: true }, fromFiles),
    button(t("Skip"), () => go(index + 1)),
  );
  go(0);
  const panel = [
    heading(title, button(t("Finish"), onend)),
    progress,
    prompt,
    status,
    controls,
    notice.element,
  ];
  return h("div.split", {}, viewer.element, h("section.card", {}, panel));
}
