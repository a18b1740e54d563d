import { request, sleep } from "./api.js";
import { card, field, fill, h } from "./dom.js";
import { readFeatures } from "./features.js";
import { t } from "./language.js";
import { Notice } from "./notice.js";

/** Gives the server's features, once it answers and this browser is signed in. */
export async function enter(main, signal) {
  while (!signal.aborted) {
    try {
      return await readFeatures();
    } catch (error) {
      if (error.status === 401) await askForToken(main);
      else {
        fill(main, h("p.notice", { role: "alert" }, error.message));
        await sleep(2, signal);
      }
    }
  }
}

function askForToken(main) {
  const input = h("input", { name: "token", type: "password", required: true });
  input.autocomplete = "current-password";
  return new Promise((resolve) => {
    const form = new Notice().form(
      async ({ token }) => resolve(await signIn(token.trim())),
      h("p", {}, t("This server needs its token. Run “druide token” on the server to see it.")),
      field(t("Token"), input),
      h("button.primary", {}, t("Sign in")),
    );
    fill(main, h("div.narrow", {}, card(t("Sign in"), form)));
    input.focus();
  });
}

async function signIn(token) {
  const wrong = new Error(t("That is not this server's token. Copy it again."));
  if (/[^ -~]/.test(token)) throw wrong; // No header can carry it.
  try {
    await request("POST", "v1/session", { headers: { Authorization: `Bearer ${token}` } });
  } catch (error) {
    throw error.status === 401 ? wrong : error;
  }
}
