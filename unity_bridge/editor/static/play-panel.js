/** The side panel of Play: the buttons, the variables to set, a dialog's question, and why transitions did not fire. */
class PlayPanel {
  #inputs = new Map();
  #lists = new Map();
  #unanswered = new Set();

  constructor(play) {
    this.play = play;
    const part = (name, tag = "div") => element(tag, { id: `play-${name}` });
    this.parts = Object.fromEntries(["question", "calls", "inputs", "reasons"].map((name) => [name, part(name)]));
    this.clock = part("clock", "h2");
    this.notice = Object.assign(part("notice"), { role: "status" });
    this.run = playButton("Run", () => play.toggleRunning(), { title: "Run in real time, or hold (R)" });
    this.step = playButton("Step", () => play.step(), { title: "Make one step (S)" });
    this.newInput = submitRow("name = value", "Set", (text) => {
      const [name, ...value] = text.split("=");
      return play.move({ set: { [name.trim()]: value.join("=").trim() } });
    });
    const saving = submitRow("Path of the scenario", "Save play", async (path) => {
      const { written } = await play.save(path).catch((error) => this.showRefusal(error) ?? {});
      if (!written) return;
      this.notice.replaceChildren(element("p", {}, `Saved as ${written}.`));
      this.offerPath();
    });
    this.path = saving.elements[0];
    byId("variables-panel").querySelector("h2").textContent = "Values at this step";
    const buttons = element("div", { className: "buttons" }, this.run, this.step, playButton("Start over", () => play.startOver(), { title: "Forget all inputs, and go back to the start" }));
    const { question, calls, inputs, reasons } = this.parts;
    const folded = element("details", {}, element("summary", {}, "Call it as the game's code would"), calls);
    byId("play-panel").append(this.clock, buttons, saving, this.notice, question, inputs, this.newInput, folded, reasons);
  }

  async offerPath() {
    const { path } = await this.play.editor.call("scenario_path").catch((error) => this.showRefusal(error) ?? {});
    if (path) this.path.value = path;
  }

  showRunning(isRunning) {
    this.run.textContent = isRunning ? "Hold" : "Run";
  }

  showRefusal({ message, help }) {
    this.notice.replaceChildren(element("p", { className: "refusal" }, `${sentence(message)} ${sentence(help)}`));
  }

  showMissing(error) {
    byId("play-panel").className = "missing";
    this.showRefusal(error);
    this.notice.append(playButton("Play with stubs", () => this.play.standIn()));
  }

  /** `waiting` are the moves that the next step will take in. */
  show(answer, waiting, { standsIn }) {
    const { play } = this;
    byId("play-panel").className = "";
    this.clock.textContent = `Play: ${answer.clock}`;
    this.run.hidden = !answer.rate;
    this.step.textContent = answer.step_title;
    this.step.disabled = Boolean(answer.question);
    this.newInput.hidden = !answer.can_name_inputs;
    const notices = [...answer.notices, standsIn && "Stubs play the classes that have no Python twin, so the game may differ."];
    this.notice.replaceChildren(...notices.filter(Boolean).map((text) => element("p", { className: "quiet" }, sentence(text))));
    this.#list("calls", answer.calls, (calls) => calls.map((call) => playButton(`${call}()`, () => play.move({ call }))));
    this.#list("question", [answer.question, answer.choices], ([question, choices]) => [
      ...(question ? this.#question(question) : []),
      ...choices.map(({ title, move }) => playButton(title, () => play.move(move), { className: "quiet" })),
    ]);
    this.#list("reasons", answer.reasons, (reasons) => reasons.map((reason) => this.#reason(reason)));
    arrange(this.parts.inputs, answer.inputs.map((input) => this.#input(input, waiting)));
  }

  /** A part is made again only when it differs, or a button would vanish between the press and the release. */
  #list(name, content, make) {
    const key = JSON.stringify(content);
    if (key === this.#lists.get(name)) return;
    const hadFocus = this.parts[name].contains(document.activeElement);
    this.parts[name].replaceChildren(...make(content));
    this.#lists.set(name, key);
    const isAsking = name === "question" && content[0] && !document.activeElement.matches("input, textarea, select");
    if (hadFocus || isAsking) (this.parts[name].querySelector("button") ?? this.step).focus();
  }

  #question({ prompt, choices }) {
    const answer = (title, choose) => playButton(title, () => this.play.move({ choose }));
    return [element("b", {}, prompt), ...choices.map((text) => answer(text, text)), answer("Walk away", null)];
  }

  #reason({ element: id, title, text, fired }) {
    const { canvas } = this.play.editor;
    const select = () => {
      const wire = data.wires.findIndex(({ elements }) => elements.includes(id));
      canvas.reveal(data.box_of[id]);
      canvas.selectWire(wire);
    };
    return element("button", { className: fired ? "fired" : "", onpointerdown: select, onclick: select }, title, element("small", {}, text));
  }

  #input({ key, name, value, can_trigger }, waiting) {
    const property = typeof value === "boolean" ? "checked" : "value";
    const look = JSON.stringify([key, name, property, can_trigger]);
    if (!this.#inputs.has(look)) {
      const control = controlOf(property === "checked" ? "checkbox" : "text");
      control.onchange = () => this.#set(key, control, property);
      const trigger = can_trigger && playButton("Trigger", () => this.play.move({ trigger: key }), { ariaLabel: `Trigger ${name}` });
      this.#inputs.set(look, element("div", { className: "input" }, element("label", { className: "field" }, element("span", {}, name), control), trigger));
    }
    const row = this.#inputs.get(look);
    const control = row.querySelector("input");
    const move = waiting.findLast((each) => each.trigger === key || Object.hasOwn(each.set ?? {}, key));
    row.classList.toggle("waiting", Boolean(move));
    const isBeingTyped = control === document.activeElement && property === "value";
    if (!isBeingTyped && !this.#unanswered.has(control)) control[property] = move?.set?.[key] ?? value;
    return row;
  }

  /** The answer to an earlier step must not put the old value back. */
  async #set(key, control, property) {
    this.#unanswered.add(control);
    await this.play.move({ set: { [key]: control[property] } });
    this.#unanswered.delete(control);
  }
}

function playButton(title, onclick, properties = {}) {
  return element("button", { type: "button", onclick, ...properties }, title);
}

function submitRow(placeholder, action, submit) {
  const text = Object.assign(controlOf("text"), { placeholder, ariaLabel: placeholder, required: true });
  const onsubmit = (event) => {
    event.preventDefault();
    submit(text.value);
  };
  return element("form", { className: "field", onsubmit }, text, element("button", {}, action));
}
