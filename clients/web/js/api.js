// HTTP. Every address is relative to the page, so the console works under a proxy's path prefix.
import { t } from "./language.js";

/** Fires "signedout" when the server asks for its token. */
export const access = new EventTarget();

export const connectionLost = () =>
  t("The connection to the server is lost. Check that druide is running; this page keeps trying.");

/** path`v1/streams/${id}` escapes each value. */
export const path = (parts, ...values) => String.raw(parts, ...values.map(encodeURIComponent));

export function address(route, query = {}) {
  const url = new URL(route, document.baseURI);
  for (const [name, value] of Object.entries(query)) {
    if (value !== null && value !== undefined && String(value)) url.searchParams.set(name, value);
  }
  return url;
}

/** Gives the answer's JSON, or throws the server's own account of the problem. */
export async function request(method, route, { query, json, body, headers, signal } = {}) {
  if (json) {
    body = JSON.stringify(json);
    headers = { "Content-Type": "application/json" };
  }
  let response;
  try {
    response = await fetch(address(route, query), { method, body, headers, signal });
  } catch (error) {
    throw signal?.aborted ? error : new Error(connectionLost());
  }
  const isJson = response.headers.get("Content-Type")?.includes("json") && response.status !== 204;
  const answer = isJson ? await response.json() : null;
  // The health route answers anyone, but says in this header that the other routes would not.
  const status = response.headers.has("WWW-Authenticate") ? 401 : response.status;
  if (status < 300) return answer;
  if (status === 401 && !headers?.Authorization) access.dispatchEvent(new Event("signedout"));
  // A proxy's error page is no problem document.
  const message = answer?.detail ?? (status > 501 ? connectionLost() : response.statusText);
  throw Object.assign(new Error(message), { status });
}

export const get = (route, options) => request("GET", route, options);

/** Ends early, without an error, when the signal is aborted. */
export function sleep(seconds, signal) {
  return new Promise((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      signal.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, signal.aborted ? 0 : seconds * 1000);
    signal.addEventListener("abort", wake);
  });
}

/** Reads a route again and again. Returns a function that reads it at once. */
export function poll(route, seconds, signal, notice, show) {
  async function refresh() {
    try {
      show(await get(route, { signal }));
      notice.say();
    } catch (error) {
      if (!signal.aborted) notice.say(error.message);
    }
  }
  (async () => {
    for (; !signal.aborted; await sleep(seconds, signal)) await refresh();
  })();
  return refresh;
}
