// The MJCF editor: connects the text, the simulator, the picture and the controls of editor.html.

import { ModelView } from "../viewer/model.js";
import { Overlays } from "../viewer/overlays.js";
import { Stage, whileVisible } from "../viewer/stage.js";
import { fetchWasm } from "./engine.js";
import { hasChanged, viewOf } from "./framing.js";
import { Simulator } from "./simulator.js";
import { XmlBox } from "./xml_box.js";

const TYPING_PAUSE_MS = 200;
const GRAVITY = 9.81; // An arrow of the usual length is the model's weight.
const LINE_IN_MESSAGE = /(?:, line |Line number=)(\d+)/;

export async function start(root, say) {
  const simulator = new Simulator(await fetchWasm());
  const original = root.querySelector(".mjc-source pre").textContent;
  const first = await simulator.load(original);
  if (first.error) throw new Error(first.error);
  return new Editor(root, say, simulator, original, first);
}

class Editor {
  isPlaying = true;
  #hasStopped = false;
  #isWaiting = false;
  #owedS = 0;
  #timer;
  #notSaved = "";

  constructor(root, say, simulator, original, first) {
    const { key, angles } = JSON.parse(root.dataset.plan);
    Object.assign(this, { root, say, simulator, original, angles, fitted: first.box });
    this.storageKey = `mjcourse:mjcf:${location.pathname}:${key}`;
    const label = root.querySelector("img").alt;
    this.stage = new Stage(root.querySelector(".mjc-stage"), viewOf(first.box, angles), label);
    this.overlays = new Overlays(null, 1, 1);
    this.stage.scene.add(this.overlays);

    const source = root.querySelector(".mjc-source");
    source.replaceChildren();
    this.box = new XmlBox(source, this.#savedText() ?? original, () => this.#edited());
    this.#connect();
    this.#adopt(first);
    if (this.box.text !== original) this.#compile();
    whileVisible(root, (seconds) => this.#tick(seconds));
  }

  control(name) {
    return this.root.querySelector(`[name=${name}]`);
  }

  play(isOn) {
    this.isPlaying = isOn;
    this.control("play").textContent = isOn ? "Pause" : "Play";
  }

  /** Steps the model for this many simulated seconds, or as far as it gets in a short time. */
  async advance(seconds) {
    if (this.#hasStopped) return;
    const withContacts = !this.isPlaying || ["contacts", "forces"].some((name) => this.#shown.has(name));
    this.#show(await this.simulator.ask("advance", { seconds, withContacts }));
  }

  get #shown() {
    return new Set([...this.root.querySelectorAll(".mjc-overlays :checked")].map((box) => box.name));
  }

  async #tick(seconds) {
    if (!this.isPlaying) return;
    this.#owedS = Math.min(this.#owedS + seconds, 0.25);
    if (this.#isWaiting) return;
    const [owedS, { view }] = [this.#owedS, this];
    [this.#owedS, this.#isWaiting] = [0, true];
    await this.advance(owedS);
    if (view === this.view) this.#isWaiting = false;
  }

  #edited() {
    try {
      if (this.box.text === this.original) localStorage.removeItem(this.storageKey);
      else localStorage.setItem(this.storageKey, this.box.text);
      this.#notSaved = "";
    } catch {
      this.#notSaved = " This browser cannot save your text, so download it before you leave.";
    }
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#compile(), TYPING_PAUSE_MS);
  }

  #savedText() {
    try {
      return localStorage.getItem(this.storageKey);
    } catch {
      return null; // The first edit says so.
    }
  }

  async #compile() {
    const slow = setTimeout(() => this.#report("working", "Compiling…"), 500);
    const answer = await this.simulator.load(this.box.text);
    clearTimeout(slow);
    if (!answer) return;
    if (!answer.error) return this.#adopt(answer);
    const line = Number(LINE_IN_MESSAGE.exec(answer.error)?.[1] ?? 0);
    this.#report("error", `${answer.error}\nThe picture shows the last model that compiled.`, line);
  }

  #report(result, words, line = 0) {
    this.root.dataset.result = result;
    this.box.markLine(line);
    this.say(words + this.#notSaved);
  }

  #adopt(compiled) {
    const { description, box, facts } = compiled;
    const { stage, view: old } = this;
    if (hasChanged(this.fitted, box)) stage.resetView(viewOf((this.fitted = box), this.#readersAngles()));
    this.view = new ModelView(description, { tile: stage.view.tile });
    const usualForce = GRAVITY * facts.mass || 1;
    Object.assign(this.overlays, { view: this.view, size: stage.view.distance / 9, usualForce });
    old?.removeFromParent();
    stage.scene.add(this.view);
    [this.#isWaiting, this.#owedS] = [false, 0];
    this.#show(compiled);
    // Only now, so that the new model has reused the old one's shaders.
    for (const part of old ? [old, ...old.tendons] : []) part.dispose();
    const { nbody, nq, nv, mass } = facts;
    const sizes = `nbody = ${nbody}, nq = ${nq}, nv = ${nv}`;
    this.#report("compiled", `Compiled: ${sizes}. Moving mass: ${+mass.toPrecision(4)} kg.`);
  }

  #readersAngles() {
    const { x, y, z } = this.stage.controls.target.clone().sub(this.stage.camera.position);
    const degrees = (rise, run) => (Math.atan2(rise, run) * 180) / Math.PI;
    return { azimuth_deg: degrees(y, x), elevation_deg: degrees(z, Math.hypot(x, y)) };
  }

  #show(answer) {
    if (!answer) return;
    const { frame, diverged, error, isBehind } = (this.latest = answer);
    const notice = this.root.querySelector(".mjc-notice");
    this.#hasStopped = !frame;
    notice.hidden = Boolean(frame);
    if (error) notice.textContent = `The simulation stopped. ${error}`;
    if (diverged)
      notice.textContent =
        `The simulation diverged after t = ${+diverged.time.toPrecision(3)} s: MuJoCo found a huge or` +
        ` NaN ${diverged.quantity}. Try a shorter time step, or a softer spring.`;
    if (frame) {
      const time = frame.time && frame.time < 0.01 ? frame.time.toPrecision(2) : frame.time.toFixed(2);
      this.control("clock").value = `${time} s${isBehind ? ", slower than real time" : ""}`;
      this.view.pose(frame);
      this.overlays.update(frame, this.#shown);
      this.root.querySelector(".mjc-legend").textContent = this.overlays.explain(frame, this.#shown);
      this.view.centreFloors(this.stage.controls.target);
    }
    this.stage.draw();
  }

  #download() {
    const href = URL.createObjectURL(new Blob([`${this.box.text}\n`], { type: "application/xml" }));
    Object.assign(document.createElement("a"), { href, download: "model.xml" }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  #connect() {
    this.control("play").onclick = () => this.play(!this.isPlaying);
    this.control("restart").onclick = async () => this.#show(await this.simulator.ask("restart"));
    this.control("view").onclick = () => this.stage.resetView(viewOf(this.fitted, this.angles));
    this.control("text").onclick = () => (this.box.text = this.original);
    this.control("download").onclick = () => this.#download();
    this.root.querySelector(".mjc-overlays").onchange = () => this.advance(0);
    // Sphinx takes “/” and the arrows for its own shortcuts, unless they are typed in a form's field.
    this.root.addEventListener("keydown", (event) => event.stopPropagation());
    this.root.querySelector(".mjc-controls").hidden = false;
  }
}
