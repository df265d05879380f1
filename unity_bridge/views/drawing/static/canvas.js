const SMALLEST_DETAILED = 0.3;
const SMALLEST_READABLE = 0.5;
const SMALLEST_OVERVIEW = 0.08;
const LARGEST_SCALE = 3;
const MARGIN = 44;
const LONGEST_CLICK = 4;
const EDGE = 12;
const PULL = 9;

/** Shows one sheet at a time, and pans and zooms it. Tells of `load`, `open`, `select` and `move`. */
class Canvas extends EventTarget {
  frame = byId("canvas");
  world = byId("world");
  sheet = null;
  /** The selected boxes, in the order in which they were chosen. */
  selection = [];
  view = { x: 0, y: 0, scale: 1 };
  boxes = [];
  /** For each wire, its curves and labels. */
  wires = [];
  #sheets = [];
  /** By a sheet's key: the view in which it was left, and the key of the box through which it was entered. */
  #views = new Map();
  #entrances = new Map();
  #sheetKey = null;
  #detailed = [];
  #near = [];
  #pointers = new Map();
  #dragged = 0;
  #gesture = null;
  /** Until the user moves the view, what to do when the frame changes its size. */
  #refit = null;
  #settling;
  #pulling;

  constructor() {
    super();
    this.#index();
    this.frame.addEventListener("pointerdown", (event) => this.#press(event));
    // With a wheel listener on the frame, Chromium would go over every shape in it for each frame that it draws.
    const onWheel = (event) => this.#wheel(event);
    const listenTo = (target) => target.addEventListener("wheel", onWheel, { passive: false });
    listenTo(byId("backdrop"));
    this.world.addEventListener("pointerover", ({ target }) => listenTo(target));
    this.frame.addEventListener("click", (event) => this.isDragged || this.click(event));
    addEventListener("pointermove", (event) => this.#drag(event));
    for (const end of ["pointerup", "pointercancel"]) addEventListener(end, (event) => this.#release(event));
    // In a notebook the frame may get its size only later.
    new ResizeObserver(() => this.#resize()).observe(this.frame);
  }

  /** The box that was selected last, or null. */
  get selected() {
    return this.selection.at(-1) ?? null;
  }

  /** Whether the last press became a drag. */
  get isDragged() {
    return this.#dragged > LONGEST_CLICK;
  }

  /** Rereads `data` and the shapes after they were replaced. The open sheet and the view stay, if the sheet does. */
  load() {
    this.#index();
    const sheet = numberOf(data.sheets, this.#sheetKey);
    this.sheet = sheet;
    this.selection = [];
    this.dispatchEvent(new Event("load"));
    if (sheet === null) return this.open(0);
    this.#display(sheet);
    this.#refine();
  }

  open(sheet) {
    if (sheet === this.sheet) return;
    this.#views.set(this.#sheetKey, this.#refit ? null : this.view);
    this.#display(sheet);
    const view = this.#views.get(this.#sheetKey);
    if (view) this.#jump(view);
    else this.#introduce();
    this.dispatchEvent(new Event("open"));
  }

  enter(box) {
    const inside = data.boxes[box]?.inside ?? null;
    if (inside === null) return;
    const isAbove = [box, ...this.entrances()].some((each) => data.boxes[each].sheet === inside);
    if (!isAbove) this.#entrances.set(keyOf(data.sheets, inside), keyOf(data.boxes, box));
    this.open(inside);
    this.select(null);
  }

  leave() {
    const [box] = this.entrances();
    if (box !== undefined) this.goTo(box);
  }

  /** The boxes that lead to the open sheet, from the inside out. Several can lead to a subtree, even from within it. */
  entrances() {
    const boxes = [];
    const passed = new Set([this.sheet]);
    for (let sheet = this.sheet; sheet; sheet = data.boxes[boxes.at(-1)].sheet) {
      const used = numberOf(data.boxes, this.#entrances.get(keyOf(data.sheets, sheet)));
      const leadsHere = (box) => box?.inside === sheet && !passed.has(box.sheet);
      const box = leadsHere(data.boxes[used]) ? used : data.boxes.findIndex(leadsHere);
      if (box < 0) break;
      boxes.push(box);
      passed.add(data.boxes[box].sheet);
    }
    return boxes;
  }

  select(box) {
    this.selectAll(box === null ? [] : [box]);
  }

  selectAll(boxes, wires = wiresOf(...boxes)) {
    for (const part of this.world.querySelectorAll(".selected")) part.classList.remove("selected");
    for (const box of boxes) this.boxes[box].classList.add("selected");
    for (const wire of wires) for (const part of this.wires[wire]) part.classList.add("selected");
    this.selection = boxes;
    this.dispatchEvent(new Event("select"));
  }

  goTo(box) {
    this.reveal(box);
    this.select(box);
  }

  /** Moves the view only if the box is out of sight or too small to read. */
  reveal(box) {
    const { sheet, area } = data.boxes[box];
    this.open(sheet);
    if (this.view.scale < SMALLEST_READABLE) this.#centre(area, 0.9);
    else if (!contains(this.#seen(0), area)) this.#centre(area, this.view.scale);
  }

  /** The nearest box in a direction from the selected one, preferring those straight ahead. */
  boxTowards(dx, dy) {
    const isHere = data.boxes[this.selected]?.sheet === this.sheet;
    const [x, y] = isHere ? centreOf(data.boxes[this.selected].area) : [];
    let best = null;
    let lowest = Infinity;
    data.boxes.forEach(({ sheet, area }, box) => {
      if (sheet !== this.sheet) return;
      const [farX, farY] = centreOf(area);
      const ahead = (farX - x) * dx + (farY - y) * dy;
      const aside = Math.abs((farX - x) * dy - (farY - y) * dx);
      const cost = !isHere ? box : ahead > 0 ? ahead + 3 * aside : Infinity;
      if (cost < lowest) [best, lowest] = [box, cost];
    });
    return best;
  }

  fit() {
    this.#centre(data.areas[this.sheet], this.#fittingScale());
    this.#refit = () => this.fit();
  }

  pan(dx, dy) {
    this.view = { ...this.view, x: this.view.x + dx, y: this.view.y + dy };
    this.#show();
  }

  zoom(factor, x = this.frame.clientWidth / 2, y = this.frame.clientHeight / 2) {
    const { view } = this;
    const scale = Math.min(Math.max(view.scale * factor, Math.min(0.1, this.#fittingScale())), LARGEST_SCALE);
    this.view = { x: x - ((x - view.x) * scale) / view.scale, y: y - ((y - view.y) * scale) / view.scale, scale };
    this.#show();
  }

  /** Whether something there is worth drawing in detail. */
  isNear(area) {
    return this.#near.length > 0 && overlaps(area, this.#near);
  }

  /** The point of the sheet that is under a pointer. */
  pointAt({ clientX, clientY }) {
    const { left, top } = this.frame.getBoundingClientRect();
    return [(clientX - left - this.view.x) / this.view.scale, (clientY - top - this.view.y) / this.view.scale];
  }

  /**
   * What a drag from this press does in place of panning: an object with `move` and `end`, which take events.
   * `end` gets null if the drag was given up, or never began.
   */
  gestureFor(_press) {
    return null;
  }

  click({ target, detail }) {
    const hit = target.closest("[data-box]");
    const box = hit && Number(hit.dataset.box);
    this.select(box);
    if (detail === 2 || target.closest(".opener")) this.enter(box);
  }

  #index() {
    this.#sheets = [...this.world.querySelectorAll(".sheet")];
    this.boxes = [];
    this.wires = data.wires.map(() => []);
    for (const sheet of this.#sheets) {
      for (const part of sheet.children) {
        if (part.hasAttribute("data-box")) this.boxes[part.getAttribute("data-box")] = part;
        else this.wires[part.getAttribute("data-wire")]?.push(part);
      }
    }
  }

  #display(sheet) {
    this.#sheets.forEach((part, number) => part.classList.toggle("open", number === sheet));
    this.sheet = sheet;
    this.#sheetKey = keyOf(data.sheets, sheet);
    this.#detailed = [...this.#sheets[sheet].querySelectorAll(":scope > .box, :scope > .label")].map((part) => ({
      part,
      area: part.dataset.box ? data.boxes[part.dataset.box].area : data.routes[sheet][part.dataset.wire],
    }));
  }

  /** Shows the whole sheet or, if its boxes would be specks, the first of them. */
  #introduce() {
    const first = data.boxes.find(({ sheet }) => sheet === this.sheet);
    if (!first || this.#fittingScale() >= SMALLEST_OVERVIEW) this.fit();
    else {
      const scale = 0.7;
      const [left, top, right, bottom] = data.areas[this.sheet];
      const [x, y] = centreOf(first.area);
      const within = (at, low, high, size) => {
        const reach = (size / 2 - MARGIN) / scale;
        return high - low < 2 * reach ? (low + high) / 2 : Math.min(Math.max(at, low + reach), high - reach);
      };
      const centre = [within(x, left, right, this.frame.clientWidth), within(y, top, bottom, this.frame.clientHeight)];
      this.#centre([...centre, ...centre], scale);
    }
    this.#refit = () => this.#introduce();
  }

  #resize() {
    if (this.sheet === null) return;
    if (this.#refit) this.#refit();
    else this.#show();
  }

  #fittingScale() {
    const [left, top, right, bottom] = data.areas[this.sheet];
    const room = (size) => Math.max(size - 2 * MARGIN, MARGIN);
    return Math.min(room(this.frame.clientWidth) / (right - left), room(this.frame.clientHeight) / (bottom - top), 1.2);
  }

  #centre(area, scale) {
    const [x, y] = centreOf(area);
    this.#jump({ x: this.frame.clientWidth / 2 - x * scale, y: this.frame.clientHeight / 2 - y * scale, scale });
  }

  #jump(view) {
    this.view = view;
    this.#show();
    this.#settle();
  }

  #seen(margin) {
    const { x, y, scale } = this.view;
    const corners = [
      -margin - x,
      -margin - y,
      this.frame.clientWidth + margin - x,
      this.frame.clientHeight + margin - y,
    ];
    return corners.map((edge) => edge / scale);
  }

  /** While it moves, the picture is one layer that the browser need not paint again. */
  #show() {
    const { x, y, scale } = this.view;
    this.#refit = null;
    this.world.classList.add("moving");
    this.world.style.transform = `translate(${x}px, ${y}px) scale(${scale})`;
    const seen = this.#seen(0);
    if (this.#near.some((edge, side) => (side < 2 ? seen[side] < edge : seen[side] > edge))) this.#refine();
    clearTimeout(this.#settling);
    this.#settling = setTimeout(() => this.#settle(), 150);
  }

  #settle() {
    clearTimeout(this.#settling);
    this.world.classList.remove("moving");
    // From afar, lines keep a width that can be seen. It goes in steps, as each change restyles every shape.
    const isFar = this.view.scale < SMALLEST_OVERVIEW;
    this.world.classList.toggle("far", isFar);
    this.world.style.setProperty("--hairline", isFar ? `${2 ** Math.ceil(-Math.log2(this.view.scale))}px` : "");
    this.#refine();
  }

  #refine() {
    const isSmallSheet = this.#detailed.length < 200;
    this.#near = isSmallSheet || this.view.scale >= SMALLEST_DETAILED ? this.#seen(400) : [];
    for (const { part, area } of this.#detailed) part.classList.toggle("near", isSmallSheet || this.isNear(area));
    this.dispatchEvent(new Event("move"));
  }

  #press(event) {
    if (this.sheet === null) return;
    this.#gesture?.end(null);
    this.#pointers.set(event.pointerId, event);
    this.#dragged = 0;
    this.#gesture = this.#pointers.size === 1 ? this.gestureFor(event) : null;
  }

  /** Gives up the drag that is under way, if any. */
  cancelGesture() {
    const gesture = this.#gesture;
    if (!gesture) return false;
    this.#gesture = null;
    this.#pointers.clear();
    gesture.end(null);
    return true;
  }

  #release(event) {
    const gesture = this.#gesture;
    this.#gesture = null;
    this.#pointers.delete(event.pointerId);
    gesture?.end(event.type === "pointerup" && this.isDragged ? event : null);
  }

  #drag(event) {
    const before = this.#pointers.get(event.pointerId);
    if (!before) return;
    if (!event.buttons) return this.#pointers.delete(event.pointerId) && this.cancelGesture(); // A menu took the release.
    this.#pointers.set(event.pointerId, event);
    const [dx, dy] = [event.clientX - before.clientX, event.clientY - before.clientY];
    this.#dragged += Math.hypot(dx, dy);
    if (this.#gesture) return this.isDragged && this.#carry(event);
    const other = [...this.#pointers.values()].find((pointer) => pointer !== event);
    if (!other) return this.pan(dx, dy);
    const span = (finger) => Math.hypot(finger.clientX - other.clientX, finger.clientY - other.clientY) || 1;
    this.#zoomAt(other, span(event) / span(before));
  }

  /** A gesture that is held at the edge of the frame pulls the view along. */
  #carry(event) {
    cancelAnimationFrame(this.#pulling);
    if (!this.#gesture) return;
    this.#gesture.move(event);
    const { left, top, right, bottom } = this.frame.getBoundingClientRect();
    const pull = (at, low, high) => (at < low + EDGE ? PULL : at > high - EDGE ? -PULL : 0);
    const [dx, dy] = [pull(event.clientX, left, right), pull(event.clientY, top, bottom)];
    if (!dx && !dy) return;
    this.#pulling = requestAnimationFrame(() => {
      if (this.#gesture) this.pan(dx, dy);
      this.#carry(event);
    });
  }

  #wheel(event) {
    event.preventDefault();
    const pixels = event.deltaMode ? 30 : 1;
    // A pinch on a touchpad comes as small steps with Ctrl held.
    if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) this.pan(-event.deltaX * pixels, 0);
    else this.#zoomAt(event, Math.exp(-event.deltaY * pixels * (event.ctrlKey ? 0.008 : 0.0018)));
  }

  #zoomAt({ clientX, clientY }, factor) {
    const { left, top } = this.frame.getBoundingClientRect();
    this.zoom(factor, clientX - left, clientY - top);
  }
}
