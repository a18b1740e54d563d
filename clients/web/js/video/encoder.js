// A worker that makes JPEGs, and keeps time: a page's own timers all but stop in a hidden tab.
const LONGEST_SIDE = 960;
const canvas = new OffscreenCanvas(1, 1);
const context = canvas.getContext("2d", { alpha: false, willReadFrequently: true });

setInterval(() => postMessage("tick"), 1000 / 30);

onmessage = async ({ data: { bitmap, time } }) => {
  const scale = Math.min(1, LONGEST_SIDE / Math.max(bitmap.width, bitmap.height));
  canvas.width = Math.round(bitmap.width * scale);
  canvas.height = Math.round(bitmap.height * scale);
  context.drawImage(bitmap, 0, 0, canvas.width, canvas.height);
  bitmap.close();
  postMessage({ time, jpeg: await canvas.convertToBlob({ type: "image/jpeg", quality: 0.85 }) });
};
