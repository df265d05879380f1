const ADDRESS_MILLISECONDS = 100; // Browsers refuse to change the address much more often.

/** Keeps the sheet, the selection and the step in the address, so a reload keeps them and Back leaves a group. */
class Address {
  #written = null;
  #isNewPlace = false;
  #isWaiting = false;

  constructor(canvas, player) {
    this.canvas = canvas;
    this.player = player;
    if (window !== top) return; // A notebook's history is not ours.
    this.#restore();
    addEventListener("popstate", () => this.#restore());
    canvas.addEventListener("open", () => this.#change(true));
    canvas.addEventListener("select", () => this.#change(this.#isNewPlace));
    // A sheet that the replay opened is not a place to go back to.
    player.addEventListener("seek", () => this.#change(false));
  }

  #restore() {
    const { canvas, player } = this;
    const saved = new URLSearchParams(location.hash.slice(1));
    const step = Math.trunc(Number(saved.get("step"))) || 0;
    if (step !== player.position) player.seek(step);
    canvas.open(numberOf(data.sheets, saved.get("sheet")) ?? 0);
    const box = numberOf(data.boxes, saved.get("node"));
    if (data.boxes[box]?.sheet === canvas.sheet) canvas.goTo(box);
    else canvas.select(null);
    this.#isNewPlace = false;
    this.#written = this.#fragment();
  }

  #fragment() {
    const { sheet, selected } = this.canvas;
    const parts = new URLSearchParams();
    if (sheet) parts.set("sheet", keyOf(data.sheets, sheet));
    if (selected !== null) parts.set("node", keyOf(data.boxes, selected));
    if (this.player.position) parts.set("step", this.player.position);
    return String(parts);
  }

  #change(isNewPlace) {
    this.#isNewPlace = isNewPlace;
    queueMicrotask(() => this.#write());
  }

  #write() {
    const fragment = this.#fragment();
    if (fragment === this.#written || (this.#isWaiting && !this.#isNewPlace)) return;
    const address = Object.assign(new URL(location), { hash: fragment });
    history[this.#isNewPlace ? "pushState" : "replaceState"](null, "", address);
    this.#written = fragment;
    this.#isNewPlace = false;
    this.#isWaiting = true;
    setTimeout(() => {
      this.#isWaiting = false;
      this.#write();
    }, ADDRESS_MILLISECONDS);
  }
}
