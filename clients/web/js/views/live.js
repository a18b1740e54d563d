import { path, request } from "../api.js";
import { h } from "../dom.js";
import { t } from "../language.js";
import { Transcript } from "../transcript.js";
import { Viewer } from "../video/viewer.js";
import { cameraPanel } from "./camera-panel.js";
import { optionsPanel } from "./options-panel.js";
import { readout } from "./readout.js";
import { sourceBar } from "./source-bar.js";
import { transcriptPanel } from "./transcript-panel.js";

// What the webcam and files spelled outlasts a visit to another view. The server keeps a stream's.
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
      for (const part of [sources, options, camera]) part.setSource(source);
    },
  });
  const options = optionsPanel(features, signal, viewer);
  const camera = cameraPanel(signal, viewer);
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
    h("div.stack", {}, sign.element, camera.element, options.element),
  );
}
