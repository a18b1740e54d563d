import { button, h, input, setText, toggle } from "../dom.js";
import { toHiragana } from "../hiragana.js";
import { t } from "../language.js";
import { Notice } from "../notice.js";
import { openWebcam } from "../video/sources.js";
import { Viewer, clearestSign } from "../video/viewer.js";
import { signCard } from "./sign-card.js";

const HOLD_SECONDS = 0.5;

/** Checks the chosen sign, then moves on through `order`, or through a word that was typed. */
export function practicePanel(byKana, order, signal, { onchosen, oncorrect }) {
  const shown = signCard(signal);
  const verdict = h("p.verdict", { role: "status" });
  const seen = h("p.soft");
  let queue = [];
  let heldSince;
  const target = () => byKana.get(queue[0]);

  function practise(kanas) {
    queue = kanas;
    heldSince = undefined;
    shown.show(target());
    onchosen(queue[0]);
  }

  function pass() {
    const [kana, ...rest] = queue;
    setText(verdict, `✓ ${t("{kana} is right.", { kana })}`);
    oncorrect(kana);
    const step = shuffle.control.checked ? 1 + Math.floor(Math.random() * (order.length - 1)) : 1;
    practise(rest.length ? rest : [order[(order.indexOf(kana) + step) % order.length]]);
  }

  // A still sign passes by being held; one that moves, when the speller completes it.
  function onresult(result) {
    const sign = clearestSign(result);
    if (!result) setText(seen, "");
    else if (sign) setText(seen, t("Your hand looks like {kana}.", sign));
    else
      setText(
        seen,
        result.hands.length
          ? t("That shape is no kana yet.")
          : t("Raise your hand into the picture."),
      );
    if (!sign || sign.kana !== queue[0] || !target().still) heldSince = undefined;
    else if (result.time - (heldSince ??= result.time) >= HOLD_SECONDS) pass();
  }
  function onspelled(characters) {
    const isAlike = ({ base, mark }) => base === target().base && mark === target().mark;
    if (!target().still && characters.some(({ kana }) => isAlike(byKana.get(kana)))) pass();
  }

  const start = button(t("Practise with the webcam"), () => viewer.show(openWebcam), ".primary");
  const viewer = new Viewer(signal, {
    idle: h("div.idle", {}, start),
    options: () => ({}),
    onresult,
    onspelled,
  });
  const shuffle = toggle(t("Shuffle"));
  const hide = toggle(t("Hide the drawings"), {
    onchange: ({ target }) => element.parentElement.classList.toggle("quiz", target.checked),
  });
  const word = new Notice().form(
    ({ word }) => {
      const kanas = [...toHiragana(word).replace(/\s/g, "")];
      if (!kanas.length || !kanas.every((kana) => byKana.has(kana)))
        throw new Error(t("Type the word in kana."));
      practise(kanas);
    },
    h(
      "div.joined",
      {},
      input("word", {
        required: true,
        lang: "ja",
        ariaLabel: t("A word in kana"),
        placeholder: t("A word in kana"),
      }),
      h("button", {}, t("Practise it")),
    ),
  );

  const element = h(
    "section.card.practice",
    {},
    shown.element,
    viewer.element,
    h("div", {}, verdict, seen),
    h("div.switches", {}, shuffle, hide),
    word,
  );
  return { element, choose: (kana) => practise([kana]) };
}
