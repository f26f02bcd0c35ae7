// The query's text, typed into a clear text area that lies over a coloured copy of it.

const TYPING_PAUSE = 200;

class Editor {
  variables = [];

  constructor(onInput, onPause) {
    this.copy = html("pre", { class: "query", "aria-hidden": "true" });
    this.input = html("textarea", {
      "aria-label": "Query",
      "aria-describedby": "said",
      spellcheck: "false",
      autocapitalize: "off",
      rows: 1,
      placeholder: "Your query appears here as you click values on the page. You can also type one.",
    });
    this.element = html("div", { class: "editor" }, html("div", {}, this.copy, this.input));
    this.input.addEventListener("input", () => {
      this.paint();
      onInput(this.input.value);
      clearTimeout(this.timer);
      this.timer = setTimeout(onPause, TYPING_PAUSE);
    });
  }

  // A file's last line break would show as an empty line.
  set(text) {
    this.input.value = text.trimEnd();
    this.paint();
  }

  // A lookup's span holds only for the text that was checked, so typing keeps just the names.
  paint(variables = this.variables.map(({ name }) => ({ name })), fault = null) {
    this.variables = variables;
    const text = `${this.input.value} `; // The space holds a last empty line open, and shows a fault at the end.
    const span = fault && [fault[0], Math.max(fault[1], fault[0] + 1)];
    fill(this.copy, colouredQuery(text, variables, span));
    this.input.setAttribute("aria-invalid", Boolean(fault));
  }
}
