const STEP_MILLISECONDS = 600;
const LONGEST_LOG = 500;
const LONGEST_VALUE = 22;

/** Replays the run. Position 0 is the plain diagram, and position n shows the first n steps. Tells of `seek`. */
class Player extends EventTarget {
  position = 0;
  #values = new Map();
  #chips = new Map();
  #timer = null;

  constructor(canvas) {
    super();
    this.canvas = canvas;
    byId("scrubber").oninput = (event) => this.seek(Number(event.target.value));
    canvas.addEventListener("move", () => this.#showValues());
    this.load();
  }

  /** Rereads `data` after it was replaced or extended. It keeps the position where it can, and never moves the view. */
  load() {
    byId("player").hidden = !data.steps.length;
    byId("log-panel").hidden = !data.steps.some((step) => step.log.length);
    byId("variables-panel").hidden = !data.variables.length;
    byId("variables").replaceChildren(
      ...data.variables.flatMap(([name, type]) => [element("dt", { title: type }, name), element("dd", {})]),
    );
    byId("scrubber").max = data.steps.length;
    for (const chip of this.#chips.values()) chip.remove();
    this.#chips.clear();
    this.position = Math.min(this.position, data.steps.length);
    this.#dim();
    this.#show();
  }

  seek(position) {
    this.#pause();
    this.#moveTo(position);
  }

  toggle() {
    if (this.#timer) return this.#pause();
    byId("play").ariaPressed = "true";
    this.#timer = setInterval(() => this.#moveTo(this.position + 1), STEP_MILLISECONDS);
    this.#moveTo(this.position < data.steps.length ? this.position + 1 : 1);
  }

  #pause() {
    clearInterval(this.#timer);
    this.#timer = null;
    byId("play").ariaPressed = "false";
  }

  get #step() {
    return data.steps[this.position - 1];
  }

  #moveTo(position) {
    const wasReplaying = this.position > 0;
    this.position = Math.min(Math.max(position, 0), data.steps.length);
    if (wasReplaying !== this.position > 0) this.#dim();
    if (this.position === data.steps.length) this.#pause();
    this.#show();
    if (this.#step && this.#step.focus !== null) this.canvas.reveal(this.#step.focus);
    this.dispatchEvent(new Event("seek"));
  }

  #mark() {
    for (const box of this.canvas.world.querySelectorAll("[data-state]")) delete box.dataset.state;
    for (const part of this.canvas.world.querySelectorAll("[data-wire].lit")) part.classList.remove("lit");
    for (const [box, state] of Object.entries(this.#step?.states ?? {})) this.canvas.boxes[box].dataset.state = state;
    for (const wire of this.#step?.wires ?? []) for (const part of this.canvas.wires[wire]) part.classList.add("lit");
  }

  #dim() {
    for (const part of this.canvas.world.querySelectorAll(".idle")) part.classList.remove("idle");
    const idle = new Set(this.position > 0 ? data.idle : []);
    for (const box of idle) this.canvas.boxes[box].classList.add("idle");
    data.wires.forEach(({ source, target }, wire) => {
      if (idle.has(source) || idle.has(target)) for (const part of this.canvas.wires[wire]) part.classList.add("idle");
    });
  }

  #show() {
    const variables = new Map();
    const log = [];
    this.#values.clear();
    for (const step of data.steps.slice(0, this.position)) {
      for (const [name, value] of Object.entries(step.variables)) variables.set(name, value);
      for (const [wire, value] of Object.entries(step.values)) this.#values.set(Number(wire), value);
      for (const line of step.log) log.push(line);
    }
    const idle = data.idle.length ? `; ${count(data.idle.length, "node")} never ran` : "";
    byId("step").textContent = byId("step").title = this.#step?.title ?? `Replay the run${idle}`;
    byId("position").textContent = `${this.position} / ${data.steps.length}`;
    byId("scrubber").value = this.position;
    this.#mark();
    this.#showVariables(variables);
    this.#showLog(log);
    this.#showValues();
  }

  #showVariables(variables) {
    const list = byId("variables");
    data.variables.forEach(([name, , first], row) => {
      const cell = list.children[2 * row + 1];
      cell.textContent = variables.get(name) ?? first;
      cell.classList.toggle("changed", Object.hasOwn(this.#step?.variables ?? {}, name));
    });
  }

  #showLog(log) {
    const shown = log.slice(-LONGEST_LOG);
    const firstNew = shown.length - (this.#step?.log.length ?? 0);
    const line = ([level, text], at) => element("p", { className: at < firstNew ? level : `${level} new` }, text);
    const earlier = log.length > shown.length ? [element("p", {}, count(log.length - shown.length, "earlier line"))] : [];
    byId("log").replaceChildren(...earlier, ...shown.map(line));
    byId("log-panel").scrollTop = byId("log-panel").scrollHeight;
  }

  /** The last value that each wire in sight carried. A chip that looks the same as before is kept. */
  #showValues() {
    const stale = this.#chips;
    this.#chips = new Map();
    for (const [wire, value] of this.#values) {
      const route = data.routes[this.canvas.sheet]?.[wire];
      if (!route || !this.canvas.isNear(route)) continue;
      const classes = `value wire ${data.wires[wire].style}${this.#step.wires.includes(wire) ? " lit" : ""}`;
      const look = `${route} ${classes} ${value}`;
      if (this.#chips.has(look)) continue;
      this.#chips.set(look, stale.get(look) ?? byId("values").appendChild(valueChip(value, classes, route.slice(4))));
      stale.delete(look);
    }
    for (const chip of stale.values()) chip.remove();
  }
}

function valueChip(value, classes, [x, y]) {
  const text = value.length > LONGEST_VALUE ? `${value.slice(0, LONGEST_VALUE - 1)}…` : value;
  const width = 6.7 * text.length + 12;
  return svgElement(
    "g",
    { class: classes },
    svgElement("title", {}, value),
    svgElement("rect", { x: x - width / 2, y: y - 9, width, height: 18, rx: 9 }),
    svgElement("text", { x, y: y + 4 }, text),
  );
}
