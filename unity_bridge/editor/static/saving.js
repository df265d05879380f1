/** Shows what would be saved, asks about conflicts, and warns before unsaved work is left. */
class Saving {
  #dialog = byId("saving");
  #isLeavingToAssets = false;

  constructor(editor, panel) {
    Object.assign(this, { editor, panel });
    editor.addEventListener("state", () => this.#showState());
    // The server keeps the edits, and the list of assets shows them as unsaved.
    byId("all-assets").onclick = async (event) => {
      if (isExtending(event)) return;
      event.preventDefault();
      this.#isLeavingToAssets = await panel.commit();
      if (this.#isLeavingToAssets) location.assign("./");
    };
    addEventListener("pageshow", () => (this.#isLeavingToAssets = false));
    addEventListener("beforeunload", (event) => {
      if (!this.#isLeavingToAssets && (editor.state?.unsaved || editor.pending || panel.hasTypedText))
        event.preventDefault();
    });
  }

  async review() {
    const { editor } = this;
    if (!(await this.panel.commit()))
      return this.#say({ message: "Nothing was saved", help: "correct the marked field, or take it back with Escape" });
    if (!editor.state.unsaved) return this.#say("There is nothing to save");
    const { revision } = editor.state;
    const answer = await editor.call("changes").catch((error) => this.#say(error));
    if (!answer || document.querySelector("dialog:modal")) return;
    if (editor.pending || revision !== editor.state.revision) return this.review();
    const { changes, errors } = answer;
    const notes = [
      answer.changed_on_disk && "The file has changed on disk. That change will be merged with these.",
      !answer.changed_on_disk && !changes.length && "Nothing that it does has changed.",
      errors.length && `It would be saved with ${count(errors.length, "error")}.`,
    ];
    const buttons = [
      this.#button("Discard changes", "aside", () => this.#discard()),
      this.#button("Cancel"),
      this.#button("Save", "primary", () => this.#save({ revision })),
    ];
    this.#ask(`Save ${editor.asset}?`, notes.filter(Boolean).join(" "), changes, buttons, errors);
  }

  /** The revision is the one that was reviewed, so what another tab did meanwhile is not saved unseen. */
  async #save(body) {
    const answer = await this.editor.change("save", () => body, { refused: (error) => this.#say(error) });
    if (!answer) return;
    if (answer.saved) return this.#say(`Saved ${this.editor.asset}`);
    const keep = (title, prefer) => this.#button(title, "", () => this.#save({ revision: answer.revision, prefer }));
    if (!answer.can_merge) {
      const note = "Nothing was written. Fix the file and save again, or overwrite it and lose all that changed in it.";
      const buttons = [keep("Overwrite the file", "ours"), this.#button("Cancel")];
      return this.#ask("The file on disk cannot be merged", note, answer.conflicts, buttons);
    }
    const note =
      "Nothing was written. “Ours” is your version here, and “theirs” is the file on disk. " +
      "Choose which to keep where the two disagree; all the other changes of both are kept.";
    const buttons = [keep("Keep theirs", "theirs"), keep("Keep ours", "ours"), this.#button("Cancel")];
    this.#ask("The file on disk conflicts with your changes", note, answer.conflicts, buttons);
  }

  async #discard() {
    if (await this.editor.change("discard")) this.#say("Back at the file on disk. Undo brings your changes back");
  }

  /** The last button has the focus. */
  #ask(title, note, lines, buttons, errors = []) {
    byId("saving-title").textContent = title;
    byId("saving-note").textContent = note;
    byId("saving-lines").replaceChildren(
      ...errors.map((line) => element("li", { className: "error" }, line)),
      ...lines.map((line) => element("li", {}, line)),
    );
    byId("saving-buttons").replaceChildren(...buttons);
    this.#dialog.showModal();
    buttons.at(-1).focus();
  }

  #button(title, className = "", run = null) {
    const onclick = () => {
      this.#dialog.close();
      run?.();
    };
    return element("button", { className, onclick }, title);
  }

  #say(what) {
    const { left, bottom } = byId("save").getBoundingClientRect();
    this.editor.say(what, [left - 8, bottom]);
  }

  #showState() {
    const { title, kind, unsaved, undo, redo } = this.editor.state;
    const status = unsaved ? "Unsaved changes" : "Saved";
    document.title = `${unsaved ? "• " : ""}${title}`;
    byId("kind").textContent = kind;
    if (byId("status").textContent !== status) byId("status").textContent = status;
    byId("save").classList.toggle("primary", unsaved);
    byId("undo").disabled = !undo;
    byId("redo").disabled = !redo;
  }
}
