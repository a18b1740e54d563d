import { poll } from "../api.js";
import { button, fileButton, h, offer, select } from "../dom.js";
import { t } from "../language.js";
import { Notice } from "../notice.js";
import { openFile, openStream, openWebcam } from "../video/sources.js";

/** Opens `wanted`, or else the server's only stream. `onstream` hears of the stream on show. */
export function sourceBar(viewer, signal, wanted, onstream) {
  const showFile = ([file]) => file && viewer.show((signal) => openFile(file, signal));
  const showStream = (id) => viewer.show((signal) => openStream(id, signal));
  const showWebcam = (deviceId) => viewer.show((signal) => openWebcam(signal, deviceId));
  viewer.element.ondrop = (event) => showFile(event.dataTransfer.files);

  const streams = select([], { ariaLabel: t("Stream"), hidden: true });
  streams.onchange = () => (streams.value ? showStream(streams.value) : viewer.stop());
  const webcams = select([], { ariaLabel: t("Which webcam"), hidden: true });
  webcams.onchange = () => showWebcam(webcams.value);
  const stop = h("button", { hidden: true, onclick: () => viewer.stop() }, t("Stop"));

  let untouched = true;
  // The viewer reports a lost connection; saying it here too would say it twice.
  poll("v1/streams", 1, signal, new Notice(), (known) => {
    offer(streams, [["", t("Stream…")], ...known.map((stream) => stream.id)]);
    streams.hidden = known.length === 0;
    if (untouched && (wanted || known.length === 1)) showStream(wanted ?? known[0].id);
    untouched = false;
    const shown = known.find((stream) => stream.id === viewer.source?.id);
    if (shown) onstream(shown);
  });

  async function setSource(source) {
    untouched = false;
    stop.hidden = !source;
    streams.value = source?.id ?? "";
    const devices = source?.deviceId ? await navigator.mediaDevices.enumerateDevices() : [];
    const cameras = devices.filter((device) => device.kind === "videoinput");
    const choices = cameras.map((device) => [device.deviceId, device.label]);
    offer(webcams, choices);
    Object.assign(webcams, { hidden: cameras.length < 2, value: source?.deviceId });
  }

  const element = h(
    "div.row",
    {},
    button(t("Webcam"), () => showWebcam(), ".primary"),
    webcams,
    fileButton(t("Picture or video…"), { accept: "image/*,video/*,.heic,.mkv" }, showFile),
    streams,
    stop,
  );
  return { element, setSource };
}
