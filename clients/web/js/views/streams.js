import { path, request } from "../api.js";
import { field, h, heading, input, select, setText, toggle } from "../dom.js";
import { t } from "../language.js";
import { describeState } from "../video/sources.js";
import { captionLink } from "./caption-link.js";
import { collectionPage, nameHint } from "./collection.js";

export function streamsView({ signal }) {
  const turns = [0, 90, 180, 270].map((degrees) => [degrees, `${degrees}°`]);
  return collectionPage({
    route: "v1/streams",
    signal,
    empty: t("No streams yet. Add a network camera's address to have it read all the time."),
    makeRow: streamRow,
    formTitle: t("Add a stream"),
    fields: [
      field(t("Name"), input("id", { required: true }), nameHint()),
      field(
        t("Address"),
        input("url", { required: true, placeholder: "rtsp://192.168.1.20/main" }),
        t("RTSP, RTSPS or HTTP MJPEG."),
      ),
      h(
        "div.columns",
        {},
        field(t("User name"), input("username")),
        field(t("Password"), input("password", { type: "password", autocomplete: "new-password" })),
        field(
          t("Transport"),
          select(
            [
              ["tcp", "TCP"],
              ["udp", "UDP"],
            ],
            { name: "transport" },
          ),
        ),
        field(t("Turn clockwise"), select(turns, { name: "rotate" })),
      ),
      field(t("Most frames a second"), input("max_fps", { type: "number", min: 0.1, step: "any" })),
      toggle(t("The source is a selfie view"), { name: "mirrored" }),
      toggle(acceptLabel(), { name: "verify_tls", value: "false" }),
    ],
  });
}

const acceptLabel = () => t("Accept any certificate (RTSPS, HTTPS)");

function streamRow({ id, url, origin }, notice, remove) {
  const change = notice.guard((json) => request("PATCH", path`v1/streams/${id}`, { json }));
  const state = h("p.state");
  const figures = h("p.soft");
  const spelling = toggle(t("Spell"), {
    disabled: origin === "config",
    onchange: ({ target }) => change({ spelling: target.checked }),
  });
  const accept = toggle(acceptLabel(), {
    disabled: origin === "config",
    onchange: ({ target }) => change({ verify_tls: !target.checked }),
  });
  const watch = h("a.button", { href: path`#live?stream=${id}` }, t("Watch"));
  const origins = {
    config: t("Set at start-up"),
    demo: t("Set at start-up"),
    socket: t("Sent by a browser or a program"),
  };
  const element = h(
    "section.card",
    {},
    heading(id, spelling, watch, origin === "api" && remove),
    h(
      "div",
      {},
      state,
      figures,
      h("p.soft.address", {}, [url, origins[origin]].filter(Boolean).join(" · ")),
    ),
    /^(rtsps|https):/i.test(url) && accept,
    captionLink(id),
    notice.element,
  );
  function update(stream) {
    setText(state, describeState(stream));
    state.classList.toggle("good", stream.state === "live");
    const counts = t("{width}×{height}, {fps} fps, {dropped} frames dropped", {
      ...stream,
      fps: stream.fps.toFixed(0),
    });
    setText(figures, stream.state === "live" ? counts : "");
    spelling.control.checked = stream.spelling;
    accept.control.checked = !stream.verify_tls;
  }
  return { element, update };
}
