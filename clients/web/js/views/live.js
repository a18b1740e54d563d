import { path, poll, request } from "../api.js";
import { button, fileButton, h, offer, select } from "../dom.js";
import { t } from "../language.js";
import { Notice } from "../notice.js";
import { Transcript } from "../transcript.js";
import { openFile, openStream, openWebcam } from "../video/sources.js";
import { Viewer } from "../video/viewer.js";
import { followPanel } from "./follow-panel.js";
import { optionsPanel } from "./options-panel.js";
import { readout } from "./readout.js";
import { transcriptPanel } from "./transcript-panel.js";

// What the webcam and files spelled outlasts a visit to another tab. A stream's text is the server's.
const ownTranscript = new Transcript();

export function liveView({ features, signal, query }) {
  const sign = readout(signal);
  const transcript = transcriptPanel(ownTranscript, clearStream);
  const viewer = new Viewer(signal, {
    idle: h(
      "p.idle",
      {},
      t("Start the webcam, choose a stream, or drop a picture or a video here."),
    ),
    options: () => options.values,
    onresult: sign.update,
    onspelled: transcript.add,
    onface: (face) => camera.followFace(face),
    onsource(source) {
      if (source) transcript.show(source.id ? new Transcript() : ownTranscript);
      for (const part of [sources, options, camera]) part?.setSource(source);
    },
  });
  const options = optionsPanel(features, signal, viewer);
  const camera = features.has("/v1/cameras") ? followPanel(features, signal, viewer) : null;
  const sources = sourceBar(viewer, signal, query.get("stream"), (stream) => {
    options.setStream(stream);
    sign.setDelay(stream.frame_age);
  });

  async function clearStream() {
    const id = viewer.source?.id;
    if (!id) return true;
    if (!confirm(t("Clear the text of “{id}” for everyone who reads it?", { id }))) return false;
    await request("DELETE", path`v1/streams/${id}/transcript`);
    return true;
  }

  return h(
    "div.split.live",
    {},
    h("div.stack", {}, sources.element, viewer.element, transcript.element),
    h("div.stack", {}, sign.element, camera?.element, options.element),
  );
}

/** Opens `wanted`, or else the server's only stream. `onstream` hears of the stream on show. */
function sourceBar(viewer, signal, wanted, onstream) {
  const showFile = ([file]) => file && viewer.show((signal) => openFile(file, signal));
  const showStream = (id) => viewer.show((signal) => openStream(id, signal));
  const showWebcam = (deviceId) => viewer.show((signal) => openWebcam(signal, deviceId));
  viewer.element.ondrop = (event) => showFile(event.dataTransfer.files);

  const streams = select([], { ariaLabel: t("Stream"), hidden: true });
  streams.onchange = () => (streams.value ? showStream(streams.value) : viewer.stop());
  const webcams = select([], { ariaLabel: t("Which webcam"), hidden: true });
  webcams.onchange = () => showWebcam(webcams.value);
  const stop = Object.assign(
    button(t("Stop"), () => viewer.stop()),
    { hidden: true },
  );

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
    offer(
      webcams,
      cameras.map((device) => [device.deviceId, device.label]),
    );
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
