// Draws one result over the picture that it describes.
import { t } from "../language.js";

const FINGERS = [
  [0, 1, 2, 3, 4],
  [0, 5, 6, 7, 8],
  [9, 10, 11, 12],
  [13, 14, 15, 16],
  [0, 17, 18, 19, 20],
  [5, 9, 13, 17],
];
const COLOURS = ["#5eead4", "#fcd34d", "#93c5fd", "#f9a8d4", "#bef264", "#fdba74"];
const NARROW = 500; // In a picture under this width, a full-size label would cover a face.
const SKIN_RGBA = [255, 64, 160, 120];

/** A person's face, hands and words share a colour. */
export const colourOf = (track) => COLOURS[(track ?? 0) % COLOURS.length];

/** Where a result's pixels fall in an element that shows the picture with `object-fit: contain`. */
export function fit(result, element, flipped) {
  const scale = Math.min(element.clientWidth / result.width, element.clientHeight / result.height);
  const left = (element.clientWidth - result.width * scale) / 2;
  const top = (element.clientHeight - result.height * scale) / 2;
  const point = ([x, y]) => [left + (flipped ? result.width - x : x) * scale, top + y * scale];
  const box = ([x, y, w, h]) => [...point([flipped ? x + w : x, y]), w * scale, h * scale];
  return { point, box, flipped };
}

export function drawResult(context, result, place, bitmap, followed) {
  context.lineJoin = context.lineCap = "round";
  if (bitmap) cover(context, bitmap, result, place);
  if (result.skin) cover(context, skinLayer(result.skin), result, place);
  for (const face of result.faces) drawFace(context, face, place, face.track === followed);
  for (const hand of result.hands) drawHand(context, hand, place);
}

function drawFace(context, face, place, isFollowed) {
  const box = place.box(face.box);
  const colour = colourOf(face.track);
  outline(context, box, colour, isFollowed ? 5 : 2.5, face.seen ? [] : [6, 8]);
  const words = [numbered(face), face.person?.name, isFollowed && t("following")];
  label(context, words, box, colour, 14);
  if (!face.direction) return;
  const [x, y, width, height] = face.box;
  const centre = face.keypoints?.nose ?? [x + width / 2, y + height / 2];
  const reach = (degrees) => Math.sin((degrees * Math.PI) / 180) * width;
  const tip = [centre[0] + reach(face.direction.yaw), centre[1] - reach(face.direction.pitch)];
  strokePaths(context, [[centre, tip].map(place.point)], colour);
}

function drawHand(context, hand, place) {
  const box = place.box(hand.box);
  const colour = colourOf(hand.face ?? hand.track);
  if (hand.landmarks) {
    const joints = hand.landmarks.map(place.point);
    strokePaths(
      context,
      FINGERS.map((finger) => finger.map((joint) => joints[joint])),
      colour,
    );
    context.fillStyle = "#fff";
    context.beginPath();
    for (const [x, y] of joints) context.roundRect(x - 2.5, y - 2.5, 5, 5, 2.5);
    context.fill();
  } else outline(context, box, colour, 2.5, []);
  const side = hand.side === "left" ? t("left") : t("right");
  label(context, [numbered(hand), side, hand.sign?.kana], box, colour, 16);
}

const numbered = ({ track }) => track !== null && `#${track}`;

function outline(context, box, colour, lineWidth, dashes) {
  Object.assign(context, { strokeStyle: colour, lineWidth });
  context.setLineDash(dashes);
  context.beginPath();
  context.roundRect(...box, 6);
  context.stroke();
  context.setLineDash([]);
}

/** Lines with a dark edge, which show on any background. */
function strokePaths(context, paths, colour) {
  context.beginPath();
  for (const [first, ...rest] of paths) {
    context.moveTo(...first);
    for (const point of rest) context.lineTo(...point);
  }
  Object.assign(context, { strokeStyle: "#0007", lineWidth: 5 }).stroke();
  Object.assign(context, { strokeStyle: colour, lineWidth: 2.5 }).stroke();
}

function label(context, words, [x, y], colour, size) {
  const text = words.filter(Boolean).join(" ");
  if (!text) return;
  if (context.canvas.clientWidth < NARROW) size *= 0.75;
  context.font = `600 ${size}px system-ui, sans-serif`;
  context.textBaseline = "middle";
  const [width, height] = [context.measureText(text).width + 12, size + 8];
  const left = Math.max(0, Math.min(x, context.canvas.clientWidth - width));
  const top = Math.max(0, y - height - 4);
  context.fillStyle = colour;
  context.beginPath();
  context.roundRect(left, top, width, height, 5);
  context.fill();
  context.fillStyle = "#0c1512";
  context.fillText(text, left + 6, top + height / 2 + 1);
}

function skinLayer({ width, height, runs }) {
  const mask = new ImageData(width, height);
  const pixels = new Uint32Array(mask.data.buffer);
  const [tint] = new Uint32Array(new Uint8Array(SKIN_RGBA).buffer);
  let start = 0;
  runs.forEach((length, index) => pixels.fill(index % 2 ? tint : 0, start, (start += length)));
  const layer = new OffscreenCanvas(width, height);
  layer.getContext("2d").putImageData(mask, 0, 0);
  return layer;
}

/** Stretches a layer over the whole picture. */
function cover(context, layer, result, place) {
  const [, , ...size] = place.box([0, 0, result.width, result.height]);
  context.save();
  context.translate(...place.point([0, 0]));
  context.scale(place.flipped ? -1 : 1, 1);
  context.drawImage(layer, 0, 0, ...size);
  context.restore();
}
