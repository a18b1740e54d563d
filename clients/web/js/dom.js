// Every page is built with `h`, which makes text nodes of strings: what users typed stays text.

/** h("button.primary", {onclick}, "Start"). Null, false and nested lists are fine as children. */
export function h(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  fill(element, ...children);
  return Object.assign(element, properties);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
}

/** Writing the same text again would end a selection and make screen readers repeat it. */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export const button = (label, onclick, style = "") =>
  h(`button${style}`, { type: "button", onclick }, label);

export const field = (label, control, hint) =>
  h("label.field", {}, h("span", {}, label), control, hint && h("small", {}, hint));

export const toggle = (label, properties) =>
  h("label.toggle", {}, h("input", { type: "checkbox", ...properties }), label);

/** Each choice is a value, or [value, label]. */
export function select(choices, properties) {
  const element = h("select");
  offer(element, choices);
  return Object.assign(element, properties);
}

/** Changes a select's choices. It is left alone if they are the same, since it may be open. */
export function offer(element, choices) {
  const signature = JSON.stringify(choices);
  if (element.signature === signature) return;
  const chosen = element.value;
  const options = choices.map((choice) => {
    const [value, label = value] = [choice].flat();
    return h("option", { value, selected: String(value) === chosen }, label);
  });
  fill(Object.assign(element, { signature }), options);
}

export const input = (name, properties) =>
  h("input", {
    name,
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: false,
    ...properties,
  });

export const card = (title, ...children) => h("section.card", {}, h("h2", {}, title), children);

/** A title with things beside it. */
export const heading = (title, ...beside) =>
  h("div.row.heading", {}, h("h2", {}, title), h("div.row", {}, beside));

/** A button that asks for files, and can be given the same file twice running. */
export function fileButton(label, properties, onfiles) {
  const chooser = h("input", { type: "file", hidden: true, ...properties });
  chooser.onchange = () => {
    if (chooser.files.length) onfiles([...chooser.files]);
    chooser.value = "";
  };
  return h(
    "span",
    {},
    button(label, () => chooser.click()),
    chooser,
  );
}

export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain;charset=utf-8" }));
  h("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

export async function copy(text) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  // Pages on plain HTTP have no clipboard API.
  const focused = document.activeElement;
  const area = focused.parentElement.appendChild(h("textarea", { value: text }));
  area.select();
  document.execCommand("copy");
  area.remove();
  focused.focus();
}

/** Keeps one element for each item, so that a list can refresh without losing focus or clicks. */
export function keyedList(container, makeRow) {
  const rows = new Map();
  return (items) => {
    for (const [id, row] of rows) {
      if (items.some((item) => item.id === id)) continue;
      row.element.remove();
      rows.delete(id);
    }
    for (const item of items) {
      if (!rows.has(item.id)) {
        rows.set(item.id, makeRow(item));
        container.append(rows.get(item.id).element);
      }
      rows.get(item.id).update(item);
    }
  };
}
