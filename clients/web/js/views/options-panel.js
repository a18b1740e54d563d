// How the source on show is read. For a stream the switches change the stream itself.
import { get, path, request } from "../api.js";
import { card, field, h, input, offer, select, toggle } from "../dom.js";
import { t } from "../language.js";
import { Notice } from "../notice.js";
import { captionLink } from "./caption-link.js";
import { nameHint } from "./collection.js";

const STREAM_NAME = /^[\p{L}\p{N}_][\p{L}\p{N}_.-]{0,63}$/u;
const own = { engine: "fused", mirrored: false, with: [], signer: null, id: "" };

export function optionsPanel(features, signal, viewer) {
  const notice = new Notice();
  const change = notice.guard(async (changes) => {
    const id = viewer.source?.id;
    if (id) return setStream(await request("PATCH", path`v1/streams/${id}`, { json: changes }));
    if (changes.id && !STREAM_NAME.test(changes.id)) throw new Error(nameHint());
    Object.assign(own, changes);
    if (changes.id !== undefined) setSource(viewer.source);
    await viewer.read();
  });

  const engine = select(features.engines, { onchange: () => change({ engine: engine.value }) });
  const signer = select([], { onchange: () => change({ signer: signer.value || null }) });
  const mirrored = toggle(t("The source is a selfie view"), {
    onchange: ({ target }) => change({ mirrored: target.checked }),
  });
  const labels = { skin: t("Skin mask"), direction: t("Face direction"), person: t("Names") };
  let shown = own;
  const offered = features.extras.filter((extra) => extra in labels);
  const extras = offered.map((value) => toggle(labels[value], { value, onchange: changeExtras }));
  function changeExtras() {
    const ticked = extras
      .filter(({ control }) => control.checked)
      .map(({ control }) => control.value);
    change({ with: [...shown.with.filter((extra) => !offered.includes(extra)), ...ticked] });
  }
  const name = input("id", { value: own.id, onchange: () => change({ id: name.value.trim() }) });

  const engineField = Object.assign(field(t("Engine"), engine), {
    hidden: features.engines.length < 2,
  });
  const signerField = Object.assign(field(t("Signer"), signer), { hidden: true });
  const switches = h(
    "fieldset.stack",
    {},
    h("div.columns", {}, engineField, signerField),
    h("div.switches", {}, extras, mirrored),
  );
  const sharing = field(
    t("Share as a stream"),
    name,
    t("Give a name to let captions and other programs read this webcam's results."),
  );
  const fixed = h("small", {}, t("This stream is set by the config file or the command line."));
  const captions = h("div");

  function show(values, isFixed) {
    shown = values;
    engine.value = values.engine;
    signer.value = values.signer ?? "";
    mirrored.control.checked = values.mirrored;
    for (const { control } of extras) control.checked = values.with.includes(control.value);
    switches.disabled = isFixed;
    fixed.hidden = !isFixed;
  }

  const setStream = (stream) => show(stream, stream.origin === "config");

  function setSource(source) {
    const isWebcam = source?.kind === "webcam";
    const stream = isWebcam ? own.id : source?.id;
    sharing.hidden = !isWebcam;
    mirrored.hidden = isWebcam;
    captions.hidden = !stream;
    if (stream) captions.replaceChildren(captionLink(stream));
    if (!source?.id) show(own, false);
  }

  notice.guard(async () => {
    const names = (await get("v1/signers", { signal })).map(({ name }) => name);
    if (!names.includes(own.signer)) own.signer = null;
    offer(signer, [["", t("Anyone")], ...names]);
    signer.value = shown.signer ?? "";
    signerField.hidden = names.length === 0;
  })();
  setSource(null);
  const element = card(t("Reading"), switches, fixed, sharing, captions, notice.element);
  return { element, values: own, setSource, setStream };
}
