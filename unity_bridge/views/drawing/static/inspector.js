/** Says what is selected, or else what the whole asset holds. */
class Inspector {
  constructor(canvas) {
    this.canvas = canvas;
    canvas.addEventListener("select", () => this.#show());
    showNotices(data.notices);
  }

  #show() {
    const box = this.canvas.selected;
    const panel = byId("inspector");
    const hadFocus = panel.contains(document.activeElement);
    panel.replaceChildren(...(box === null ? this.#overview() : this.#details(box)).filter(Boolean));
    panel.scrollTop = 0;
    if (hadFocus) this.canvas.frame.focus();
  }

  #overview() {
    const sizes = `${count(data.boxes.length, "node")}, ${count(data.wires.length, "link")}`;
    return [
      element("h1", {}, data.title),
      element("p", { className: "quiet" }, data.findings.length || data.gaps ? sizes : `${sizes}, no findings`),
      data.wires.some((wire) => wire.remark) && element("small", {}, "To see why a link is dashed, select either end."),
      ...treeList(this.canvas),
      ...listed("Missed", data.gaps ?? [], (gap) => gapCard(this.canvas, gap)),
      ...listed("Findings", data.findings, (finding) => findingCard(this.canvas, finding)),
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
      ...listed("Missed", data.gaps?.filter((gap) => gap.box === box) ?? [], (gap) => gapCard(this.canvas, gap)),
      ...listed("Findings", findings, (finding) => findingCard(this.canvas, finding)),
      ...(rows.length ? [element("h2", {}, "Fields"), element("dl", {}, ...rows)] : []),
      ...listed("Links", links, (wire) => linkButton(this.canvas, wire, box)),
    ];
  }
}
