// The console's frame: signing in, the tabs, and the language.
import { access, request } from "./api.js";
import { button, fill, h } from "./dom.js";
import { isJapanese, switchLanguage, t } from "./language.js";
import { enter } from "./signin.js";
import { camerasView } from "./views/cameras.js";
import { enrolView } from "./views/enrol.js";
import { kanaView } from "./views/kana.js";
import { liveView } from "./views/live.js";
import { streamsView } from "./views/streams.js";

const views = () => [
  { name: "live", label: t("Live"), make: liveView },
  { name: "streams", label: t("Streams"), make: streamsView },
  { name: "cameras", label: t("Cameras"), make: camerasView },
  { name: "kana", label: t("Kana"), make: kanaView },
  { name: "enrol", label: t("Enrol"), make: enrolView },
];

const main = document.getElementById("view");
let showing = new AbortController();
let features;

async function render() {
  showing.abort();
  const { signal } = (showing = new AbortController());
  renderTools();
  features ??= await enter(main, signal);
  if (signal.aborted) return;
  document.getElementById("signout").hidden = !features.session.token_required;
  const [name, query] = location.hash.slice(1).split("?");
  const offered = views();
  const current = offered.find((view) => view.name === name) ?? offered[0];
  const tab = (view) =>
    h("a", { href: `#${view.name}`, ariaCurrent: view === current ? "page" : null }, view.label);
  const tabs = document.getElementById("views");
  const hadFocus = tabs.contains(document.activeElement);
  fill(tabs, offered.map(tab));
  if (hadFocus) tabs.querySelector("[aria-current]").focus();
  fill(main, current.make({ features, signal, query: new URLSearchParams(query) }));
  document.title = `${current.label} · druide`;
}

function renderTools() {
  const language = button(isJapanese() ? "English" : "日本語", () => {
    switchLanguage();
    render();
    document.querySelector("#tools button").focus();
  });
  const signOut = button(t("Sign out"), () => request("DELETE", "v1/session").then(signedOut));
  Object.assign(signOut, { id: "signout", hidden: true });
  fill(document.getElementById("tools"), h("a", { href: "docs" }, "API"), language, signOut);
}

function signedOut() {
  if (!features) return;
  features = undefined;
  fill(document.getElementById("views"));
  render();
}

access.addEventListener("signedout", signedOut);
addEventListener("hashchange", render);
// A file dropped beside the picture must not replace the console.
for (const type of ["dragover", "drop"]) addEventListener(type, (event) => event.preventDefault());
render();
