const NUMBERED = / data-(box|wire)="(\d+)"/;
const PORT_REACH = 11;
const WIRE_REACH = 7;

/** The canvas of the editor: it takes new pictures, selects wires, and finds what is under a pointer. */
class EditableCanvas extends Canvas {
  selectedWire = null;
  /** Where gestures draw. */
  overlay = svgElement("g", { id: "overlay" });
  /** For each sheet's key, its group and the shapes in it by their markup. */
  #drawn = new Map();
  #ghosts = svgElement("g", {});
  #lifted = [];

  constructor() {
    super();
    byId("values").after(this.#ghosts, this.overlay);
  }

  /** Shows a new picture. Only the shapes that differ are made anew; the view and the selection stay. */
  redraw(picture) {
    const selection = this.selection.map((box) => data.boxes[box]);
    const wire = wireKey(data.wires[this.selectedWire]);
    this.putDown();
    data = picture;
    this.#drawn = new Map(picture.sheets.map((sheet) => [sheet.key, this.#patch(sheet)]));
    const groups = [...this.#drawn.values()].map(({ group }) => group);
    arrange(this.overlay.parentNode, [...groups, byId("values"), this.#ghosts, this.overlay]);
    this.selectedWire = null;
    this.load();
    const boxes = new Map(data.boxes.map(({ key }, box) => [key, box]));
    // A key can follow from what an element holds, and an id from its position. An edit changes only one of them.
    const kept = selection.map(({ key, id }) => boxes.get(key) ?? boxWithId(id));
    const keptWire = wire ? data.wires.findIndex((each) => wireKey(each) === wire) : -1;
    if (keptWire >= 0) this.selectWire(keptWire);
    else this.selectAll([...new Set(kept)].filter((box) => data.boxes[box]?.sheet === this.sheet));
  }

  #patch({ key, shapes }) {
    const { group, parts: old } = this.#drawn.get(key) ?? {
      group: svgElement("g", { class: "sheet" }),
      parts: new Map(),
    };
    // A shape's number changes when one before it goes, so it is no part of its look.
    const looks = shapes.map((shape) => shape.replace(NUMBERED, ""));
    const kept = looks.map((look) => old.get(look)?.pop());
    const maker = svgElement("g", {});
    maker.innerHTML = shapes.filter((_, at) => !kept[at]).join(""); // Python has escaped the users' text in these.
    const made = [...maker.children].reverse();
    const parts = new Map();
    const children = shapes.map((shape, at) => {
      const part = kept[at] ?? made.pop();
      const [, what, number] = NUMBERED.exec(shape);
      if (part.dataset[what] !== number) part.dataset[what] = number;
      parts.set(looks[at], [part, ...(parts.get(looks[at]) ?? [])]);
      return part;
    });
    arrange(group, children);
    return { group, parts };
  }

  selectAll(boxes) {
    this.selectedWire = null;
    super.selectAll(boxes);
  }

  selectWire(wire) {
    this.selectedWire = wire;
    super.selectAll([], [wire]);
  }

  /** Selects what an edit added: its box, or else the wire that stands for it. */
  selectAdded(ids) {
    const boxes = ids.map(boxWithId).filter((box) => box !== null);
    const wire = data.wires.findIndex(({ elements }) => elements.some((id) => ids.includes(id)));
    if (boxes.length) {
      this.reveal(boxes.at(-1));
      this.selectAll(boxes);
    } else if (wire >= 0) this.selectWire(wire);
  }

  /** The numbers of the boxes on the open sheet. */
  boxesHere() {
    return data.boxes.flatMap(({ sheet }, box) => (sheet === this.sheet ? [box] : []));
  }

  boxAt([x, y], margin = 0) {
    const around = [x - margin, y - margin, x + margin, y + margin];
    const box = data.boxes.findLastIndex(({ sheet, area }) => sheet === this.sheet && overlaps(area, around));
    return box < 0 ? null : box;
  }

  nearestBox([x, y], boxes = this.boxesHere()) {
    const distance = (box) => {
      const [left, top, right, bottom] = data.boxes[box].area;
      return Math.hypot(Math.max(left - x, 0, x - right), Math.max(top - y, 0, y - bottom));
    };
    return lowest(boxes, distance);
  }

  portAt(point) {
    const reach = PORT_REACH / Math.min(Math.max(this.view.scale, 0.7), 1);
    const box = this.boxAt(point) ?? this.boxAt(point, reach);
    return box === null ? null : lowest(portsOf(box), (port) => distanceBetween(port.point, point), reach);
  }

  wireAt(point) {
    const reach = WIRE_REACH / this.view.scale;
    const { curves } = data.sheets[this.sheet];
    const wires = Object.keys(curves)
      .map(Number)
      .filter((wire) => data.wires[wire].can_remove);
    return lowest(wires, (wire) => distanceToCurve(curves[wire], point, reach), reach);
  }

  /** The point of the window at which a point of the sheet is. */
  inWindow([x, y]) {
    const { left, top } = this.frame.getBoundingClientRect();
    return [left + this.view.x + x * this.view.scale, top + this.view.y + y * this.view.scale];
  }

  /** A point of the window under the selection, or else high in the middle of the canvas. */
  anchor() {
    const area = data.boxes[this.selected]?.area;
    const route = data.routes[this.sheet]?.[this.selectedWire];
    if (area || route) return this.inWindow(area ? [area[0], area[3]] : route.slice(4, 6));
    const { left, top, width, height } = this.frame.getBoundingClientRect();
    return [left + width / 2 - 150, top + height / 5];
  }

  /** A point of the window at which a list leaves the selection in sight. */
  beside() {
    const area = data.boxes[this.selected]?.area;
    const [x, y] = area ? this.inWindow([area[2], area[1]]) : this.anchor();
    return [x + 12, y];
  }

  /** Shows boxes as moved, with their wires, until they are put down or the next picture comes. */
  lift(boxes, [dx, dy]) {
    const moved = new Set(boxes);
    const wires = wiresOf(...boxes).filter((wire) => data.sheets[this.sheet].curves[wire]);
    if (!this.#lifted.length) {
      this.#lifted = [...boxes.map((box) => this.boxes[box]), ...wires.flatMap((wire) => this.wires[wire])];
      for (const part of this.#lifted) part.classList.add("lifted");
      for (const box of boxes.slice(0, LONGEST_LIST)) this.boxes[box].parentNode.append(this.boxes[box]); // Over the rest.
    }
    for (const box of boxes) this.boxes[box].setAttribute("transform", `translate(${dx} ${dy})`);
    const ghost = (wire) => {
      const { source, target, style } = data.wires[wire];
      const shift = (value, at) => value + (moved.has(at < 4 ? source : target) ? [dx, dy][at % 2] : 0);
      return curveShape(data.sheets[this.sheet].curves[wire].map(shift), style);
    };
    this.#ghosts.replaceChildren(...wires.map(ghost));
  }

  putDown() {
    for (const part of this.#lifted.splice(0)) {
      part.classList.remove("lifted");
      part.removeAttribute("transform");
    }
    this.#ghosts.replaceChildren();
  }
}

function wireKey(wire) {
  return wire && JSON.stringify([data.boxes[wire.source]?.id, wire.output, data.boxes[wire.target]?.id, wire.input]);
}

function boxWithId(id) {
  const box = data.box_of[id];
  return box !== undefined && data.boxes[box].id === id ? box : null;
}

/** The ports of a box, each with its place on the sheet. They name the box by id, so they outlast the picture. */
function portsOf(box) {
  const { id, area, inputs, outputs } = data.boxes[box];
  const port =
    (isInput) =>
    ([title, style, dx, dy]) => ({ id, isInput, title, style, point: [area[0] + dx, area[1] + dy] });
  return [...outputs.map(port(false)), ...inputs.map(port(true))];
}

/** The item of the lowest cost below a limit, or null. */
function lowest(items, costOf, limit = Infinity) {
  let best = null;
  for (const item of items) {
    const cost = costOf(item);
    if (cost < limit) [best, limit] = [item, cost];
  }
  return best;
}

function distanceBetween([x0, y0], [x1, y1]) {
  return Math.hypot(x1 - x0, y1 - y0);
}

/** From a point to a cubic Bezier curve, which is taken as 32 straight pieces. Infinity if it is clearly out of reach. */
function distanceToCurve(curve, [x, y], reach) {
  const [xs, ys] = [0, 1].map((axis) => curve.filter((_, at) => at % 2 === axis));
  const hull = [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
  if (!overlaps(hull, [x - reach, y - reach, x + reach, y + reach])) return Infinity;
  const at = (t) =>
    [xs, ys].map(([a, b, c, d]) => (1 - t) ** 3 * a + 3 * (1 - t) * t * ((1 - t) * b + t * c) + t ** 3 * d);
  const distances = Array.from({ length: 32 }, (_, piece) => {
    const [[x0, y0], [x1, y1]] = [at(piece / 32), at((piece + 1) / 32)];
    const along = ((x - x0) * (x1 - x0) + (y - y0) * (y1 - y0)) / ((x1 - x0) ** 2 + (y1 - y0) ** 2 || 1);
    const t = Math.min(Math.max(along, 0), 1);
    return distanceBetween([x, y], [x0 + t * (x1 - x0), y0 + t * (y1 - y0)]);
  });
  return Math.min(...distances);
}

function curveShape([x, y, ...rest], style) {
  return svgElement("g", { class: `wire ${style}` }, svgElement("path", { d: `M${x} ${y}C${rest.join(" ")}` }));
}

function areaShape([left, top, right, bottom], classes, margin = 0) {
  const [width, height] = [right - left + 2 * margin, bottom - top + 2 * margin];
  return svgElement("rect", { class: classes, x: left - margin, y: top - margin, width, height, rx: 2 * margin });
}
