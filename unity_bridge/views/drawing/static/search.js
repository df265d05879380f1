/** Finds boxes on all sheets by what they and their arrows show, and by class, field or finding. */
class Search {
  field = byId("search");
  #matches = [];
  #current = -1;
  #texts = null;

  constructor(canvas) {
    this.canvas = canvas;
    this.field.oninput = () => this.#find();
    this.field.onkeydown = (event) => {
      if (event.key === "Enter") this.#advance(event.shiftKey ? -1 : 1);
    };
    canvas.addEventListener("load", () => this.load());
  }

  /** Rereads `data`. */
  load() {
    this.#texts = null;
    if (this.field.value) this.#find();
  }

  clear() {
    this.field.value = "";
    this.#find();
  }

  /** What is drawn may be cut short, so the whole text is searched as well. An arrow's goes with its source. */
  #readTexts() {
    const texts = data.boxes.map(({ title, kind, detail, fields }, box) => {
      const drawn = this.canvas.boxes[box].querySelectorAll(":scope > .fine text");
      return [title, kind, detail, ...fields.map(([, value]) => value), ...[...drawn].map((text) => text.textContent)];
    });
    for (const { source, target, label } of data.wires) texts[source ?? target]?.push(...label);
    for (const { box, code } of data.findings) texts[box]?.push(code);
    return texts.map((lines) => lines.join("\n").toLowerCase());
  }

  #find() {
    const query = this.field.value.trim().toLowerCase();
    const isMatch = (text) => query !== "" && text.includes(query);
    this.#matches = query
      ? (this.#texts ??= this.#readTexts()).flatMap((text, box) => (isMatch(text) ? [box] : []))
      : [];
    this.#current = -1;
    const marked = new Set(this.#matches.flatMap((box) => [box, ...groupsAround(box)]));
    this.canvas.boxes.forEach((part, box) => part.classList.toggle("match", marked.has(box)));
    data.wires.forEach(({ label }, wire) => {
      for (const part of this.canvas.wires[wire])
        part.classList.toggle("match", isMatch(label.join("\n").toLowerCase()));
    });
    this.canvas.world.classList.toggle("searching", Boolean(query));
    byId("matches").textContent = query && `${this.#matches.length} found`;
  }

  #advance(by) {
    const total = this.#matches.length;
    if (!total) return;
    this.#current = (Math.max(this.#current, by < 0 ? 0 : -1) + by + total) % total;
    this.canvas.goTo(this.#matches[this.#current]);
    byId("matches").textContent = `${this.#current + 1} of ${total}`;
  }
}
