// The chart of signs, and practice in front of the webcam.
import { get } from "../api.js";
import { fill, h, toggle } from "../dom.js";
import { handDrawing } from "../hand-drawing.js";
import { t } from "../language.js";
import { Notice } from "../notice.js";
import { practicePanel } from "./practice-panel.js";

// In rows of five, as children learn them.
const PLAIN =
  "あいうえおかきくけこさしすせそたちつてとなにぬねのはひふへほまみむめもや　ゆ　よらりるれろわ　をんー";
const MARKED = "がぎぐげござじずぜぞだぢづでどばびぶべぼぱぴぷぺぽぁぃぅぇぉっゃゅょゔ";

export function kanaView({ signal }) {
  const notice = new Notice();
  const page = h("div", {}, notice.element);
  notice.guard(async () => fill(page, chartPage(await get("v1/kana", { signal }), signal)))();
  return page;
}

function chartPage(signs, signal) {
  const byKana = new Map(signs.map((sign) => [sign.kana, sign]));
  const order = [...PLAIN, ...MARKED].filter((kana) => byKana.has(kana));
  const tiles = new Map(order.map((kana) => [kana, tile(byKana.get(kana), () => choose(kana))]));
  const practice = practicePanel(byKana, order, signal, {
    onchosen: (chosen) => tiles.forEach((tile, kana) => (tile.ariaCurrent = kana === chosen)),
    oncorrect: (kana) => tiles.get(kana).classList.add("done"),
  });
  practice.choose(order[0]);
  function choose(kana) {
    practice.choose(kana);
    practice.element.firstChild.scrollIntoView({ block: "nearest" }); // On a phone it is above.
  }

  const chart = (kanas) =>
    h(
      "div.chart",
      {},
      [...kanas].map((kana) => tiles.get(kana) ?? h("span")),
    );
  const mirror = toggle(t("Show as in a mirror (or a left hand, as others see it)"), {
    onchange: ({ target }) => page.classList.toggle("mirrored", target.checked),
  });
  const page = h(
    "div.split.learning",
    {},
    h(
      "div.stack",
      {},
      h(
        "p.soft",
        {},
        t(
          "A right hand, as others see it; the back of the hand is shaded. The shapes are averaged from recordings and no Deaf signer has checked them, so learn from a teacher too.",
        ),
      ),
      mirror,
      chart(PLAIN),
      h("h2", {}, t("Voiced and small kana")),
      chart(MARKED),
    ),
    practice.element,
  );
  return page;
}

function tile(sign, onclick) {
  const name = h("span", { lang: "ja" }, h("b", {}, sign.kana), h("small", {}, sign.romaji));
  return h("button.tile", { type: "button", onclick }, handDrawing(sign, 96), name);
}
