import { address, connectionLost, path, sleep } from "./api.js";

const RETRY_SECONDS = 1;

/** Opens a WebSocket. Resolves once it has closed, for whatever reason. */
export function converse(url, signal, { protocols, onopen, onmessage }) {
  url.protocol = url.protocol.replace("http", "ws");
  const socket = new WebSocket(url, protocols);
  // Closing a socket that is still opening makes the browser log a failure.
  const close = () => socket.readyState === WebSocket.OPEN && socket.close();
  signal.addEventListener("abort", close);
  socket.onopen = () => (signal.aborted ? close() : onopen?.(socket));
  socket.onmessage = ({ data }) => signal.aborted || onmessage(JSON.parse(data), socket);
  return new Promise((resolve) => {
    socket.onclose = () => resolve(signal.removeEventListener("abort", close));
  });
}

/** Runs `connect` again whenever it ends. It may return a better reason than a lost connection. */
export async function keepTrying(connect, signal, sink) {
  while (!signal.aborted) {
    const reason = await connect();
    if (!signal.aborted) sink.trouble(reason ?? connectionLost());
    await sleep(RETRY_SECONDS, signal);
  }
}

/**
 * Follows a stream's events from its first character. After a disconnect or a skip it asks for
 * what it missed, so `sink.spelled` gets each character exactly once.
 */
export function subscribe(id, { key, text }, signal, sink) {
  let [run, after] = [undefined, 0];
  async function connect() {
    let skipped = false;
    const url = address(path`v1/streams/${id}/events`, { after, run, text });
    await converse(url, signal, {
      protocols: key ? ["druide", `key.${key}`] : [],
      onmessage(message, socket) {
        if (skipped) return;
        if (message.type === "skipped" && message.characters) {
          skipped = true;
          socket.close();
        }
        if (message.type === "state") {
          if (message.run !== run) [run, after] = [message.run, 0];
          sink.state(message);
        }
        if (message.type === "frame") sink.result(message);
        if (message.spelled?.length) {
          after = message.spelled.at(-1).seq;
          sink.spelled(message.spelled);
        }
      },
    });
    return skipped ? "" : undefined;
  }
  return keepTrying(connect, signal, sink);
}
