const GRID = 10;
const SLOT_REACH = 70;

/** Moves, reorders, duplicates and removes the selection. */
class Arranging {
  constructor(editor, picker) {
    Object.assign(this, { editor, picker, canvas: editor.canvas });
  }

  get #sheet() {
    return data.sheets[this.canvas.sheet];
  }

  /** An offset on the sheet that is whole steps of the grid in the file. */
  snapped(offset) {
    return offset.map((value, axis) => toGrid(value / this.#sheet.stretch[axis]) * this.#sheet.stretch[axis]);
  }

  withDescendants(boxes) {
    const ids = new Set(boxes.map((box) => data.boxes[box].id));
    // A parent comes before its children.
    return this.canvas.boxesHere().filter((box) => {
      const { id, parent, order_axis: axis } = data.boxes[box];
      return (ids.has(id) || (axis !== null && ids.has(parent))) && ids.add(id);
    });
  }

  /** Moves the selection by an offset on the sheet. */
  shift(offset) {
    const ids = this.canvas.selection.map((box) => data.boxes[box].id);
    const boxes = () => ids.map(boxWithId).filter((box) => box !== null);
    return this.editor.edit(() =>
      offset.some(Boolean) ? this.#placing(new Map(boxes().map((box) => [box, offset]))) : [],
    );
  }

  /** Moves the selection one step: among its siblings if they follow each other that way, or else on the grid. */
  nudge(direction) {
    const { canvas, editor } = this;
    const axis = direction[0] ? 0 : 1;
    const edits = () => {
      const box = canvas.selected;
      if (box === null) return [];
      const siblings = siblingsOf(box);
      const isReordered = canvas.selection.length === 1 && data.boxes[box].order_axis === axis && siblings.length > 1;
      if (isReordered) return this.#swapping(box, siblings, direction[axis]);
      const offset = direction.map((sign, at) => sign * 2 * GRID * this.#sheet.stretch[at]);
      return this.#sheet.is_placed ? this.#placing(new Map(canvas.selection.map((each) => [each, offset]))) : [];
    };
    return editor.edit(edits, { done: () => canvas.selected === null || canvas.reveal(canvas.selected) });
  }

  /**
   * Where the selection would go if it were dropped at a point of a sheet that we lay out: to a `parent`, at a
   * `position` or else last. `area` is what to mark.
   */
  slotAt(point) {
    const { canvas } = this;
    const { element_kind: kind } = data.boxes[canvas.selected];
    const carried = new Set(this.withDescendants(canvas.selection));
    let box = canvas.nearestBox(
      point,
      canvas.boxesHere().filter((each) => !carried.has(each)),
    );
    const reach = [...point.map((value) => value - SLOT_REACH), ...point.map((value) => value + SLOT_REACH)];
    if (box === null || !overlaps(data.boxes[box].area, reach)) return null;
    while (box !== null && ![data.boxes[box].element_kind, data.boxes[box].child_kind].includes(kind)) {
      box = boxWithId(data.boxes[box].parent);
    }
    if (box === null) return null;
    const { id, parent, area, order_axis: axis, child_kind: childKind, element_kind: ownKind } = data.boxes[box];
    const along = axis === null ? 0.5 : (point[axis] - area[axis]) / (area[axis + 2] - area[axis]);
    if (childKind === kind && (ownKind !== kind || Math.abs(along - 0.5) < 0.3))
      return { parent: id, position: null, area };
    const isAfter = along > 0.5;
    const line = [...area];
    line[axis] = line[axis + 2] = isAfter ? area[axis + 2] + 8 : area[axis] - 8;
    const staying = siblingsOf(box).filter((each) => !carried.has(each));
    return { parent, position: staying.indexOf(box) + isAfter, area: line };
  }

  /** Moves the selection to a slot. A refusal is shown `at` a point of the window. */
  moveTo(slot, at) {
    if (!slot) return null;
    const { parent, position } = slot;
    const kind = data.boxes[this.canvas.selected].element_kind;
    const moved = this.#outermost().filter(({ element_kind: own }) => own === kind);
    // Several go to the end first, so that each position counts only those that stay and those already in place.
    const toEnd = moved.map(({ id }) => ({ edit: "Move", element: id, parent }));
    const toPosition = toEnd.map((edit, at) => ({ ...edit, position: position + at }));
    const edits = position === null ? toEnd : moved.length > 1 ? [...toEnd, ...toPosition] : toPosition;
    return this.editor.edit(() => edits, { refused: (error) => this.editor.say(error, at) });
  }

  /** Asks for another parent for the selection: a box that takes such children, or a group. */
  async moveUnder() {
    const { canvas, editor } = this;
    const moved = data.boxes[canvas.selected];
    if (!moved?.can_change_parent)
      return editor.say(moved ? `${moved.title} cannot have another parent` : "Select a node to move");
    const carried = new Set(this.withDescendants(canvas.selection));
    const takers = canvas
      .boxesHere()
      .filter((box) => data.boxes[box].child_kind === moved.element_kind && !carried.has(box));
    const parents = takers.length
      ? takers.map((box) => ({ parent: data.boxes[box].id, title: nameOf(box) }))
      : data.sheets.filter(({ owner }) => !carried.has(owner)).map(({ key, title }) => ({ parent: key, title }));
    const items = parents.filter(({ parent }) => parent !== moved.parent);
    const chosen = await this.picker.pick(`Move ${moved.title} to`, items, canvas.beside());
    if (chosen) await this.moveTo({ parent: chosen.parent, position: null });
  }

  duplicate() {
    const body = () => (this.canvas.selection.length ? { elements: this.#inOrder().map(({ id }) => id) } : null);
    return this.editor.change("duplicate", body, { done: ({ added }) => this.canvas.selectAdded(added) });
  }

  /** The last goes first: so a child goes before its parent, and no id that is a position has shifted yet. */
  remove() {
    const { canvas } = this;
    const edits = () => {
      const wire = data.wires[canvas.selectedWire];
      const ids = wire ? wire.elements : this.#inOrder().map(({ id }) => id);
      if (ids.length || !wire) return ids.toReversed().map((id) => ({ edit: "Remove", element: id }));
      const { source, target, output, input } = wire;
      return [{ edit: "Unlink", source: data.boxes[source].id, target: data.boxes[target].id, output, input }];
    };
    return this.editor.edit(edits, { done: () => canvas.select(null) });
  }

  #inOrder() {
    return this.canvas.selection.toSorted((a, b) => a - b).map((box) => data.boxes[box]);
  }

  /** The selected boxes that do not go along with a selected ancestor. */
  #outermost() {
    const carried = new Set(this.withDescendants(this.canvas.selection).map((box) => data.boxes[box].id));
    return this.#inOrder().filter(({ parent }) => !carried.has(parent));
  }

  /** Where the file has places, the two also change places, each with what is under it. */
  #swapping(box, siblings, by) {
    const position = siblings.indexOf(box) + by;
    const other = siblings[position];
    if (other === undefined) return [];
    const move = { edit: "Move", element: data.boxes[box].id, position };
    if (!this.#sheet.is_placed) return [move];
    const axis = data.boxes[box].order_axis;
    const [first, second] = (by > 0 ? [box, other] : [other, box]).map((each) => this.withDescendants([each]));
    const edge = (boxes, side, pick) => pick(...boxes.map((each) => data.boxes[each].area[side]));
    const shifts = [
      edge(second, axis + 2, Math.max) - edge(first, axis + 2, Math.max),
      edge(first, axis, Math.min) - edge(second, axis, Math.min),
    ];
    const offsets = [first, second].flatMap((boxes, at) =>
      boxes.map((each) => [each, axis ? [0, shifts[at]] : [shifts[at], 0]]),
    );
    return [...(shifts[1] < 0 ? this.#places(new Map(offsets)) : []), move];
  }

  /** The edits that move boxes by their offsets. Siblings that were in the order of their places stay so. */
  #placing(offsets) {
    const families = new Map([...offsets.keys()].map((box) => [data.boxes[box].parent, box]));
    const reordering = [...families.values()].flatMap((box) => {
      const axis = data.boxes[box].order_axis;
      const siblings = siblingsOf(box);
      const before = (each) => centreOf(data.boxes[each].area)[axis];
      const after = (each) => before(each) + (offsets.get(each)?.[axis] ?? 0);
      const isKept = (order) => order.every((each, at) => each === siblings[at]);
      const [old, wanted] = [before, after].map((where) => siblings.toSorted((a, b) => where(a) - where(b)));
      if (!isKept(old) || isKept(wanted)) return [];
      return wanted.map((each, position) => ({ edit: "Move", element: data.boxes[each].id, position }));
    });
    return [...this.#places(offsets), ...reordering];
  }

  /** Boxes that share a spot in the file are drawn apart. They get those places, or each move would shuffle them. */
  #places(offsets) {
    const boxes = this.canvas.boxesHere().filter((box) => offsets.has(box) || data.boxes[box].is_displaced);
    return boxes.map((box) => {
      const { id, place } = data.boxes[box];
      const moved = place.map((value, axis) => value + (offsets.get(box)?.[axis] ?? 0) / this.#sheet.stretch[axis]);
      return { edit: "Move", element: id, place: moved.map((value) => Number(value.toFixed(4))) };
    });
  }
}

function toGrid(value) {
  return Math.round(value / GRID) * GRID;
}

/** Where the file has places, children follow those. Gives the edits that put a new child at a point in its turn. */
function orderingByPlace(child, parent, point) {
  const others = data.boxes.filter((box) => box.parent === parent && box.order_axis !== null && box.id !== child);
  const position = others.filter(({ area, order_axis: axis }) => centreOf(area)[axis] <= point[axis]).length;
  return position < others.length && data.sheets[others[0].sheet].is_placed
    ? [{ edit: "Move", element: child, position }]
    : [];
}

/** The boxes among which the order of this one matters, itself included. */
function siblingsOf(box) {
  if (data.boxes[box].order_axis === null) return [box];
  return data.boxes.flatMap((other, number) => (isSiblingOf(data.boxes[box], other) ? [number] : []));
}

function isSiblingOf(one, other) {
  return other.parent === one.parent && other.element_kind === one.element_kind && other.order_axis !== null;
}
