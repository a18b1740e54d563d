import { button, copy, download, fill, h, heading } from "../dom.js";
import { t } from "../language.js";
import { Notice } from "../notice.js";
import { colourOf } from "../video/overlay.js";

/** `onclear` may refuse by returning false. */
export function transcriptPanel(transcript, onclear) {
  const notice = new Notice();
  const text = h("div.transcript", { lang: "ja", role: "log", tabIndex: 0 });
  text.ariaLabel = t("Transcript");
  text.dataset.empty = t("Fingerspelling appears here.");
  let paused = false;

  function render() {
    const atEnd = text.scrollHeight - text.scrollTop - text.clientHeight < 40;
    // Only lines that changed are touched, so that a selection in the others survives.
    const { lines } = transcript;
    lines.forEach((line, index) => {
      const element = text.children[index] ?? text.appendChild(h("p"));
      if (element.textContent !== line.text) fill(element, line.text);
      element.style.borderColor = colourOf(line.face);
    });
    while (text.children.length > lines.length) text.lastChild.remove();
    if (atEnd) text.scrollTop = text.scrollHeight;
  }

  const pause = button(t("Pause"), () => {
    paused = !paused;
    fill(pause, paused ? t("Resume") : t("Pause"));
    pause.classList.toggle("primary", paused);
  });
  const clear = notice.guard(async () => {
    if ((await onclear()) === false) return;
    transcript.clear();
    render();
  });
  const actions = [
    pause,
    button(
      t("Copy"),
      notice.guard(() => copy(transcript.text)),
    ),
    button(t("Download"), () => download("transcript.txt", `${transcript.text}\n`)),
    button(t("Clear"), clear),
  ];
  render();
  return {
    element: h("section.card", {}, heading(t("Transcript"), actions), text, notice.element),
    add(characters) {
      if (paused) return;
      transcript.add(characters);
      render();
    },
    show(other) {
      transcript = other;
      render();
    },
  };
}
