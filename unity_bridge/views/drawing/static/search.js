/** Finds boxes on all sheets by title, class, field or finding. */
class Search {
  field = byId("search");
  #matches = [];
  #current = -1;
  #texts = data.boxes.map(({ title, kind, detail, fields }) =>
    [title, kind, detail, ...fields.map(([, value]) => value)].join("\n").toLowerCase(),
  );

  constructor(canvas) {
    this.canvas = canvas;
    for (const { box, code } of data.findings) if (box !== null) this.#texts[box] += `\n${code.toLowerCase()}`;
    this.field.oninput = () => this.#find();
    this.field.onkeydown = (event) => {
      if (event.key === "Enter") this.#advance(event.shiftKey ? -1 : 1);
    };
  }

  clear() {
    this.field.value = "";
    this.#find();
  }

  #find() {
    const query = this.field.value.trim().toLowerCase();
    this.#matches = query ? this.#texts.flatMap((text, box) => (text.includes(query) ? [box] : [])) : [];
    this.#current = -1;
    const marked = new Set(this.#matches.flatMap((box) => [box, ...groupsAround(box)]));
    this.canvas.boxes.forEach((part, box) => part.classList.toggle("match", marked.has(box)));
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
