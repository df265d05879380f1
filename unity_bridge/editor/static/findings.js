const FINDINGS_DELAY = 150; // Checking keeps the server busy, so it waits for a pause in the edits.
const SEVERITIES = ["error", "warning", "note"];

/** Keeps `data.findings`, the discs on the boxes and the tally up to date. The editor then tells of `findings`. */
class Findings {
  #found = [];
  #marks = [];
  #timer;

  constructor(editor, search) {
    Object.assign(this, { editor, search, canvas: editor.canvas });
    // Until the new findings come, the old ones stay on their elements.
    this.canvas.addEventListener("load", () => this.#mark());
    editor.addEventListener("change", () => {
      byId("tally").ariaBusy = "true";
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#fetch(), FINDINGS_DELAY);
    });
  }

  /** Selects the next box that has a finding. With none, the panel lists those of the whole asset. */
  next() {
    const boxes = [...new Set(data.findings.map(({ box }) => box))];
    const isOnlyGeneral = boxes.every((box) => box === null);
    const box = isOnlyGeneral ? null : boxes[(boxes.indexOf(this.canvas.selected) + 1) % boxes.length];
    if (box === null) this.canvas.select(null);
    else this.canvas.goTo(box);
  }

  async #fetch() {
    const { editor } = this;
    const answer = await editor.call("findings").catch((error) => (error.isStopped ? null : editor.say(error)));
    if (answer?.revision !== editor.state.revision) return;
    this.#found = answer.findings.toSorted((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
    this.#mark();
    this.search.load();
    const bySeverity = [...Map.groupBy(this.#found, ({ severity }) => severity)];
    const tally = bySeverity.map(([severity, { length }]) =>
      element("span", { className: severity }, count(length, severity)),
    );
    byId("tally").replaceChildren(...(tally.length ? tally : ["No findings"]));
    Object.assign(byId("tally"), { hidden: false, ariaBusy: "false" });
    editor.dispatchEvent(new Event("findings"));
  }

  /** A group bears the marks of what is in it. */
  #mark() {
    data.findings = this.#found.map((finding) => ({ ...finding, box: data.box_of[finding.element] ?? null }));
    const marked = data.findings.flatMap(({ box, severity }) =>
      box === null ? [] : [box, ...groupsAround(box)].map((each) => [each, severity]),
    );
    for (const mark of this.#marks) mark.remove();
    this.#marks = [...Map.groupBy(marked, ([box]) => box)].map(
      ([
        box,
        {
          0: [, worst],
          length,
        },
      ]) => {
        const [, cy, right] = data.boxes[box].area;
        const text = length > 1 ? String(Math.min(length, 99)) : worst === "note" ? "i" : "!";
        const parts = [
          svgElement("circle", { cx: right - 3, cy, r: 9 }),
          svgElement("text", { class: "fine middle", x: right - 3, y: cy + 3.5 }, text),
        ];
        return this.canvas.boxes[box].appendChild(svgElement("g", { class: `mark ${worst}` }, ...parts));
      },
    );
  }
}
