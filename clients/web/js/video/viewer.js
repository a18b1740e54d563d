import { sleep } from "../api.js";
import { fill, h } from "../dom.js";
import { Notice } from "../notice.js";
import { drawResult, fit } from "./overlay.js";

/** Shows one source at a time, with its results drawn over it. */
export class Viewer {
  source = null;
  result = null;
  /** Whether a click on a face means something. */
  picking = false;
  /** The track to mark as followed. */
  followed;
  notice = new Notice();
  #bitmap;
  #lastRead;
  #canvas = h("canvas");
  #screen = h("div.screen");
  #showing = new AbortController();
  #reading = new AbortController();
  element = h("div.viewer", {}, this.#screen, this.notice.element);

  /** `options` gives the options to read with; `idle` is shown while there is no source. */
  constructor(signal, { idle, options, onsource, onresult, onspelled, onface }) {
    Object.assign(this, { idle, options, onsource, onresult, onspelled });
    fill(this.#screen, idle);
    const resizing = new ResizeObserver(() => this.#draw());
    resizing.observe(this.#screen);
    signal.addEventListener("abort", () => [this.#showing.abort(), resizing.disconnect()]);
    this.#screen.onpointermove = (event) => {
      this.#screen.classList.toggle("pointing", Boolean(this.picking && this.#faceAt(event)));
    };
    this.#screen.onclick = (event) => {
      const face = this.picking && this.#faceAt(event);
      if (face) onface(face);
    };
  }

  /** `open` is given a signal that ends with the showing, and returns a source. */
  show = this.notice.guard(async (open) => {
    this.stop();
    const { signal } = (this.#showing = new AbortController());
    const source = await open(signal);
    signal.throwIfAborted();
    this.source = source;
    source.media.classList.toggle("flipped", Boolean(source.flipped));
    fill(this.#screen, source.media, this.#canvas);
    this.onsource?.(source);
    this.read();
  });

  /** Starts reading the source afresh, with the current options. */
  read = this.notice.guard(async () => {
    this.#reading.abort();
    this.#reading = new AbortController();
    const signal = AbortSignal.any([this.#showing.signal, this.#reading.signal]);
    // A shared webcam's name is free only once its old socket has closed.
    await Promise.race([this.#lastRead?.catch(() => {}), sleep(1, signal)]);
    signal.throwIfAborted();
    this.#lastRead = this.source?.read(this.options(), signal, {
      result: (...answer) => this.#take(...answer),
      spelled: (characters) => this.onspelled?.(characters),
      trouble: (text) => {
        this.notice.say(text);
        if (text && this.source.kind !== "picture") this.#take(null);
      },
    });
    await this.#lastRead;
  });

  stop() {
    this.#showing.abort();
    this.source = null;
    this.notice.say();
    fill(this.#screen, this.idle);
    this.#take(null);
    this.onsource?.(null);
  }

  /** With `bitmap`, the very picture that was read is shown: the drawing cannot trail the hand. */
  #take(result, delay, bitmap) {
    this.#bitmap?.close();
    this.#bitmap = bitmap;
    this.result = result;
    this.#draw();
    this.onresult?.(result, delay);
  }

  #place() {
    return fit(this.result, this.#screen, this.source.flipped);
  }

  #draw() {
    const context = this.#canvas.getContext("2d");
    const size = [this.#screen.clientWidth, this.#screen.clientHeight];
    const [width, height] = size.map((side) => Math.round(side * devicePixelRatio));
    if (width === this.#canvas.width && height === this.#canvas.height) context.reset();
    else Object.assign(this.#canvas, { width, height });
    context.scale(devicePixelRatio, devicePixelRatio);
    if (this.result) drawResult(context, this.result, this.#place(), this.#bitmap, this.followed);
  }

  #faceAt({ offsetX, offsetY }) {
    return this.result?.faces.find((face) => {
      const [x, y, width, height] = this.#place().box(face.box);
      return offsetX >= x && offsetX <= x + width && offsetY >= y && offsetY <= y + height;
    });
  }
}

/** The clearest sign in a result, if any hand makes one. */
export function clearestSign(result) {
  const signs = result?.hands.map((hand) => hand.sign).filter(Boolean) ?? [];
  return signs.sort((a, b) => b.score - a.score)[0];
}
