// A source is something to show, `media`, and a way to `read` results from it into a sink.
import { address, get, path, request } from "../api.js";
import { h } from "../dom.js";
import { t } from "../language.js";
import { subscribe } from "../sockets.js";
import { MOST_UNANSWERED, sendVideo } from "./sender.js";

const FILE_FPS = 20; // A file is played slower, if need be, for this many pictures a second to be read.

export async function openWebcam(signal, deviceId) {
  if (!window.isSecureContext) {
    throw new Error(
      t(
        "Browsers give the webcam only to HTTPS pages and to localhost. Open the console on the server itself, or put it behind an HTTPS proxy.",
      ),
    );
  }
  const wanted = {
    width: { ideal: 960 },
    facingMode: "user",
    deviceId: deviceId && { exact: deviceId },
  };
  const camera = await navigator.mediaDevices.getUserMedia({ video: wanted }).catch((error) => {
    throw new Error(explainWebcam(error));
  });
  const [track] = camera.getVideoTracks();
  if (signal.aborted) track.stop();
  signal.addEventListener("abort", () => track.stop());
  const media = h("video", { srcObject: camera, muted: true, playsInline: true, autoplay: true });
  return {
    kind: "webcam",
    media,
    deviceId: track.getSettings().deviceId,
    // People expect to see themselves as in a mirror. The pictures that we send are not mirrored.
    flipped: track.getSettings().facingMode !== "environment",
    read(options, signal, sink) {
      track.onended = () =>
        sink.trouble(t("The webcam has stopped. Plug it in, then start it again."));
      return sendVideo(media, { ...options, mirrored: false }, signal, sink);
    },
  };
}

function explainWebcam(error) {
  if (error.name === "NotAllowedError") {
    return t(
      "The browser was refused the webcam. Allow the camera in this site's settings, beside the address bar, then try again.",
    );
  }
  if (error.name === "NotReadableError") {
    return t("The webcam is busy. Close the other program that uses it, then try again.");
  }
  return t("No webcam was found. Plug one in, or open a picture or a video instead.");
}

export function openFile(file, signal) {
  const src = URL.createObjectURL(file);
  signal.addEventListener("abort", () => URL.revokeObjectURL(src));
  const isVideo = file.type.startsWith("video/") || /\.(mkv|mov|m4v)$/i.test(file.name);
  return isVideo ? openVideo(src, signal) : openPicture(file, src);
}

async function openVideo(src, signal) {
  const media = h("video", {
    src,
    controls: true,
    controlsList: "noplaybackrate",
    muted: true,
    playsInline: true,
  });
  await new Promise((resolve) => (media.onloadeddata = media.onerror = resolve));
  if (!media.videoWidth) {
    throw new Error(
      t(
        "This browser cannot play that video. Read it with “druide run”, or convert it to MP4 (H.264).",
      ),
    );
  }
  // A hidden tab lets a file's clock run on without decoding its pictures.
  document.addEventListener("visibilitychange", () => document.hidden && media.pause(), { signal });
  let waiting = true;
  return {
    kind: "video",
    media,
    read(options, signal, sink) {
      // The video itself is shown, not the bitmaps, which would hide its controls.
      function result(answer, delay) {
        const keepsUp = (MOST_UNANSWERED * 1000) / delay / FILE_FPS;
        media.playbackRate = Math.min(
          1,
          Math.max(0.1, Math.min(keepsUp, media.playbackRate + 0.1)),
        );
        // Playing starts with the first result, so that the first kana is not missed.
        if (waiting) media.play().catch(() => {}); // A pause or a stop may come first.
        waiting = false;
        sink.result(answer, delay);
      }
      return sendVideo(media, { ...options, id: null }, signal, { ...sink, result });
    },
  };
}

async function openPicture(file, src) {
  const picture = h("img", { src, alt: "" });
  const viewable = await picture.decode().then(
    () => true,
    () => false,
  );
  return {
    kind: "picture",
    media: viewable ? picture : h("div"),
    async read({ id, ...query }, signal, sink) {
      const started = performance.now();
      const result = await request("POST", "v1/analyze", { query, body: file, signal });
      sink.result(result, performance.now() - started);
      if (!viewable)
        sink.trouble(t("The picture was read, but this browser cannot display its format."));
    },
  };
}

export function openStream(id, signal) {
  const media = h("img", { alt: "" });
  // The browser would go on fetching the preview of a picture that has left the page.
  signal.addEventListener("abort", () => media.removeAttribute("src"));
  return {
    kind: "stream",
    id,
    media,
    read(_options, signal, sink) {
      function state(message) {
        sink.trouble(message.state === "live" ? "" : describeState(message));
        if (message.state !== "live") return;
        media.src = address(path`v1/streams/${id}/preview.mjpg`, { since: Date.now() });
      }
      // A refused WebSocket gives no reason, so ask over HTTP.
      const trouble = (lost) =>
        get(path`v1/streams/${id}`, { signal }).then(
          () => sink.trouble(lost),
          (error) => signal.aborted || sink.trouble(error.message),
        );
      return subscribe(id, {}, signal, { ...sink, state, trouble });
    },
  };
}

export function describeState({ state, error }) {
  if (state === "live") return t("Live");
  if (state === "connecting") return t("Connecting…");
  if (state === "closed") return t("The stream has ended.");
  if (error?.includes("verify_tls")) {
    return t(
      "The camera's certificate is not trusted. If it is your own camera, tick “Accept any certificate” under Streams.",
    );
  }
  return [t("No picture. Trying again."), error].filter(Boolean).join(" ");
}
