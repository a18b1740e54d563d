import { h, setText } from "../dom.js";
import { t } from "../language.js";
import { clearestSign } from "../video/viewer.js";

const WINDOW_MS = 2000;

/** The large current kana, and how fast results come. */
export function readout(signal) {
  const kana = h("div.kana", { lang: "ja" });
  const romaji = h("div.romaji");
  const [found, rate, delay] = [h("dd"), h("dd"), h("dd")];
  let recent = [];
  let delayMs;

  function showSpeed() {
    recent = recent.filter((at) => at > performance.now() - WINDOW_MS);
    const span = recent.length > 1 && recent.at(-1) - recent[0];
    setText(rate, span ? `${(((recent.length - 1) * 1000) / span).toFixed(0)} fps` : "–");
    setText(delay, Number.isFinite(delayMs) ? `${delayMs.toFixed(0)} ms` : "–");
  }
  const timer = setInterval(showSpeed, 500);
  signal.addEventListener("abort", () => clearInterval(timer));

  function update(result, ms) {
    const sign = clearestSign(result);
    setText(kana, sign?.kana ?? "");
    setText(romaji, sign ? `${sign.romaji} · ${Math.round(sign.score * 100)}%` : t("No sign"));
    setText(found, result ? `${result.faces.length} / ${result.hands.length}` : "–");
    if (result) recent.push(performance.now());
    else [recent, delayMs] = [[], undefined];
    if (ms) delayMs = delayMs ? 0.8 * delayMs + 0.2 * ms : ms;
  }
  update(null);
  showSpeed();

  const figures = [
    [t("Faces / hands"), found],
    [t("Rate"), rate],
    [t("Delay"), delay],
  ];
  const element = h(
    "section.card.readout",
    { ariaLabel: t("Current sign") },
    h("div.sign", {}, kana, romaji),
    h(
      "dl",
      {},
      figures.map(([name, value]) => [h("dt", {}, name), value]),
    ),
  );
  return { element, update, setDelay: (seconds) => (delayMs = seconds && seconds * 1000) };
}
