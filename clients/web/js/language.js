import JAPANESE from "./japanese.js";

const preferred = navigator.language.startsWith("ja") ? "ja" : "en";
document.documentElement.lang = localStorage.getItem("druide.language") ?? preferred;

export const isJapanese = () => document.documentElement.lang === "ja";

export function switchLanguage() {
  document.documentElement.lang = isJapanese() ? "en" : "ja";
  localStorage.setItem("druide.language", document.documentElement.lang);
}

/** The English text is the key. Its {placeholders} are filled from `values`. */
export function t(english, values = {}) {
  const text = isJapanese() ? JAPANESE[english] : english;
  return text.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}
