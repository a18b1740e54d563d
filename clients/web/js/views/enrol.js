// Teaching the service a signer's hand shapes, and a person's face.
import { get, path, poll, request } from "../api.js";
import { button, card, field, fill, h, input, setText } from "../dom.js";
import { toHiragana } from "../hiragana.js";
import { t } from "../language.js";
import { Notice } from "../notice.js";
import { guide } from "./guide.js";
import { signCard } from "./sign-card.js";

export function enrolView({ signal }) {
  const page = h("div");
  let showing = new AbortController();

  function show(make) {
    showing.abort();
    showing = new AbortController();
    fill(page, make(AbortSignal.any([signal, showing.signal])));
  }
  const begin = (plan) => show((signal) => guide({ ...plan(signal), onend: overview }, signal));
  function overview() {
    const cards = [signersCard, peopleCard];
    show((signal) =>
      h(
        "div.halves",
        {},
        cards.map((make) => make(signal, begin)),
      ),
    );
  }
  overview();
  return page;
}

function signersCard(signal, begin) {
  async function start({ name, kana = "" }) {
    const still = (await get("v1/kana")).filter((sign) => sign.still);
    const wanted = new Set(toHiragana(kana).replace(/[\s,、]/g, ""));
    const steps = wanted.size ? still.filter((sign) => wanted.has(sign.kana)) : still;
    if (steps.length < wanted.size)
      throw new Error(t("Only kana that are held still can be taught. Teaching か also helps が."));
    begin((signal) => {
      const shown = signCard(signal);
      const send = ({ kana }, body) =>
        request("POST", path`v1/signers/${name.trim()}/samples`, { query: { kana }, body });
      return { title: name, steps, pictures: 3, prompt: shown.element, present: shown.show, send };
    });
  }
  const describe = ({ samples }, forget) =>
    Object.entries(samples).map(([kana, count]) => {
      const title = t("Forget the samples of {kana}", { kana });
      const chip = button(`${kana}×${count}`, () => forget(kana, "/samples", { kana }), ".chip");
      return Object.assign(chip, { title, ariaLabel: title });
    });
  const form = new Notice().form(
    start,
    field(t("Signer's name"), input("name", { required: true, maxLength: 64 })),
    field(
      t("Kana to teach"),
      input("kana", { lang: "ja" }),
      t("Those that are misread, such as ちつぬ. Leave it empty for all 41."),
    ),
    h("button.primary", {}, t("Teach signs")),
  );
  const about = t(
    "Show how you make a kana, then choose yourself as the signer under Live. Only the positions of your joints are kept, not pictures.",
  );
  return card(t("Signers"), h("p.soft", {}, about), form, enrolled("v1/signers", describe, signal));
}

function peopleCard(signal, begin) {
  function start({ name }) {
    const prompt = h("p.prompt");
    const steps = [
      t("Look straight at the camera."),
      t("Turn a little to your left."),
      t("Turn a little to your right."),
      t("Raise your chin a little."),
      t("Look at the camera and smile."),
    ];
    const send = (_step, body) => request("POST", path`v1/people/${name.trim()}/photos`, { body });
    begin(() => ({
      title: name,
      steps,
      pictures: 1,
      prompt,
      present: (step) => setText(prompt, step),
      send,
    }));
  }
  const form = new Notice().form(
    start,
    field(t("Person's name"), input("name", { required: true, maxLength: 64 })),
    h("button.primary", {}, t("Enrol a face")),
  );
  const about = t(
    "An enrolled person can be named in results and followed by a camera. Enrol only people who agree to it.",
  );
  const describe = ({ photos }) => t("Photos: {photos}", { photos });
  return card(t("People"), h("p.soft", {}, about), form, enrolled("v1/people", describe, signal));
}

/** `describe` is given each item, and a way to forget a part of it. */
function enrolled(route, describe, signal) {
  const [trouble, notice] = [new Notice(), new Notice()];
  const list = h("ul.enrolled");
  let shown;

  function row(item) {
    const forget = notice.guard(async (name, part = "", query = {}) => {
      if (!confirm(t("Forget “{name}”?", { name }))) return;
      await request("DELETE", `${route}/${encodeURIComponent(item.name)}${part}`, { query });
      await refresh();
    });
    const about = h("div", {}, h("h3", {}, item.name), h("small", {}, describe(item, forget)));
    return h(
      "li.joined",
      {},
      about,
      button(t("Forget"), () => forget(item.name)),
    );
  }

  const refresh = poll(route, 3, signal, trouble, (items) => {
    if (JSON.stringify(items) !== shown) fill(list, items.map(row));
    shown = JSON.stringify(items);
  });
  return [trouble.element, list, notice.element];
}
