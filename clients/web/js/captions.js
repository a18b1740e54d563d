// Captions alone, on a transparent page. Settings follow the #, which browsers never send anywhere.
import { get, sleep } from "./api.js";
import { fill, h, setText } from "./dom.js";
import { t } from "./language.js";
import { subscribe } from "./sockets.js";
import { Transcript } from "./transcript.js";

const QUIET_SECONDS = 5; // The page is on air: a short break in the connection is not announced.

const settings = new URLSearchParams(location.hash.slice(1));
const key = settings.get("key");
const holdSeconds = Number(settings.get("hold") ?? 15);
const captions = document.getElementById("captions");
const trouble = document.getElementById("trouble");
const transcript = new Transcript(100);
const { signal } = new AbortController();
let clearing;
let failingSince;

if (settings.has("size")) captions.style.setProperty("--size", `${settings.get("size")}px`);
if (settings.has("lines")) captions.style.setProperty("--lines", settings.get("lines"));
addEventListener("hashchange", () => location.reload());

const render = () =>
  fill(
    captions,
    transcript.lines.map((line) => h("p", {}, h("span", {}, line.text))),
  );

function spelled(characters) {
  const wanted = characters.filter(
    ({ followed }) => followed || settings.get("followed") !== "true",
  );
  if (!wanted.length) return;
  transcript.add(wanted);
  render();
  clearTimeout(clearing);
  if (holdSeconds) clearing = setTimeout(() => render(transcript.clear()), holdSeconds * 1000);
}

/** The stream that this page may read. It says what to do if there is none. */
async function findStream() {
  try {
    const session = await get("v1/session", {
      headers: key ? { Authorization: `Bearer ${key}` } : {},
    });
    const stream = session.stream ?? settings.get("stream");
    if (stream) return stream;
  } catch (error) {
    if (error.status !== 401) return report(error.message);
  }
  setText(
    trouble,
    t("This captions link is not valid. Make a new one in the console, under Streams."),
  );
}

function report(text) {
  failingSince ??= performance.now();
  if (performance.now() - failingSince > QUIET_SECONDS * 1000) setText(trouble, text);
}

function state() {
  failingSince = undefined;
  setText(trouble, "");
}

let stream;
while (!(stream = await findStream())) await sleep(2, signal);
subscribe(stream, { key, text: true }, signal, {
  spelled,
  state,
  trouble: async () =>
    (await findStream()) &&
    report(t("Waiting for the stream “{stream}”. Check it in the console.", { stream })),
});
