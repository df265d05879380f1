const RUNNING_MILLISECONDS = 80;

/**
 * Plays the asset as it stands. The page keeps only the moves and the number of steps; the server runs them from the
 * start each time, so an edit or a rewind needs no undoing.
 */
class Play {
  #moves = [];
  #length = 0;
  #seed = 0;
  #standsIn = false;
  /** The server's last answer. */
  #shown = null;
  #isRunning = false;
  #isLoading = false;
  #queue = Promise.resolve();

  constructor(editor) {
    this.editor = editor;
    this.panel = new PlayPanel(this);
    editor.addEventListener("change", () => this.#inTurn(() => this.#ask()));
    editor.player.addEventListener("seek", () => this.#onSeek());
  }

  get isOpen() {
    return !byId("play-panel").hidden;
  }

  toggle() {
    byId("play-panel").hidden = this.isOpen;
    byId("play-asset").ariaPressed = String(this.isOpen);
    if (this.isOpen) return Promise.all([this.panel.offerPath(), this.#begin()]);
    this.#hold();
    this.#load({ steps: [] }, 0);
  }

  startOver() {
    this.#hold();
    return this.#change(() => {
      [this.#moves, this.#length] = [[], 0];
      this.#seed = Math.floor(Math.random() * 2 ** 31);
    });
  }

  step(steps = 1) {
    return this.#change(() => (this.#length += this.#shown?.question ? 0 : steps));
  }

  /** An input waits for the next step, so that several can come at once. A call makes that step. */
  move(move) {
    return this.#change(() => {
      const { question, done } = this.#shown;
      const at = move.at ?? (question && "choose" in move ? done : this.#length);
      if ("play" in move) this.#moves = this.#moves.filter((each) => each.at < at || "set" in each);
      this.#moves = [...this.#moves, { ...move, at }];
      if ("call" in move) this.#length += 1;
    });
  }

  standIn() {
    this.#standsIn = true;
    return this.#begin();
  }

  async toggleRunning() {
    if (this.#isRunning || !this.#shown?.rate) return this.#hold();
    const run = (this.#isRunning = {});
    for (let last = performance.now(); this.#isRunning === run; ) {
      const steps = Math.floor((Math.min(performance.now() - last, 1000) * this.#shown.rate) / 1000);
      last = Math.max(last + (steps * 1000) / this.#shown.rate, performance.now() - 1000);
      if (steps) await this.step(steps);
      await new Promise((resolve) => setTimeout(resolve, RUNNING_MILLISECONDS));
    }
  }

  async save(path) {
    this.#hold();
    await this.#queue;
    return this.editor.call("save_play", { ...this.#request(), path });
  }

  async #begin() {
    await this.startOver();
    if (this.#shown) await (this.#shown.rate ? this.toggleRunning() : this.step());
  }

  #hold() {
    this.#isRunning = false;
    this.panel.showRunning(false);
  }

  /** How many steps lie before the place that the replay bar shows. */
  get #stepsShown() {
    const { position } = this.editor.player;
    return position === data.steps.length ? this.#length : (data.steps[position - 1]?.frame ?? -1) + 1;
  }

  /** Going on from an earlier step forgets what came after it. A change that is refused is taken back. */
  #change(change) {
    return this.#inTurn(async () => {
      if (this.#stepsShown < this.#length) {
        this.#length = this.#stepsShown;
        this.#moves = this.#moves.filter(({ at }) => at < this.#length);
      }
      const before = [this.#moves.filter(({ at }) => at < this.#length), this.#length];
      change();
      if (!(await this.#ask())) [this.#moves, this.#length] = before;
    });
  }

  #inTurn(job) {
    return (this.#queue = this.#queue.then(() => this.isOpen && job()).catch(reportError));
  }

  #request() {
    return { moves: this.#moves, length: this.#length, seed: this.#seed, stand_in: this.#standsIn };
  }

  /** With a `frame`, only the panel changes, to how things stood then. Tells whether the server took the request. */
  async #ask(frame) {
    await this.editor.settled();
    const { revision } = this.editor.state;
    let answer;
    try {
      answer = await this.editor.call("play", { ...this.#request(), frame });
    } catch (error) {
      this.#hold();
      this.panel.showRefusal(error);
      return false;
    }
    if (!this.isOpen || answer.revision !== revision || this.editor.state.revision !== revision) return true;
    if (answer.missing) {
      this.#hold();
      this.panel.showMissing(answer.missing);
      return true;
    }
    if (frame === undefined) {
      this.#shown = answer;
      this.#length = Math.min(this.#length, answer.done + (answer.question || answer.has_ended ? 1 : 0));
      if (answer.has_ended) this.#hold();
      this.#load(answer, Infinity);
    }
    const waiting = frame === undefined ? this.#moves.filter(({ at }) => at >= this.#length) : [];
    this.panel.show(answer, waiting, { standsIn: this.#standsIn });
    this.panel.showRunning(Boolean(this.#isRunning));
    return true;
  }

  /** The view follows the run only when something new has happened, so that one can look around meanwhile. */
  #load({ steps, variables = data.variables }, position) {
    const { player } = this.editor;
    const isNew = steps.length !== data.steps.length || player.position !== steps.length;
    Object.assign(data, { steps, variables });
    this.#isLoading = true;
    player.load();
    if (isNew) player.seek(position);
    this.#isLoading = false;
    byId("variables-panel").classList.remove("rewound");
  }

  #onSeek() {
    if (this.#isLoading || !this.isOpen) return;
    this.#hold();
    const { position } = this.editor.player;
    byId("variables-panel").classList.toggle("rewound", position < data.steps.length);
    const isStillThere = () => this.editor.player.position === position;
    this.#inTurn(() => isStillThere() && this.#ask(position < data.steps.length ? this.#stepsShown - 1 : undefined));
  }
}
