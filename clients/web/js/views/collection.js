import { poll, request } from "../api.js";
import { button, card, h, keyedList } from "../dom.js";
import { t } from "../language.js";
import { Notice } from "../notice.js";

/**
 * A page that lists what `route` holds, beside a form that adds to it. `makeRow` is given an item,
 * a notice for its faults and a Remove button, and returns {element, update}.
 */
export function collectionPage({ route, signal, empty, makeRow, formTitle, fields }) {
  const trouble = new Notice();
  const none = h("p.card.soft", { hidden: true }, empty);
  const list = h("div.stack");
  const update = keyedList(list, (item) => {
    const notice = new Notice();
    const remove = notice.guard(async () => {
      if (!confirm(t("Remove “{name}”?", { name: item.id }))) return;
      await request("DELETE", `${route}/${encodeURIComponent(item.id)}`);
      await refresh();
    });
    return makeRow(item, notice, button(t("Remove"), remove));
  });
  const refresh = poll(route, 1, signal, trouble, (items) => {
    none.hidden = items.length > 0;
    update(items);
  });

  async function add(values) {
    await request("POST", route, {
      json: { ...values, id: values.id.trim(), url: values.url.trim() },
    });
    await refresh();
  }
  const form = new Notice().form(add, fields, h("button.primary", {}, t("Add")));
  return h("div.split", {}, h("div.stack", {}, trouble.element, none, list), card(formTitle, form));
}

export const nameHint = () => t("Letters, digits, “-” and “_”, with no spaces.");
