let fieldCount = 0;

/** One labelled control of a form. It outlasts new answers from the server, and with it the text being typed. */
class Field {
  #saved = null;
  #sending = null;
  #suggestions = [];
  #list = element("datalist", { id: `suggestions-${++fieldCount}` });
  #label = element("label", { htmlFor: `field-${fieldCount}` });
  #error = element("p", { className: "refusal", role: "alert", id: `refusal-${fieldCount}` });

  constructor(editor, kind) {
    this.editor = editor;
    this.control = Object.assign(controlOf(kind), { id: this.#label.htmlFor, onchange: () => this.commit() });
    this.control.setAttribute("aria-describedby", this.#error.id);
    this.control.onkeydown = (event) => this.#key(event);
    this.control.oninput = () => this.#suggest();
    this.row = element("div", { className: `field ${kind}` }, this.#label, this.control, this.#list, this.#error);
  }

  /** Whether it holds something that the asset does not. */
  get isDirty() {
    return this.#saved !== null && this.#value !== this.#saved;
  }

  /** What Python said against its text, or nothing. */
  get refusal() {
    return this.isDirty ? this.#error.textContent : "";
  }

  get #value() {
    return this.control[this.control.type === "checkbox" ? "checked" : "value"];
  }

  set #value(value) {
    if (value !== this.#value) this.control[this.control.type === "checkbox" ? "checked" : "value"] = value;
  }

  /** `editFor` gives the edit that sets a value. */
  update({ title, value, choices, suggestions, help }, editFor) {
    this.editFor = editFor;
    this.#label.textContent = title;
    this.row.title = help ?? "";
    this.#suggestions = suggestions ?? [];
    this.#suggest();
    if (this.isDirty) return;
    if (this.control.matches("select")) this.#offer(choices, value ?? "");
    this.#value = this.control.type === "checkbox" ? value === true || value === "true" : String(value ?? "");
    this.#saved = this.#value; // Read back, as a control may drop line breaks.
    this.#refuse(null);
  }

  /** Takes text as if it were typed into the focused control. A line break is Enter. */
  type(text) {
    const [line, ...rest] = text.split("\n");
    if (line) document.execCommand("insertText", false, line); // Setting the value would give no change event later.
    if (rest.length) this.commit();
  }

  commit() {
    const value = this.#value;
    if (!this.isDirty) return this.#refuse(null);
    if (value === this.#sending) return;
    this.#sending = value;
    const done = () => {
      this.#saved = value;
      this.#refuse(null);
    };
    this.editor
      .edit(() => [this.editFor(value)], { done, refused: (error) => this.#refuse(error) })
      .finally(() => (this.#sending = null));
  }

  #refuse(error) {
    this.#error.textContent = error ? `${sentence(error.message)} ${sentence(error.help)}`.trim() : "";
    this.control.ariaInvalid = error ? "true" : null;
    if (error && !this.row.isConnected) this.editor.say(error);
    if (error && this.control.matches("select, [type=checkbox]")) this.#value = this.#saved;
  }

  /** Enter applies the text, and Shift + Enter breaks a line. Escape takes back all but a long text. */
  #key(event) {
    const isLong = this.control.matches("textarea");
    if (event.isComposing) return;
    if (event.key === "Enter" && !(isLong && event.shiftKey)) {
      if (isLong) event.preventDefault();
      this.commit();
    }
    if (event.key === "Escape" && this.isDirty && (!isLong || this.refusal)) {
      this.#value = this.#saved;
      this.#refuse(null);
      event.preventDefault();
    }
  }

  /** A value that is none of the choices is shown as it is. */
  #offer(choices, value) {
    const options = choices.map((choice) => [choice.title, String(choice.value ?? "")]);
    if (!options.some(([, each]) => each === String(value))) options.push([String(value), String(value)]);
    const offered = [...this.control.options].map((option) => [option.textContent, option.value]);
    if (JSON.stringify(options) !== JSON.stringify(offered))
      this.control.replaceChildren(...options.map((pair) => new Option(...pair)));
  }

  /** A browser completes only a whole text, so each suggestion is offered after all but the last word. */
  #suggest() {
    if (!this.control.matches("input") || !(this.#suggestions.length || this.#list.children.length)) return;
    const { value } = this.control;
    const isWhole = this.#suggestions.some((suggestion) => suggestion.startsWith(value));
    const start = isWhole ? "" : value.replace(/[^\s(]*$/, "");
    this.#list.replaceChildren(...this.#suggestions.slice(0, LONGEST_LIST).map((word) => new Option("", start + word)));
    this.control.setAttribute("list", this.#list.id);
  }
}

/** A number is typed as text, so that Python is the one to read it and to say what is wrong with it. */
function controlOf(kind) {
  if (kind === "choice") return element("select", {});
  if (kind === "lines") return element("textarea", { rows: 3, title: "Shift + Enter starts a new line" });
  if (kind === "checkbox") return element("input", { type: "checkbox" });
  return element("input", { type: "text", autocomplete: "off", spellcheck: false, readOnly: kind === "readonly" });
}
