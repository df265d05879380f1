const LONGEST_LIST = 200;

/** Says what is selected, or else what the whole asset holds, and which groups are open. */
class Inspector {
  constructor(canvas) {
    this.canvas = canvas;
    canvas.addEventListener("select", () => this.#show());
    canvas.addEventListener("open", () => this.#showTrail());
    for (const notice of data.notices) byId("notices").append(element("p", {}, notice));
  }

  #show() {
    const box = this.canvas.selected;
    const panel = byId("inspector");
    const hadFocus = panel.contains(document.activeElement);
    panel.replaceChildren(...(box === null ? this.#overview() : this.#details(box)).filter(Boolean));
    panel.scrollTop = 0;
    if (hadFocus) this.canvas.frame.focus();
    byId("spoken").textContent = box === null ? "" : nameOf(box);
  }

  #overview() {
    const sizes = `${count(data.boxes.length, "node")}, ${count(data.wires.length, "link")}`;
    const tops = data.sheets.flatMap((sheet, number) => (sheet.owner === null ? [number] : []));
    const opener = (sheet) => element("button", { onclick: () => this.#open(sheet) }, data.sheets[sheet].title);
    return [
      element("h1", {}, data.title),
      element("p", { className: "quiet" }, data.findings.length || data.gaps ? sizes : `${sizes}, no findings`),
      data.wires.some((wire) => wire.remark) && element("small", {}, "To see why a link is dashed, select either end."),
      ...this.#list("Trees", tops.length > 1 ? tops : [], opener),
      ...this.#list("Missed", data.gaps ?? [], (gap) => this.#gap(gap)),
      ...this.#list("Findings", data.findings, (finding) => this.#finding(finding)),
    ];
  }

  #details(box) {
    const { title, kind, fields, inside } = data.boxes[box];
    const findings = data.findings.filter((finding) => finding.box === box);
    const links = wiresOf(box).map((wire) => data.wires[wire]);
    const rows = fields.flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, value)]);
    const about = [kind !== title && kind, data.idle.includes(box) && "never ran"].filter(Boolean).join(", ");
    return [
      element("h1", {}, title),
      element("p", { className: "quiet" }, about),
      inside !== null && element("button", { onclick: () => this.canvas.enter(box) }, "Open ›"),
      ...this.#list("Missed", data.gaps?.filter((gap) => gap.box === box) ?? [], (gap) => this.#gap(gap)),
      ...this.#list("Findings", findings, (finding) => this.#finding(finding)),
      ...(rows.length ? [element("h2", {}, "Fields"), element("dl", {}, ...rows)] : []),
      ...this.#list("Links", links, (wire) => this.#link(wire, wire.source === box)),
    ];
  }

  #list(heading, items, make) {
    if (!items.length) return [];
    const more = items.length - LONGEST_LIST;
    const rest = more > 0 && element("p", { className: "quiet" }, `and ${more.toLocaleString("en")} more`);
    return [element("h2", {}, heading), ...items.slice(0, LONGEST_LIST).map(make), rest];
  }

  #finding({ box, severity, code, message, help, line }) {
    const isLink = box !== null && box !== this.canvas.selected;
    return element(
      isLink ? "button" : "div",
      { className: `finding ${severity}`, onclick: isLink ? () => this.canvas.goTo(box) : null },
      element("b", {}, `${severity} ${code}${line ? `, line ${line}` : ""}`),
      message,
      !isLink && element("small", {}, help),
    );
  }

  #gap({ box, message }) {
    const isLink = box !== null && box !== this.canvas.selected;
    const onclick = isLink ? () => this.canvas.goTo(box) : null;
    return element(isLink ? "button" : "div", { className: "finding warning", onclick }, message);
  }

  #link(wire, isOutgoing) {
    const [far, port] = isOutgoing ? [wire.target, wire.output] : [wire.source, wire.input];
    const name = far === null ? "nothing here" : nameOf(far);
    return element(
      "button",
      { onclick: () => far !== null && this.canvas.goTo(far) },
      element("span", { className: "quiet" }, `${port} ${isOutgoing ? "→" : "←"} `),
      name,
      ...[...wire.label, wire.remark].filter(Boolean).map((line) => element("small", {}, line)),
    );
  }

  #showTrail() {
    const { owner } = data.sheets[this.canvas.sheet];
    const groups = owner === null ? [] : [owner, ...groupsAround(owner)];
    const sheets = [this.canvas.sheet, ...groups.map((box) => data.boxes[box].sheet)].reverse();
    const crumb = (sheet) => element("button", { onclick: () => this.#open(sheet) }, data.sheets[sheet].title);
    byId("trail").replaceChildren(...sheets.flatMap((sheet) => ["›", crumb(sheet)]).slice(1));
  }

  #open(sheet) {
    this.canvas.open(sheet);
    this.canvas.select(null);
    this.canvas.frame.focus();
  }
}
