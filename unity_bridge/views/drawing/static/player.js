const STEP_MILLISECONDS = 600;
const LONGEST_LOG = 500;
const LONGEST_VALUE = 22;
const STATE_SIGNS = { success: "✓", failure: "✗", error: "!", done: "✓", cancelled: "✗" };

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
    canvas.addEventListener("move", () => this.#showChips());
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
    for (const row of this.canvas.world.querySelectorAll(".unfired")) row.classList.remove("unfired");
    for (const wire of this.#step?.wires ?? []) for (const part of this.canvas.wires[wire]) part.classList.add("lit");
    for (const [wire, rows] of Object.entries(this.#step?.rows ?? {})) this.#fadeOtherRows(wire, rows);
  }

  /** A label ends with the rows of its transitions, or with an ellipsis that stands for those that did not fit. */
  #fadeOtherRows(wire, fired) {
    for (const part of this.canvas.wires[wire]) {
      const rows = [...part.querySelectorAll("text:not(.far)")];
      const kept = fired.map((row) => Math.min(row, rows.length - 1));
      rows.forEach((text, row) => text.classList.toggle("unfired", !kept.includes(row)));
    }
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
    for (const [index, step] of data.steps.slice(0, this.position).entries()) {
      for (const [name, value] of Object.entries(step.variables)) variables.set(name, value);
      for (const [wire, value] of Object.entries(step.values)) this.#values.set(Number(wire), value);
      for (const line of step.log) log.push([index + 1, ...line]);
    }
    const idle = data.idle.length ? `; ${count(data.idle.length, "node")} never ran` : "";
    byId("step").textContent = byId("step").title = this.#step?.title ?? `Replay the run${idle}`;
    byId("position").textContent = `${this.position} / ${data.steps.length}`;
    byId("scrubber").value = this.position;
    this.#mark();
    this.#showVariables(variables);
    this.#showLog(log);
    this.#showChips();
  }

  #showVariables(variables) {
    const list = byId("variables");
    data.variables.forEach(([name, , first], row) => {
      const cell = list.children[2 * row + 1];
      cell.textContent = variables.get(name) ?? first;
      cell.classList.toggle("changed", Object.hasOwn(this.#step?.variables ?? {}, name));
    });
  }

  /** The lines so far, under the time of each frame. A click on one goes back to its step. */
  #showLog(log) {
    const shown = log.slice(-LONGEST_LOG);
    const rows = log.length > shown.length ? [element("p", {}, count(log.length - shown.length, "earlier line"))] : [];
    let lastWhen = "";
    for (const [position, level, text] of shown) {
      const { when } = data.steps[position - 1];
      if (when && when !== lastWhen) rows.push(element("h3", {}, when));
      lastWhen = when;
      const className = position === this.position ? `${level} new` : level;
      rows.push(element("p", { className, onclick: () => getSelection().isCollapsed && this.seek(position) }, text));
    }
    byId("log").replaceChildren(...rows);
    byId("log-panel").scrollTop = byId("log-panel").scrollHeight;
  }

  /** The last value of each wire in sight, and each box's state in words. A chip that looks as before is kept. */
  #showChips() {
    const stale = this.#chips;
    this.#chips = new Map();
    for (const chip of [...this.#valueChips(), ...this.#stateChips()]) {
      const look = JSON.stringify(chip);
      if (!this.#chips.has(look)) this.#chips.set(look, stale.get(look) ?? byId("values").appendChild(drawChip(chip)));
      stale.delete(look);
    }
    for (const chip of stale.values()) chip.remove();
  }

  *#valueChips() {
    for (const [wire, value] of this.#values) {
      const route = data.routes[this.canvas.sheet]?.[wire];
      if (!route || !this.canvas.isNear(route)) continue;
      const classes = `value wire ${data.wires[wire].style}${this.#step.wires.includes(wire) ? " lit" : ""}`;
      yield { value, classes, x: route[4], y: route[5] };
    }
  }

  /** On the top edge, clear of the findings' disc at the corner, or over the middle of a small box. */
  *#stateChips() {
    for (const [box, state] of Object.entries(this.#step?.states ?? {})) {
      const { sheet, area } = data.boxes[box];
      if (sheet !== this.canvas.sheet || !this.canvas.isNear(area)) continue;
      const value = state in STATE_SIGNS ? `${STATE_SIGNS[state]} ${state}` : state;
      const [left, top, right] = area;
      const [x, y] = right - left < 100 ? [(left + right) / 2, top - 12] : [right - 14 - chipWidth(value) / 2, top - 3];
      yield { value, classes: `state is-${state}`, x, y };
    }
  }
}

/** Full-width characters, as in Japanese, take two cells of a monospaced font. */
function chipWidth(text) {
  return [...text].reduce((width, character) => width + (character < "\u2e80" ? 6.7 : 13.4), 12);
}

function drawChip({ value, classes, x, y }) {
  const characters = [...value];
  const text = characters.length > LONGEST_VALUE ? `${characters.slice(0, LONGEST_VALUE - 1).join("")}…` : value;
  const width = chipWidth(text);
  return svgElement(
    "g",
    { class: classes },
    svgElement("title", {}, value),
    svgElement("rect", { x: x - width / 2, y: y - 9, width, height: 18, rx: 9 }),
    svgElement("text", { x, y: y + 4 }, text),
  );
}
