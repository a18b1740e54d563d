// Sends a <video> to /v1/live.
import { address, get } from "../api.js";
import { t } from "../language.js";
import { converse, keepTrying } from "../sockets.js";

// One picture is encoded while the server reads another. More would only add delay.
export const MOST_UNANSWERED = 2;
const PATIENCE_MS = 3000;
const SECONDS_FOR_A_JUMP = 3; // Long enough for the server to forget its tracks.

/** `sink.result` gets each result, its delay in milliseconds, and the bitmap that it describes. */
export function sendVideo(video, options, signal, sink) {
  async function connect() {
    const connection = new AbortController();
    const unanswered = [];
    let opened = false;
    await converse(address("v1/live", options), signal, {
      onopen(socket) {
        opened = true;
        sendPictures(video, socket, unanswered, connection.signal);
      },
      onmessage(message) {
        if (message.spelled?.length) sink.spelled(message.spelled);
        if (message.frame === undefined) return; // It answers no picture.
        const answered = unanswered.splice(
          0,
          unanswered.findIndex(({ frame }) => frame === message.frame) + 1,
        );
        const { takenAt, bitmap } = answered.at(-1) ?? {};
        sink.trouble(message.detail);
        if (message.type === "frame") sink.result(message, performance.now() - takenAt, bitmap);
      },
    });
    connection.abort();
    return opened || signal.aborted ? undefined : explainRefusal(options);
  }
  return keepTrying(connect, signal, sink);
}

/** Browsers hide why a WebSocket was refused, so ask over HTTP. */
async function explainRefusal({ id }) {
  try {
    const streams = await get("v1/streams");
    if (streams.some((stream) => stream.id === id))
      return t("The name “{id}” is in use. Share the webcam under another.", { id });
    return t(
      "The server refused the video. It may be at its limit of streams or sockets; this page keeps trying.",
    );
  } catch (error) {
    return error.message;
  }
}

function sendPictures(video, socket, unanswered, signal) {
  const encoder = new Worker(new URL("encoder.js", import.meta.url));
  const send = (data) => socket.readyState === WebSocket.OPEN && socket.send(data);
  const clock = videoClock(video);
  let frame = 0;
  let encoding = false;
  let owed = true; // The video shows a picture that has not been sent.

  async function take() {
    // If someone caps the stream's rate, pictures go unanswered. That must not stop us for good.
    const awaited = unanswered.filter(({ takenAt }) => performance.now() - takenAt < PATIENCE_MS);
    if (encoding || awaited.length >= MOST_UNANSWERED || video.readyState < video.HAVE_CURRENT_DATA)
      return;
    [encoding, owed] = [true, false];
    const [time, takenAt] = [clock(), performance.now()];
    // A video can say that it is ready a moment before it has a picture.
    const bitmap = await createImageBitmap(video).catch(() => null);
    if (!bitmap) return ([encoding, owed] = [false, true]);
    unanswered.push({ frame: frame++, takenAt, bitmap });
    encoder.postMessage({ bitmap, time });
  }

  function onFrame() {
    if (signal.aborted) return;
    owed = true;
    take();
    video.requestVideoFrameCallback(onFrame);
  }

  encoder.onmessage = ({ data }) => {
    if (data.jpeg) {
      send(JSON.stringify({ time: data.time }));
      send(data.jpeg);
      encoding = false;
    } else if (document.hidden && !video.paused) owed = true;
    if (owed) take();
  };
  video.addEventListener("ended", () => send('{"type": "end"}'), { signal });
  signal.addEventListener("abort", () => encoder.terminate());
  video.requestVideoFrameCallback(onFrame);
}

/** Seconds of video played. It stands still in a pause, and runs on after a jump back. */
function videoClock(video) {
  let [elapsed, last] = [0, video.currentTime];
  return () => {
    const step = video.currentTime - last;
    last = video.currentTime;
    return (elapsed += step < 0 ? SECONDS_FOR_A_JUMP : Math.max(step, 0.001));
  };
}
