const NEW_BOX = [200, 80];
const BOX_GAP = 60;

/** Adds boxes, and parts such as variables, from the palettes that Python gives. */
class Adding {
  /** Is called with a promise of the new element's id, or of null, as soon as the server is asked to add it. */
  onAdding = () => {};

  constructor(editor, picker) {
    Object.assign(this, { editor, picker, canvas: editor.canvas });
  }

  /** Adds a box: at a point of the sheet or else near the selection, and linked to a port if one is given. */
  async add({ point = null, port = null } = {}) {
    const { canvas, editor } = this;
    const sheet = data.sheets[canvas.sheet];
    const source = port && boxWithId(port.id);
    const near = source ?? (point ? (sheet.is_placed ? null : canvas.nearestBox(point)) : canvas.selected);
    const anchor = data.boxes[near];
    const isChild = Boolean(port && anchor.child_kind);
    const isInHierarchy = anchor && (anchor.child_kind || anchor.order_axis !== null);
    const parents = isChild
      ? [anchor.id]
      : isInHierarchy
        ? [anchor.id, anchor.parent ?? sheet.key, sheet.key]
        : [sheet.key];
    const at = point ? canvas.inWindow(point) : canvas.beside();
    const title = port ? `Add and link to ${portName(port)}` : "Add a node";
    const entry = await this.#pick(title, this.#boxEntries(parents), at);
    if (!entry) return;

    const isSibling = isInHierarchy && entry.parent === anchor.parent;
    const corner = point ? cornerAt(point, port, sheet.flow) : this.#freeSpot(anchor, isSibling, port?.isInput);
    const edits = [{ ...entry.add, place: corner.map((value, axis) => toGrid(value / sheet.stretch[axis])) }];
    if (port && !isChild) edits.push(linkEdit(port, { id: "$0", title: "" }));
    if (isInHierarchy && sheet.is_placed && entry.parent !== sheet.key)
      edits.push(...orderingByPlace("$0", entry.parent, point ?? corner));
    else if (isSibling && anchor.element_kind === entry.add.kind) {
      const position = data.boxes.filter((box) => isSiblingOf(anchor, box)).findIndex(({ id }) => id === anchor.id) + 1;
      edits.push({ edit: "Move", element: "$0", position });
    }
    const answered = editor.edit(() => edits, {
      done: ({ added }) => canvas.selectAdded(added.slice(0, 1)),
      refused: (error) => editor.say(error, at),
    });
    await this.onAdding(answered.then((answer) => answer?.added[0] ?? null));
  }

  /** Adds something that has no box to an element. */
  async addPart(parent, kind, at) {
    const entries = this.editor
      .call("palette", { parent })
      .then(({ entries }) => entries.filter(({ add }) => add.kind === kind));
    const entry = await this.#pick(`Add a ${kind}`, entries, at);
    if (!entry) return;
    const answered = this.editor.edit(() => [entry.add], { refused: (error) => this.editor.say(error, at) });
    await this.onAdding(answered.then((answer) => answer?.added[0] ?? null));
  }

  #pick(title, entries, at) {
    return this.picker.pick(title, entries, at).catch((error) => this.editor.say(error, at));
  }

  /** Each kind of box goes to the first of the parents that can take it. */
  async #boxEntries(parents) {
    const ask = async (parent) => {
      const { entries } = await this.editor.call("palette", { parent });
      const holder = data.boxes[boxWithId(parent)];
      const where = holder?.child_kind && holder.parent !== null ? `, under ${holder.title}` : "";
      return entries.filter(({ is_box }) => is_box).map((entry) => ({ ...entry, parent, group: entry.group + where }));
    };
    const entries = [];
    for (const palette of await Promise.all([...new Set(parents)].map(ask))) {
      const kinds = new Set(entries.map(({ add }) => add.kind));
      entries.push(...palette.filter(({ add }) => !kinds.has(add.kind)));
    }
    if (!entries.length)
      throw new Error(`no node can be added to ${data.boxes[boxWithId(parents[0])]?.title ?? "this"}`);
    return entries;
  }

  /** The first spot that no box covers: before, after or beside the anchor, or else from the middle of the view. */
  #freeSpot(anchor, isSibling, isBefore) {
    const { canvas } = this;
    const along = data.sheets[canvas.sheet].flow === "down" ? 1 : 0;
    const { x, y, width, height } = canvas.frame.getBoundingClientRect();
    const middle = canvas.pointAt({ clientX: x + width / 2, clientY: y + height / 2 });
    const corner = anchor ? anchor.area.slice(0, 2) : middle.map((value, axis) => value - NEW_BOX[axis] / 2);
    const gap = BOX_GAP * data.sheets[canvas.sheet].stretch[along] ** 2;
    if (isBefore) corner[along] -= NEW_BOX[along] + gap;
    else if (anchor && !isSibling) corner[along] = anchor.area[along + 2] + gap;
    const areas = canvas.boxesHere().map((box) => data.boxes[box].area);
    for (;;) {
      const wanted = [...corner.map((value) => value - 10), ...corner.map((value, axis) => value + NEW_BOX[axis])];
      const taken = areas.find((area) => overlaps(area, wanted));
      if (!taken) return corner;
      corner[1 - along] = taken[3 - along] + BOX_GAP / 2;
    }
  }
}

/** Where a new box goes so that the wire that was dropped at a point about meets it. */
function cornerAt([x, y], port, flow) {
  if (!port) return [x, y];
  return flow === "down" ? [x - NEW_BOX[0] / 2, y] : [port.isInput ? x - NEW_BOX[0] : x, y - (port.title ? 40 : 25)];
}
