// Strings the games' notes into tunes, and plays them through one synthesiser.

/** @import { Note } from "../types.js" */
import { preference } from "../ui/preferences.js";

const LOUDNESS = 0.22;
const ATTACK_SECONDS = 0.005;
const SILENCE = 0.0001;
/** A sound does not start again sooner than this, so that fast play stays a patter. */
const REST_MS = 45;

/** @type {{context: AudioContext, output: AudioNode, noise: AudioBuffer} | undefined} */
let synthesiser;
/** @type {WeakMap<Note[], number>} */
const lastStarts = new WeakMap();

/**
 * Notes that follow one another on a steady beat.
 * @param {number[]} pitches
 * @param {number} beat Seconds.
 * @param {Partial<Note> & {ring?: number, lastRing?: number}} [voice] `delay` is the first note's. `ring` is
 *   how many beats each lasts.
 * @returns {Note[]}
 */
export function tune(pitches, beat, { delay = 0, ring = 1.5, lastRing = ring, ...voice } = {}) {
  return pitches.map((pitch, index) => ({
    pitch,
    delay: delay + index * beat,
    length: beat * (index === pitches.length - 1 ? lastRing : ring),
    ...voice,
  }));
}

/** @param {Note[] | undefined} notes */
export function playSound(notes) {
  // Browsers refuse sound until the person has touched the page.
  if (!notes || preference("muted", false) || document.hidden) return;
  if (navigator.userActivation?.hasBeenActive === false) return;
  const now = performance.now();
  if (now - (lastStarts.get(notes) ?? -Infinity) < REST_MS) return;
  lastStarts.set(notes, now);
  synthesiser ??= createSynthesiser();
  if (synthesiser.context.state === "suspended") synthesiser.context.resume();
  for (const note of notes) playNote(synthesiser, note);
}

// Safari starts sound only from inside a gesture, and ours come from the server's frames.
addEventListener("pointerup", () => synthesiser?.context.resume());

function createSynthesiser() {
  const context = new AudioContext();
  const output = new DynamicsCompressorNode(context);
  output.connect(context.destination);
  const noise = context.createBuffer(1, context.sampleRate / 2, context.sampleRate);
  noise.copyToChannel(
    Float32Array.from({ length: noise.length }, () => Math.random() * 2 - 1),
    0,
  );
  return { context, output, noise };
}

/**
 * @param {NonNullable<typeof synthesiser>} synthesiser
 * @param {Note} note
 */
function playNote(
  { context, output, noise },
  { pitch, length, glide, delay = 0, volume = 0.5, wave = "triangle" },
) {
  const start = context.currentTime + delay;
  const end = start + Math.max(length, 2 * ATTACK_SECONDS);
  const envelope = new GainNode(context, { gain: 0 });
  envelope.gain.setValueAtTime(0, start);
  envelope.gain.linearRampToValueAtTime(volume * LOUDNESS, start + ATTACK_SECONDS);
  envelope.gain.exponentialRampToValueAtTime(Math.max(SILENCE, (volume * LOUDNESS) / 50), end);

  const source =
    wave === "noise"
      ? new AudioBufferSourceNode(context, { buffer: noise, loop: true })
      : new OscillatorNode(context, { type: wave });
  // Noise takes its pitch from a filter.
  const voice =
    source instanceof OscillatorNode ? source : new BiquadFilterNode(context, { type: "bandpass" });
  if (voice !== source) source.connect(voice);
  voice.frequency.setValueAtTime(pitch, start);
  if (glide) voice.frequency.exponentialRampToValueAtTime(glide, end);

  voice.connect(envelope).connect(output);
  source.onended = () => envelope.disconnect();
  source.start(start);
  source.stop(end);
}
