// A line drawing of a hand from its 21 landmarks, nearer parts over farther ones.
import { h } from "./dom.js";

const PALM = [0, 1, 5, 9, 13, 17];
const FINGER_ROOTS = [1, 5, 9, 13, 17];
const FINGER_WIDTHS = [0.44, 0.37, 0.38, 0.36, 0.32]; // An open hand is 3.3 long.
const EDGE = 0.09;
const INK = "#3b4a45";
const ARROW = "#d9480f";
const SECONDS_A_POSE = 0.7;

const mean = (points, axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length;
const centre = (hand) =>
  [0, 1].map((axis) =>
    mean(
      PALM.map((joint) => hand[joint]),
      axis,
    ),
  );

/** A canvas showing one sign. A sign that moves gets an arrow, and plays while `signal` lasts. */
export function handDrawing({ poses, mark }, pixels, signal) {
  const side = pixels * devicePixelRatio;
  const canvas = h("canvas.hand", { width: side, height: side });
  const context = canvas.getContext("2d");
  const plays = signal && poses.length > 1 && !matchMedia("(prefers-reduced-motion)").matches;
  const arrows = arrowsOf(poses, mark);
  frame(context, [...(plays ? poses : poses.slice(0, 1)), ...arrows].flat());

  function draw(progress) {
    context.clearRect(-50, -50, 100, 100);
    drawHand(context, poseAt(poses, progress));
    for (const arrow of arrows) drawArrow(context, arrow);
  }

  const started = performance.now();
  function play() {
    if (signal.aborted) return;
    draw((((performance.now() - started) / 1000 / SECONDS_A_POSE) % (poses.length + 1)) - 1);
    requestAnimationFrame(play);
  }
  if (plays) play();
  else draw(0);
  return canvas;
}

function arrowsOf(poses, mark) {
  if (mark !== "small") return poses.length > 1 ? [poses.map(centre)] : [];
  // Pulling the hand back has no direction in the picture: it shrinks.
  const [x, y] = centre(poses[0]);
  return [-1, 1].map((side) => [
    [x + 1.8 * side, y + 1.9],
    [x + 1.1 * side, y + 1.2],
  ]);
}

/** Scales the canvas so that all the points show. */
function frame(context, points) {
  const spans = [0, 1]
    .map((axis) => points.map((point) => point[axis]))
    .map((values) => [Math.min(...values), Math.max(...values)]);
  const scale =
    context.canvas.width / (Math.max(3.3, ...spans.map(([low, high]) => high - low)) + 1.2);
  const [x, y] = spans.map(([low, high]) => context.canvas.width / 2 - (scale * (low + high)) / 2);
  context.setTransform(scale, 0, 0, scale, x, y);
  context.lineCap = context.lineJoin = "round";
}

function poseAt(poses, progress) {
  const clamped = Math.max(0, Math.min(progress, poses.length - 1));
  const [from, to, share] = [poses[Math.floor(clamped)], poses[Math.ceil(clamped)], clamped % 1];
  return from.map((joint, index) =>
    joint.map((value, axis) => value + (to[index][axis] - value) * share),
  );
}

function drawHand(context, hand) {
  const palm = PALM.map((joint) => hand[joint]);
  const showsPalm = cross(hand[0], hand[5], hand[17]) < 0;
  const parts = [{ depth: mean(palm, 2), draw: () => drawPalm(context, hand, showsPalm) }];
  FINGER_ROOTS.forEach((root, finger) => {
    const joints = hand.slice(root, root + 4);
    const draw = () => drawFinger(context, joints, FINGER_WIDTHS[finger]);
    parts.push({ depth: mean(joints.slice(1), 2), draw });
  });
  for (const part of parts.sort((a, b) => b.depth - a.depth)) part.draw();
}

const cross = (o, a, b) => (a[0] - o[0]) * (b[1] - o[1]) - (a[1] - o[1]) * (b[0] - o[0]);

function stroke(context, points, lineWidth, strokeStyle) {
  context.beginPath();
  for (const [x, y] of points) context.lineTo(x, y);
  Object.assign(context, { lineWidth, strokeStyle }).stroke();
}

/** The palm is light and the back of the hand is darker: several kana differ only in that. */
function drawPalm(context, hand, showsPalm) {
  const heel = hand[17].map((value, axis) => hand[0][axis] + (value - hand[9][axis]) * 0.6);
  const rim = [...PALM.map((joint) => hand[joint]), heel, hand[0]];
  context.fillStyle = showsPalm ? "#fdf6ea" : "#b9d3c8";
  stroke(context, rim, 0.42 + EDGE, INK);
  stroke(context, rim, 0.42, context.fillStyle);
  context.fill();
}

function drawFinger(context, joints, width) {
  const bones = [0, 1, 2].map((index) => joints.slice(index, index + 2));
  for (const bone of bones.sort((a, b) => mean(b, 2) - mean(a, 2))) {
    stroke(context, bone, width + EDGE, INK);
    stroke(context, bone, width, "#fdf6ea");
  }
}

function drawArrow(context, path) {
  const [[fromX, fromY], [x, y]] = path.slice(-2);
  const angle = Math.atan2(y - fromY, x - fromX);
  const barb = (turn) => [x - 0.5 * Math.cos(angle + turn), y - 0.5 * Math.sin(angle + turn)];
  for (const [width, colour] of [
    [0.26, "#fff"],
    [0.15, ARROW],
  ]) {
    for (const line of [path, [barb(0.5), [x, y], barb(-0.5)]])
      stroke(context, line, width, colour);
  }
}
