/** A list to search and choose from. An item has a `title`, and may have a `group`, a `note` beside it and a `help`. */
class Picker {
  #dialog = byId("picker");
  #query = byId("picker-query");
  #list = byId("picker-items");
  #items = null;
  #shown = [];
  #active = 0;
  #asked = null;

  constructor() {
    this.#query.oninput = () => this.#filter();
    this.#dialog.onkeydown = (event) => this.#key(event);
    this.#dialog.onpointerdown = ({ target }) => target === this.#dialog && this.#finish(null);
    this.#dialog.oncontextmenu = (event) => event.preventDefault();
    this.#dialog.oncancel = () => this.#finish(null);
    this.#list.onmousedown = (event) => event.target === this.#list || event.preventDefault(); // Typing goes on.
  }

  /** Gives the chosen item, or null. `items` may be a promise, and the user can type while it is on its way. */
  pick(title, items, at, preview) {
    return new Promise((resolve, reject) => {
      const asked = (this.#asked = { resolve, preview, isEntered: false });
      byId("picker-title").textContent = title;
      this.#query.value = "";
      this.#items = null;
      this.#filter();
      this.#dialog.showModal();
      placeNear(this.#dialog, at);
      const fill = (found) => {
        if (asked !== this.#asked) return;
        this.#items = found;
        this.#filter();
        placeNear(this.#dialog, at);
        if (asked.isEntered) this.#choose();
      };
      const fail = (error) => {
        reject(error);
        if (asked === this.#asked) this.#finish(null);
      };
      if (Array.isArray(items)) fill(items);
      else items.then(fill, fail);
    });
  }

  #finish(item) {
    const asked = this.#asked;
    this.#asked = null;
    this.#dialog.close();
    if (document.activeElement.matches("body, #picker *")) byId("canvas").focus();
    asked?.resolve(item);
  }

  #choose() {
    if (!this.#items) this.#asked.isEntered = true;
    else if (this.#shown.length) this.#finish(this.#shown[this.#active]);
  }

  #key(event) {
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: 8, PageUp: -8 }[event.key];
    if (event.isComposing) return;
    if (step) this.#activate(Math.min(Math.max(this.#active + step, 0), this.#shown.length - 1), true);
    else if (event.key === "Enter") this.#choose();
    else if (event.key === "Escape") this.#finish(null);
    else return;
    event.preventDefault();
  }

  #filter() {
    const query = this.#query.value.trim().toLowerCase();
    const groups = [...new Set(this.#items?.map(({ group }) => group))];
    const ranked = (this.#items ?? []).map((item) => [query ? rankOf(item, query) : groups.indexOf(item.group), item]);
    const found = ranked.filter(([rank]) => rank >= 0).sort(([a], [b]) => a - b);
    this.#shown = found.slice(0, LONGEST_LIST).map(([, item]) => item);
    const rows = this.#shown.flatMap((item, at) => {
      const isNewGroup = !query && item.group && item.group !== this.#shown[at - 1]?.group;
      const note = item.note ?? (query && item.group);
      const row = element(
        "div",
        { id: `picker-item-${at}`, role: "option", ariaDescription: item.help || null },
        element("span", {}, item.title),
        note && element("small", {}, note),
        item.help && element("small", { className: "help", ariaHidden: "true" }, item.help),
      );
      row.onclick = () => this.#finish(item);
      row.onpointermove = () => at === this.#active || this.#activate(at, false);
      return isNewGroup ? [element("h2", { role: "presentation" }, item.group), row] : [row];
    });
    const more = found.length - this.#shown.length;
    const remark = !this.#items
      ? "Loading…"
      : more
        ? `and ${more.toLocaleString("en")} more`
        : !found.length && "Nothing found";
    this.#list.replaceChildren(...rows, remark ? element("p", { className: "quiet" }, remark) : "");
    this.#list.scrollTop = 0;
    this.#activate(0, false);
  }

  #activate(at, isScrolled) {
    const row = byId(`picker-item-${at}`);
    this.#list.querySelector("[aria-selected]")?.removeAttribute("aria-selected");
    row?.setAttribute("aria-selected", "true");
    if (isScrolled) row?.scrollIntoView({ block: "nearest" });
    this.#active = at;
    this.#query.setAttribute("aria-activedescendant", row?.id ?? "");
    if (row) this.#asked?.preview?.(this.#shown[at]);
  }
}

/** Lower is a better match, and -1 is none. */
function rankOf({ title, group = "", note = "", help = "" }, query) {
  const name = title.toLowerCase();
  const hasWords = (text) => query.split(/\s+/).every((word) => text.toLowerCase().includes(word));
  const named = `${name} ${note} ${group}`;
  return [
    name === query,
    name.startsWith(query),
    hasWords(name),
    hasWords(named),
    hasWords(`${named} ${help}`),
  ].indexOf(true);
}
