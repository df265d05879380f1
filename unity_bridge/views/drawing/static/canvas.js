const SMALLEST_DETAILED = 0.3;
const SMALLEST_READABLE = 0.5;
const LARGEST_SCALE = 3;
const MARGIN = 44;

/** Shows one sheet at a time, and pans and zooms it. Tells of `open`, `select` and `move`. */
class Canvas extends EventTarget {
  frame = byId("canvas");
  world = byId("world");
  sheet = null;
  selected = null;
  view = { x: 0, y: 0, scale: 1 };
  boxes = [];
  /** For each wire, its curves and labels. */
  wires = data.wires.map(() => []);
  #sheets = [...this.world.querySelectorAll(".sheet")];
  #detailed = [];
  #near = [];
  #pointers = new Map();
  #dragged = 0;
  #settling;

  constructor() {
    super();
    for (const box of this.world.querySelectorAll("[data-box]")) this.boxes[box.dataset.box] = box;
    for (const part of this.world.querySelectorAll("[data-wire]")) this.wires[part.dataset.wire].push(part);
    this.frame.addEventListener("pointerdown", (event) => this.#press(event));
    // With a wheel listener on the frame, Chromium would go over every shape in it for each frame that it draws.
    const onWheel = (event) => this.#wheel(event);
    const listenTo = (target) => target.addEventListener("wheel", onWheel, { passive: false });
    listenTo(byId("backdrop"));
    this.world.addEventListener("pointerover", ({ target }) => listenTo(target));
    this.frame.addEventListener("click", (event) => this.#click(event));
    addEventListener("pointermove", (event) => this.#drag(event));
    for (const end of ["pointerup", "pointercancel"]) addEventListener(end, (e) => this.#pointers.delete(e.pointerId));
    // In a notebook the frame may get its size only later.
    new ResizeObserver(() => (this.isFitted ? this.fit() : this.#show())).observe(this.frame);
  }

  open(sheet) {
    if (sheet === this.sheet) return;
    this.#sheets[this.sheet]?.classList.remove("open");
    this.#sheets[sheet].classList.add("open");
    this.sheet = sheet;
    this.#detailed = [...this.#sheets[sheet].querySelectorAll(".box, .label")].map((part) => ({
      part,
      area: part.dataset.box ? data.boxes[part.dataset.box].area : data.routes[sheet][part.dataset.wire],
    }));
    this.fit();
    this.dispatchEvent(new Event("open"));
  }

  enter(box) {
    if (box === null || data.boxes[box].inside === null) return;
    this.open(data.boxes[box].inside);
    this.select(null);
  }

  leave() {
    const { owner } = data.sheets[this.sheet];
    if (owner !== null) this.goTo(owner);
  }

  select(box) {
    for (const part of this.world.querySelectorAll(".selected")) part.classList.remove("selected");
    this.boxes[box]?.classList.add("selected");
    for (const wire of wiresOf(box)) for (const part of this.wires[wire]) part.classList.add("selected");
    this.selected = box;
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
    const [left, top, right, bottom] = this.#seen(0);
    const isInSight = area[0] >= left && area[1] >= top && area[2] <= right && area[3] <= bottom;
    if (this.view.scale < SMALLEST_READABLE) this.#centre(area, 0.9);
    else if (!isInSight) this.#centre(area, this.view.scale);
  }

  /** Selects the nearest box in a direction, preferring those straight ahead. */
  selectTowards(dx, dy) {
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
    if (best !== null) this.goTo(best);
  }

  fit() {
    this.#centre(data.areas[this.sheet], this.#fittingScale());
    this.isFitted = true;
  }

  pan(dx, dy) {
    this.view.x += dx;
    this.view.y += dy;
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

  #fittingScale() {
    const [left, top, right, bottom] = data.areas[this.sheet];
    const room = (size) => Math.max(size - 2 * MARGIN, MARGIN);
    return Math.min(room(this.frame.clientWidth) / (right - left), room(this.frame.clientHeight) / (bottom - top), 1.2);
  }

  #centre(area, scale) {
    const [x, y] = centreOf(area);
    this.view = { x: this.frame.clientWidth / 2 - x * scale, y: this.frame.clientHeight / 2 - y * scale, scale };
    this.#show();
    this.#settle();
  }

  #seen(margin) {
    const { x, y, scale } = this.view;
    const corners = [-margin - x, -margin - y, this.frame.clientWidth + margin - x, this.frame.clientHeight + margin - y];
    return corners.map((edge) => edge / scale);
  }

  /** While it moves, the picture is one layer that the browser need not paint again. */
  #show() {
    const { x, y, scale } = this.view;
    this.isFitted = false;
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
    this.#refine();
  }

  #refine() {
    const isSmallSheet = this.#detailed.length < 200;
    this.#near = isSmallSheet || this.view.scale >= SMALLEST_DETAILED ? this.#seen(400) : [];
    for (const { part, area } of this.#detailed) part.classList.toggle("near", isSmallSheet || this.isNear(area));
    this.dispatchEvent(new Event("move"));
  }

  #press(event) {
    if (event.button === 2) return;
    this.#pointers.set(event.pointerId, event);
    this.#dragged = 0;
  }

  #drag(event) {
    const before = this.#pointers.get(event.pointerId);
    if (!before) return;
    this.#pointers.set(event.pointerId, event);
    const [dx, dy] = [event.clientX - before.clientX, event.clientY - before.clientY];
    this.#dragged += Math.hypot(dx, dy);
    const other = [...this.#pointers.values()].find((pointer) => pointer !== event);
    if (!other) return this.pan(dx, dy);
    const span = (finger) => Math.hypot(finger.clientX - other.clientX, finger.clientY - other.clientY) || 1;
    this.#zoomAt(other, span(event) / span(before));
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

  #click({ target, detail }) {
    if (this.#dragged > 4) return;
    const hit = target.closest("[data-box]");
    const box = hit && Number(hit.dataset.box);
    this.select(box);
    if (detail === 2 || target.closest(".opener")) this.enter(box);
  }
}
