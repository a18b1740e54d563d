import { fill, h } from "../dom.js";
import { handDrawing } from "../hand-drawing.js";
import { t } from "../language.js";

function howToSign({ base, mark, poses }) {
  if (mark === "dakuten") return t("Make {base}, and move it outward.", { base });
  if (mark === "handakuten") return t("Make {base}, and move it up.", { base });
  if (mark === "small") return t("Make {base}, and pull it toward you.", { base });
  return poses.length > 1 ? t("Follow the arrow.") : t("Hold the shape still.");
}

/** One sign, large, with how to make it. */
export function signCard(signal) {
  const element = h("div.sign-card");
  let playing = new AbortController();
  function show(sign) {
    playing.abort();
    playing = new AbortController();
    const drawing = handDrawing(sign, 170, AbortSignal.any([signal, playing.signal]));
    const name = [h("div.kana", { lang: "ja" }, sign.kana), h("div.romaji", {}, sign.romaji)];
    fill(element, drawing, h("div", {}, name, h("p", {}, howToSign(sign))));
  }
  return { element, show };
}
