import { address, get, path, request } from "../api.js";
import { button, copy, fill, h, toggle } from "../dom.js";
import { t } from "../language.js";
import { Notice } from "../notice.js";

/** Makes and revokes the address of a stream's captions page. */
export function captionLink(id) {
  const notice = new Notice();
  const route = path`v1/streams/${id}/key`;
  const made = h("div.stack", { hidden: true });

  const make = notice.guard(async () => {
    const { has_key } = await get(path`v1/streams/${id}`);
    if (has_key && !confirm(t("The present link will stop working. Make a new one?"))) return;
    const { key } = await request("POST", route);
    const link = h("input", { readOnly: true, ariaLabel: t("Captions link") });
    const write = (followed) =>
      (link.value = `${address("captions")}#key=${key}${followed ? "&followed=true" : ""}`);
    write(false);
    fill(
      made,
      h(
        "div.joined",
        {},
        link,
        button(
          t("Copy"),
          notice.guard(() => copy(link.value)),
        ),
      ),
      toggle(t("Only the person whom the camera follows"), {
        onchange: ({ target }) => write(target.checked),
      }),
      h(
        "small",
        {},
        t(
          "Paste it into an OBS browser source. It reads only this stream's text, and is shown only now.",
        ),
      ),
    );
    made.hidden = false;
  });
  const revoke = notice.guard(async () => {
    await request("DELETE", route);
    fill(made, h("small", { role: "status" }, t("The link no longer works.")));
    made.hidden = false;
  });

  const actions = h("div.row", {}, button(t("Make a link"), make), button(t("Revoke"), revoke));
  return h(
    "details",
    {},
    h("summary", {}, t("Captions for OBS")),
    h("div.stack", {}, actions, made, notice.element),
  );
}
