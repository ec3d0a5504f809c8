// Measures what the reader's last push did, and says it in one sentence.

import { wrapped } from "./ride.js";

const AFTER_S = 1.5; // A push is followed for this long after it ends.
const UPRIGHT_DEG = 2;
const LONGEST_TRACK_M = 30;

const side = (value) => (value > 0 ? "right" : "left");
/** Such as "12° left". */
export function sided(value, digits, unit) {
  const size = Math.abs(value).toFixed(digits);
  return Number(size) ? `${size}${unit} ${side(value)}` : `0${unit}`;
}

/** One push, or several quick ones to the same side. */
class Push {
  turned = 0;
  swerve = 0;
  /** Points of (metres ahead, metres to the right), from the line that the bike was on. */
  tracks = { rear: [], front: [] };

  constructor(direction, state) {
    Object.assign(this, { direction, first: state, last: state, heldAt: state.time });
  }

  record(state) {
    const angle = (this.first.heading * Math.PI) / 180;
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    this.turned += wrapped(state.heading - this.last.heading);
    this.last = state;
    if ((state.time - this.first.time) * state.speed > LONGEST_TRACK_M) return;
    for (const [end, points] of Object.entries(this.tracks)) {
      const [x, y] = state[end].map((value, axis) => value - this.first.rear[axis]);
      points.push([x * cos - y * sin, -x * sin - y * cos]);
    }
    this.swerve = Math.max(this.swerve, this.direction * this.tracks.front.at(-1)[1]);
  }

  get sentence() {
    const { direction, first, last, turned } = this;
    const start = `You turned the handlebar ${side(direction)}`;
    const leans = [first, last].map(({ lean }) => sided(lean, 0, "°"));
    if (Math.abs(first.lean) > UPRIGHT_DEG) return `${start}, and the lean went from ${leans.join(" to ")}.`;
    const wheel = `the front wheel went ${(100 * this.swerve).toFixed(0)} cm to the ${side(direction)}`;
    if (direction * turned > -1 || direction * last.lean > 0) return `${start}, and ${wheel}…`;
    return `${start}: ${wheel}, then the bike leaned ${leans[1]} and turned ${sided(turned, 0, "°")}.`;
  }
}

export class Story {
  push = null;

  constructor(plan) {
    this.plan = plan;
  }

  isFollowing({ time }) {
    return Boolean(this.push) && time - this.push.heldAt <= AFTER_S;
  }

  record(direction, state) {
    if (direction && (direction !== this.push?.direction || !this.isFollowing(state)))
      this.push = new Push(direction, state);
    if (direction) this.push.heldAt = state.time;
    if (this.isFollowing(state)) this.push.record(state);
  }

  /** `speed` is the one that the reader has set. */
  sentence(state, speed, hasFallen) {
    const [lowest, highest] = this.plan.stableSpeeds;
    const range = `between ${lowest.toFixed(1)} and ${highest.toFixed(1)} m/s`;
    const isStable = (at) => lowest < at && at < highest;
    const fell = `The bike fell to the ${side(state.lean)}`;
    if (hasFallen && !isStable(state.speed))
      return `${fell} at ${state.speed.toFixed(1)} m/s: it balances itself only ${range}.`;
    if (hasFallen)
      return `${fell}: it leaned too far to recover. Release sooner, or turn the handlebar ${side(state.lean)}, the way that it leans.`;
    if (this.push) return this.push.sentence;
    if (isStable(speed)) return "Nobody is steering, and the bike balances itself. Now hold one of the buttons.";
    return `The bike balances itself only ${range}. Now you must balance it: turn the handlebar the way that it leans.`;
  }
}
