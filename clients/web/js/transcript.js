const LONGEST_WORD = 200;

/**
 * Spelled characters, gathered into words. Each hand fills its own word, so two people who spell
 * at once are not interleaved.
 */
export class Transcript {
  words = [];

  constructor(mostWords = 3000) {
    this.mostWords = mostWords;
  }

  add(characters) {
    for (const { kana, hand, face, starts_word } of characters) {
      const word =
        this.words.findLast((word) => word.hand === hand) ??
        this.words.findLast((word) => word.face === face);
      if (word && !starts_word && word.text.length < LONGEST_WORD) {
        Object.assign(word, { text: word.text + kana, hand, face: face ?? word.face });
      } else this.words.push({ text: kana, hand, face });
    }
    this.words = this.words.slice(-this.mostWords);
  }

  clear() {
    this.words = [];
  }

  /** A new line starts when another person takes over. */
  get lines() {
    const lines = [];
    for (const { text, face } of this.words) {
      const line = lines.at(-1);
      if (line && (face === null || line.face === null || face === line.face)) {
        Object.assign(line, { text: `${line.text} ${text}`, face: face ?? line.face });
      } else lines.push({ text, face });
    }
    return lines;
  }

  get text() {
    return this.lines.map((line) => line.text).join("\n");
  }
}
