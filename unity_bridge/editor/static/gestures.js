/**
 * What the pointer does on the editor's canvas. As in Unity's graph windows, the left button selects, moves and links,
 * and the others, or Alt, pan. A new picture can come in the middle of a drag, so none keeps a box's number.
 */
class Gestures {
  #hint = null;

  constructor(editor, { adding, linking, arranging, panel, showMenu }) {
    const { canvas } = editor;
    Object.assign(this, { canvas, adding, linking, arranging, panel, showMenu });
    canvas.gestureFor = (press) => this.#gestureFor(press);
    canvas.click = (event) => this.#click(event);
    canvas.frame.addEventListener("pointermove", (event) => event.buttons || this.#hover(canvas.pointAt(event)));
    canvas.addEventListener("load", () => this.#showPorts([], null));
    canvas.addEventListener("open", () => this.#showPorts([], null));
    // Some systems ask for the menu at the press, when it is not yet known whether a pan will follow.
    canvas.frame.addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.frame.addEventListener("pointerup", (event) => event.button === 2 && !canvas.isDragged && this.#menu(event));
  }

  #gestureFor(press) {
    if (press.button !== 0 || press.altKey) return null;
    const point = this.canvas.pointAt(press);
    const port = this.canvas.portAt(point);
    const box = this.canvas.boxAt(point);
    if (port) return this.#link(port);
    if (box !== null) return this.#move(data.boxes[box].id, point);
    return press.pointerType === "touch" ? null : this.#frame(point, isExtending(press));
  }

  #click(event) {
    const { canvas } = this;
    const box = this.#selectAt(event);
    if (event.target.closest(".opener")) canvas.enter(box);
    else if (event.detail !== 2 || isExtending(event)) return;
    else if (box !== null && data.boxes[box].inside !== null) canvas.enter(box);
    else if (box !== null || canvas.selectedWire !== null) this.panel.focus();
    else this.adding.add({ point: canvas.pointAt(event) });
  }

  #menu(event) {
    const { canvas } = this;
    const point = canvas.pointAt(event);
    if (!canvas.selection.includes(canvas.boxAt(point))) this.#selectAt(event);
    if (canvas.selected === null && canvas.selectedWire === null) this.adding.add({ point });
    else this.showMenu([event.clientX, event.clientY]);
  }

  #selectAt(event) {
    const { canvas } = this;
    const point = canvas.pointAt(event);
    const label = event.target.closest(".label");
    const hit = event.target.closest("[data-box]");
    const box = label ? null : hit ? Number(hit.dataset.box) : canvas.boxAt(point);
    const wire = label ? Number(label.dataset.wire) : box === null ? canvas.wireAt(point) : null;
    const others = canvas.selection.filter((each) => each !== box);
    if (wire !== null) canvas.selectWire(wire);
    else if (!isExtending(event)) canvas.select(box);
    else if (box !== null) canvas.selectAll(canvas.selection.includes(box) ? others : [...others, box]);
    return box;
  }

  /** Shows where a link can begin: the port under the pointer, and the handle of a box that has no ports. */
  #hover(point) {
    const { canvas } = this;
    if (canvas.sheet === null) return;
    const box = canvas.boxAt(point) ?? canvas.boxAt(point, PORT_REACH);
    this.#showPorts(box === null ? [] : portsOf(box).filter(({ title }) => !title), canvas.portAt(point));
  }

  #showPorts(handles, hot) {
    const hint = JSON.stringify([handles, hot]);
    if (hint === this.#hint) return;
    this.#hint = hint;
    this.canvas.overlay.replaceChildren(
      ...handles.map((port) => portShape(port, "handle")),
      hot ? portShape(hot, "hot") : "",
    );
  }

  #draw(...shapes) {
    this.#hint = null;
    this.canvas.overlay.replaceChildren(...shapes.filter(Boolean));
  }

  #isOnCanvas({ clientX, clientY }) {
    return this.canvas.frame.contains(document.elementFromPoint(clientX, clientY));
  }

  #frame(start, isKept) {
    const { canvas } = this;
    const areaTo = (event) => {
      const [x, y] = canvas.pointAt(event);
      return [Math.min(x, start[0]), Math.min(y, start[1]), Math.max(x, start[0]), Math.max(y, start[1])];
    };
    const boxesIn = (area) => canvas.boxesHere().filter((box) => overlaps(data.boxes[box].area, area));
    return {
      move: (event) => {
        const area = areaTo(event);
        const caught = boxesIn(area)
          .slice(0, LONGEST_LIST)
          .map((box) => areaShape(data.boxes[box].area, "target", 3));
        this.#draw(areaShape(area, "marquee"), ...caught);
      },
      end: (event) => {
        this.#draw();
        if (event) canvas.selectAll([...new Set([...(isKept ? canvas.selection : []), ...boxesIn(areaTo(event))])]);
      },
    };
  }

  #move(id, start) {
    const { canvas, arranging } = this;
    const { is_placed: isPlaced } = data.sheets[canvas.sheet];
    const offsetTo = (event) => canvas.pointAt(event).map((value, axis) => value - start[axis]);
    return {
      move: (event) => {
        const box = boxWithId(id);
        if (box === null) return canvas.cancelGesture();
        if (!canvas.selection.includes(box)) canvas.select(box);
        if (isPlaced) {
          this.#draw();
          return canvas.lift(canvas.selection, arranging.snapped(offsetTo(event)));
        }
        const slot = arranging.slotAt(canvas.pointAt(event));
        canvas.lift(arranging.withDescendants(canvas.selection), offsetTo(event));
        this.#draw(
          slot && areaShape(slot.area, slot.position === null ? "target" : "slot", slot.position === null ? 4 : 2),
        );
      },
      end: async (event) => {
        this.#draw();
        if (event && isPlaced) await arranging.shift(arranging.snapped(offsetTo(event)));
        else if (event) await arranging.moveTo(arranging.slotAt(canvas.pointAt(event)), [event.clientX, event.clientY]);
        if (canvas.isDragged) canvas.putDown();
        if (event && !this.#isOnCanvas(event) && canvas.selected !== null) canvas.reveal(canvas.selected);
      },
    };
  }

  #link(port) {
    const { canvas } = this;
    // The other end is a port that faces this one, or else a whole box, for which Python chooses the port.
    const endAt = (point) => {
      const facing = canvas.portAt(point);
      const box = canvas.boxAt(point) ?? canvas.boxAt(point, PORT_REACH);
      if (facing?.title && facing.isInput !== port.isInput) return facing;
      return box === null ? null : { id: data.boxes[box].id, title: "", area: data.boxes[box].area };
    };
    const alike = () => {
      const inSight = port.title ? canvas.boxesHere().filter((box) => canvas.isNear(data.boxes[box].area)) : [];
      return inSight
        .flatMap(portsOf)
        .filter((each) => isFacing(port, each) && typesFit(port, each))
        .map((each) => portShape(each, "fits"));
    };
    let hasLeft = false;
    return {
      move: (event) => {
        const point = canvas.pointAt(event);
        const end = endAt(point);
        const ends = [port.point, end?.point ?? point];
        const wire = curveShape(
          curveBetween(...(port.isInput ? ends.reverse() : ends), data.sheets[canvas.sheet].flow),
          port.style,
        );
        hasLeft ||= end?.id !== port.id;
        this.#draw(
          ...alike(),
          wire,
          portShape(port, "hot"),
          end && (end.area ? areaShape(end.area, "target", 4) : portShape(end, "hot")),
        );
      },
      end: async (event) => {
        const point = event && this.#isOnCanvas(event) && canvas.pointAt(event);
        const end = point && endAt(point);
        if (end && (hasLeft || end.id !== port.id)) await this.linking.link(port, end, [event.clientX, event.clientY]);
        else if (point && !end) await this.adding.add({ point, port });
        this.#draw();
      },
    };
  }
}

function isExtending({ shiftKey, ctrlKey, metaKey }) {
  return shiftKey || ctrlKey || metaKey;
}

function portShape({ point: [cx, cy] }, classes) {
  return svgElement("circle", { class: classes, cx, cy, r: classes === "handle" ? 6 : 8 });
}

function curveBetween([x0, y0], [x1, y1], flow) {
  const reach = distanceBetween([x0, y0], [x1, y1]) / 2.5;
  const [dx, dy] = { right: [reach, 0], down: [0, reach], free: [0, 0] }[flow];
  return [x0, y0, x0 + dx, y0 + dy, x1 - dx, y1 - dy, x1, y1];
}
