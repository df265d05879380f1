const ICONS = {
  Add: "M3 8h10M8 3v10",
  "Move up": "M4 10l4-4 4 4",
  "Move down": "M4 6l4 4 4-4",
  Remove: "M4 4l8 8M12 4l-8 8",
};

/** The side panel: the forms of the selection or, with none, of the open group and the asset. */
class Panel {
  #section = byId("inspector");
  #forms = element("div", {});
  #lists = element("div", {});
  /** What the forms are made of, by key. A new answer reuses these, so neither the focus nor a click is lost. */
  #parts = new Map();
  #stale = new Map();
  #loading = null;
  #isAsked = false;
  #subject = "";

  constructor(editor, adding, arranging) {
    Object.assign(this, { editor, adding, arranging, canvas: editor.canvas });
    this.#section.append(this.#forms, this.#lists);
    for (const event of ["select", "open"]) this.canvas.addEventListener(event, () => this.#ask());
    adding.onAdding = (added) => this.#typeInto(added);
    editor.addEventListener("findings", () => this.#showLists());
  }

  get #fields() {
    return [...this.#parts.values()].filter((part) => part instanceof Field);
  }

  get hasTypedText() {
    return this.#fields.some((field) => field.isDirty);
  }

  /** Applies all that was typed, and gives whether Python took it. If not, the focus goes to what it refused. */
  async commit() {
    for (const field of this.#fields) field.commit();
    await this.editor.settled();
    const refused = this.#fields.find((field) => field.isDirty);
    refused?.control.focus();
    return !refused;
  }

  /** Goes to the first field. */
  async focus() {
    await this.#loaded();
    this.#focusFirst(null);
  }

  async #loaded() {
    await this.editor.settled(); // An edit may yet change the selection, and a new selection has yet to ask for its forms.
    for (let awaited; awaited !== this.#loading;) await (awaited = this.#loading);
  }

  /** Goes to the name, or else to what is said, or else to the first field. `item` leads to one item of a list. */
  #focusFirst(id, item = null) {
    const within = [...this.#forms.querySelectorAll(".form")].find((form) => form.dataset.id === id) ?? this.#section;
    const start = item ? `${id} ${JSON.stringify(item).slice(0, -1)}` : "";
    const controls = [...within.querySelectorAll("input:not([readonly]), select, textarea")].filter(({ dataset }) =>
      dataset.name.startsWith(start),
    );
    const isName = controls[0]?.dataset.name.endsWith(' ""');
    const said = isName ? null : controls.find((each) => each.matches("textarea"));
    const control = said ?? controls[0] ?? within.querySelector("button:enabled");
    control?.focus();
    control?.select?.();
  }

  #ask() {
    if (this.#isAsked) return;
    this.#isAsked = true;
    this.#section.ariaBusy = "true";
    queueMicrotask(() => {
      this.#isAsked = false;
      const loading = (this.#loading = this.#load(() => loading === this.#loading));
    });
  }

  async #load(isLatest) {
    const { canvas, editor } = this;
    const wire = data.wires[canvas.selectedWire];
    const boxes = canvas.selection.map((box) => data.boxes[box]);
    const whole = [
      ...new Set([
        data.sheets[canvas.sheet].key,
        ...(data.sheets[canvas.sheet].owner === null ? [] : [editor.state.main]),
      ]),
    ];
    const ids = wire ? wire.elements : boxes.length > 1 ? [] : boxes.length ? [boxes[0].id] : whole;
    const forms = await Promise.all(ids.map((id) => this.#fetch(id))).catch((error) => error);
    if (!isLatest()) return;
    this.#section.ariaBusy = "false";
    const subject = JSON.stringify([wireKey(wire), boxes.map(({ id }) => id), whole]);
    const isSame = subject === this.#subject;
    // What was typed stays when the server has gone. An edit under way has removed the element, and will ask again.
    if (forms instanceof Error && (forms.isStopped ? isSame : editor.pending)) return;
    this.#subject = subject;
    this.#keepingFocus(() => {
      if (forms instanceof Error) return [element("p", { className: "refusal" }, sentence(forms.message))];
      if (wire) return [this.#heading(wireName(wire), wire.remark), ...this.#cards(forms)];
      if (boxes.length > 1) return [this.#heading(count(boxes.length, "node"), "")];
      return forms.map((form) => this.#form(form, [this.#heading(titleOf(form), aboutOf(form))]));
    });
    this.#showLists();
    if (!isSame) this.#section.scrollTop = 0;
  }

  #keepingFocus(build) {
    const focused = document.activeElement;
    const hadFocus = this.#forms.contains(focused);
    [this.#stale, this.#parts] = [this.#parts, new Map()];
    arrange(this.#forms, build());
    for (const [key, part] of this.#stale) {
      if (!(part instanceof Field) || this.#parts.has(key) || !part.isDirty) continue;
      this.editor.say(new Error(`“${part.control.value}” was not applied. ${part.refusal}`.trim()));
    }
    if (!hadFocus || (document.activeElement === focused && !focused.disabled)) return;
    const twin = [...this.#forms.querySelectorAll("[data-name]")].find(
      ({ dataset }) => dataset.name === focused.dataset.name,
    );
    const neighbours = focused.parentNode?.querySelectorAll("button") ?? [];
    [focused, twin, ...neighbours, this.canvas.frame].find((each) => each?.isConnected && !each.disabled).focus();
  }

  #kept(key, make) {
    if (!this.#parts.has(key)) this.#parts.set(key, this.#stale.get(key) ?? make());
    return this.#parts.get(key);
  }

  #group(key, className, children) {
    const group = this.#kept(key, () => element("div", { className }));
    arrange(group, children.filter(Boolean));
    return group;
  }

  #heading(title, about) {
    return element("hgroup", {}, element("h1", {}, title), about && element("p", { className: "quiet" }, about));
  }

  #form(form, head, className = "form") {
    const { id, label, fields, parts, addable = [] } = form;
    const boxKey = data.boxes[boxWithId(id)]?.key;
    const key = boxKey ?? id;
    // An id that is a position can pass to another element before this form is shown anew.
    const idNow = () => {
      const box = data.boxes[numberOf(data.boxes, boxKey)];
      if (boxKey && !box) throw new Error(`${label} is no longer there`);
      return box?.id ?? id;
    };
    const name = { name: "", title: "Name", control: "text", value: form.name ?? label };
    const rename =
      form.can_rename && this.#field(key, id, name, (text) => ({ edit: "Rename", element: idNow(), label: text }));
    const kinds = new Set([...addable, ...parts.map(({ kind }) => kind)]);
    const lists = [...kinds].flatMap((kind) => {
      const add =
        addable.includes(kind) &&
        this.#tool(`${id} ${kind}`, "Add", `Add a ${kind}`, (at) => this.adding.addPart(id, kind, at));
      const heading = this.#group(`${id} ${kind}s`, "head list", [element("h2", {}, `${kind}s`), add]);
      return [heading, ...this.#cards(parts.filter((part) => part.kind === kind))];
    });
    const rows = fields.map((field) => this.#row(key, id, idNow, field));
    const group = this.#group(`${key} ${className}`, className, [...head, rename, ...rows, ...lists]);
    group.dataset.id = id;
    return group;
  }

  /** A field, or the heading of a list or a struct. Either can have buttons, each of which sets a value. */
  #row(key, id, idNow, field) {
    const name = JSON.stringify(field.name);
    const editFor = (value) => ({ edit: "Set", element: idNow(), field: field.name, value });
    const press = (value) => (at) => {
      const answered = this.#apply(() => editFor(value), at);
      if (field.next_item) this.#typeInto(answered.then((answer) => answer && id), field.next_item);
    };
    const tools = field.buttons.map(({ title, value }) =>
      this.#tool(`${id} ${name}`, title, `${title}: ${field.title}`, press(value)),
    );
    const isHeading = field.control === "heading";
    const content = isHeading ? element("b", {}, field.title) : this.#field(key, id, field, editFor);
    const row = this.#group(`${key} ${name} ${isHeading} row`, isHeading ? "head row" : "row", [content, ...tools]);
    row.style.setProperty("--depth", field.depth);
    return row;
  }

  #field(key, id, field, editFor) {
    const name = JSON.stringify(field.name);
    const made = this.#kept(`${key} ${name} ${field.control}`, () => new Field(this.editor, field.control));
    made.control.dataset.name = `${id} ${name}`;
    made.update(field, editFor);
    return made.row;
  }

  /** Parts of one kind, in their order. Those of a wire are only some of their parent's, so they have no positions. */
  #cards(forms) {
    const isOrdered = this.canvas.selectedWire === null && forms.length > 1;
    return forms.map((form, position) => {
      const { id, label, text } = form;
      const tool = (icon, edit) =>
        this.#tool(id, icon, `${icon}: ${label}`, (at) => this.#apply(() => ({ ...edit, element: id }), at));
      const step = (icon, to) => Object.assign(tool(icon, { edit: "Move", position: to }), { disabled: !forms[to] });
      const head = this.#group(`${id} head`, "head", [
        element("b", { title: text }, form.can_rename ? text : label),
        isOrdered && step("Move up", position - 1),
        isOrdered && step("Move down", position + 1),
        tool("Remove", { edit: "Remove" }),
      ]);
      const isBrief = form.can_rename && form.fields.length <= 2;
      return this.#form(form, [head], isBrief ? "form part brief" : "form part");
    });
  }

  #apply(makeEdit, at) {
    return this.editor.edit(() => [makeEdit()], { refused: (error) => this.editor.say(error, at) });
  }

  /** A button with an icon. `run` gets the point of the window under it. */
  #tool(key, icon, title, run) {
    const shape = () => svgElement("svg", { viewBox: "0 0 16 16" }, svgElement("path", { d: ICONS[icon] }));
    const button = this.#kept(`${key} ${icon}`, () => element("button", {}, shape()));
    const onclick = () => {
      const { left, bottom } = button.getBoundingClientRect();
      run([left, bottom]);
    };
    return Object.assign(button, { title, onclick });
  }

  /** Goes to a new element's first field. Keys that come before the field does are text for it, and no commands. */
  async #typeInto(added, item = null) {
    const early = Object.assign(byId("typed-ahead"), { hidden: false, value: "" });
    early.focus();
    const id = await added;
    await this.#loaded();
    const isWaiting = document.activeElement === early;
    if (isWaiting) this.canvas.frame.focus();
    if (isWaiting && id !== null) this.#focusFirst(id, item);
    early.hidden = true;
    const field = this.#fields.find(({ control }) => control === document.activeElement);
    if (isWaiting && early.value) field?.type(early.value);
  }

  /** An element's form, with the kinds of part that can be added to it. */
  async #fetch(id) {
    const [form, { entries }] = await Promise.all([
      this.editor.call("form", { element: id }),
      this.editor.call("palette", { parent: id }),
    ]);
    return { ...form, addable: entries.filter(({ is_box }) => !is_box).map(({ add }) => add.kind) };
  }

  #showLists() {
    const { canvas } = this;
    const { selection, selected: box, selectedWire } = canvas;
    const isWhole = box === null && selectedWire === null;
    const elements = data.wires[selectedWire]?.elements ?? [];
    const findings = data.findings.filter(
      (each) => isWhole || selection.includes(each.box) || elements.includes(each.element),
    );
    // The box's own transitions are in its form.
    const isListed = (wire) => wire.can_remove && !(wire.source === box && wire.elements.length);
    const links = selection.length === 1 ? wiresOf(box).filter((wire) => isListed(data.wires[wire])) : [];
    const link = (wire) =>
      Object.assign(linkButton(canvas, data.wires[wire], box), { onclick: () => canvas.selectWire(wire) });
    const action = (title, onclick) => element("button", { onclick }, title);
    const actions = [
      selection.length === 1 && data.boxes[box].inside !== null && action("Open ›", () => canvas.enter(box)),
      selection.length === 1 && data.boxes[box].child_kind && action("Add…", () => this.adding.add()),
      box !== null && action("Duplicate", () => this.arranging.duplicate()),
      !isWhole && action("Delete", () => this.arranging.remove()),
    ];
    const sheet = data.sheets[canvas.sheet];
    const tidy = () => this.editor.change("arrange", () => ({ group: sheet.key }), { done: () => canvas.fit() });
    const wholeActions = sheet.flow === "free" ? [action("Arrange the states", tidy)] : [];
    const hadFocus = this.#lists.contains(document.activeElement);
    this.#lists.replaceChildren(
      ...listed("Findings", findings, (finding) => findingCard(canvas, finding)),
      ...listed("Links", links, link),
      ...(isWhole ? treeList(canvas) : []),
      element("div", { className: "actions" }, ...(isWhole ? wholeActions : actions)),
    );
    if (hadFocus) canvas.frame.focus();
  }
}

function titleOf({ id, label }) {
  return data.boxes[boxWithId(id)]?.title ?? label;
}

function aboutOf({ id, text }) {
  const box = data.boxes[boxWithId(id)];
  return box ? box.kind !== box.title && box.kind : text;
}

function wireName({ source, target, output, input }) {
  const end = (box, port) => [data.boxes[box]?.title ?? "nothing here", port].filter(Boolean).join(" · ");
  return `${end(source, output)} → ${end(target, input)}`;
}
