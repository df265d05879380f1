/** Makes links, and chooses ports and wires by keyboard. */
class Linking {
  /** The id of the box whose wires the user is going through. */
  #around = null;

  constructor(editor, picker, adding) {
    Object.assign(this, { editor, picker, adding, canvas: editor.canvas });
  }

  /** `other` is a port that faces `port`, or a box's id with no title. A refusal is shown `at` a point of the window. */
  link(port, other, at) {
    const { editor, canvas } = this;
    const ordering = () => {
      const child = data.boxes[boxWithId(other.id)];
      return child?.child_kind ? orderingByPlace(child.id, port.id, centreOf(child.area)) : [];
    };
    return editor.edit(() => [linkEdit(port, other), ...ordering()], {
      done: ({ added }) => canvas.selectAdded(added),
      refused: (error) => editor.say(error, at),
    });
  }

  /** Asks for a port of the selected box, if it has several, and then for the other end. */
  async linkSelected() {
    const { canvas, editor } = this;
    if (canvas.selected === null) return editor.say("Select the node to link from");
    const ports = portsOf(canvas.selected).map((port) => ({
      port,
      title: port.title,
      group: port.isInput ? "Inputs" : "Outputs",
    }));
    if (!ports.length) return editor.say(`${nameOf(canvas.selected)} has nothing to link`);
    const from =
      ports.length === 1
        ? ports[0]
        : await this.#pick("Link which port?", ports, ({ port }) => [portShape(port, "hot")]);
    if (!from) return;
    const { port } = from;
    const preview = ({ end }) => {
      const box = boxWithId(end?.id);
      if (box === null) return [];
      const { area } = data.boxes[box];
      canvas.reveal(box);
      const ends = [port.point, end.point ?? centreOf(area)];
      const curve = curveBetween(...(port.isInput ? ends.reverse() : ends), data.sheets[canvas.sheet].flow);
      return [curveShape(curve, port.style), areaShape(area, "target", 4)];
    };
    const items = [...this.#endsFor(port), { title: "A new node…", group: "New" }];
    const chosen = await this.#pick(`Link ${portName(port)} to`, items, preview);
    if (chosen?.end) await this.link(port, chosen.end);
    else if (chosen) await this.adding.add({ port });
  }

  /** Selects the next wire of the box that was selected, and after the last the box again. */
  nextWire() {
    const { canvas } = this;
    if (canvas.selected !== null) this.#around = data.boxes[canvas.selected].id;
    const wire = data.wires[canvas.selectedWire];
    const last = boxWithId(this.#around);
    const box = !wire
      ? canvas.selected
      : [wire.source, wire.target].includes(last)
        ? last
        : (wire.source ?? wire.target);
    if (box === null) return this.editor.say("Select a node first, to go through its links");
    const wires = wiresOf(box).filter((each) => data.wires[each].can_remove);
    const next = wires[wires.indexOf(canvas.selectedWire) + 1];
    if (next === undefined) canvas.select(box);
    else canvas.selectWire(next);
  }

  /** Ports whose type fits come first, and near ones before far ones. Python still decides what may be linked. */
  #endsFor(port) {
    const ends = this.canvas.boxesHere().flatMap((box) => {
      const { id, can_link: canLink, area } = data.boxes[box];
      const distance = id === port.id ? Number.MAX_VALUE : distanceBetween(port.point, centreOf(area));
      if (!port.title) return canLink ? [{ distance, end: { id, title: "" }, title: nameOf(box) }] : [];
      const facing = portsOf(box).filter((end) => isFacing(port, end));
      const groupOf = (end) => (typesFit(port, end) ? "Of a type that fits" : "Of other types");
      return facing.map((end) => ({ distance, end, title: `${nameOf(box)} · ${end.title}`, group: groupOf(end) }));
    });
    const isOther = ({ end }) => Number(!typesFit(port, end));
    return ends.sort((a, b) => isOther(a) - isOther(b) || a.distance - b.distance);
  }

  async #pick(title, items, shapesFor) {
    const { overlay } = this.canvas;
    const { left, top } = document.querySelector("aside").getBoundingClientRect(); // The canvas shows the choice.
    const chosen = await this.picker.pick(title, items, [left + 8, top + 8], (item) =>
      overlay.replaceChildren(...shapesFor(item)),
    );
    overlay.replaceChildren();
    return chosen;
  }
}

/** Whether a wire could join two ports, whatever their values' types. Execution goes only to execution. */
function isFacing(one, other) {
  return one.id !== other.id && one.isInput !== other.isInput && (one.style === "flow") === (other.style === "flow");
}

/** A port of the type Other takes or gives any value. */
function typesFit(one, other) {
  return one.style === other.style || [one.style, other.style].includes("other");
}

function linkEdit(port, other) {
  const [from, to] = port.isInput ? [other, port] : [port, other];
  return { edit: "Link", source: from.id, output: from.title, target: to.id, input: to.title };
}

function portName({ id, title }) {
  return [data.boxes[boxWithId(id)].title, title].filter(Boolean).join(" · ");
}
