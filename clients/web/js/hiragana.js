/** Katakana and half-width forms are read as hiragana. */
export const toHiragana = (text) =>
  text
    .normalize("NFKC")
    .replace(/[ァ-ヴ]/g, (kana) => String.fromCharCode(kana.charCodeAt(0) - 0x60));
