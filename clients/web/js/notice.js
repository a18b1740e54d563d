import { h, setText } from "./dom.js";

/** A line that says what went wrong, and takes no room while all is well. */
export class Notice {
  element = h("p.notice", { role: "alert" });

  say(text = "") {
    setText(this.element, text);
  }

  /** Wraps an event handler so that its failure is shown here. */
  guard(action) {
    return async (...parameters) => {
      this.say();
      try {
        await action(...parameters);
      } catch (error) {
        if (error.name !== "AbortError") this.say(error.message);
      }
    };
  }

  /** A form whose values go to `submit`. It is emptied when that succeeds. */
  form(submit, ...children) {
    const form = h("form", {}, children, this.element);
    form.onsubmit = this.guard(async (event) => {
      event.preventDefault();
      const typed = [...new FormData(form)].filter(([, value]) => value !== "");
      await submit(Object.fromEntries(typed));
      form.reset();
    });
    return form;
  }
}
