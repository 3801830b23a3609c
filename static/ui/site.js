// The header's buttons and the preferences dialog, on every page.

import { byId, fill, setIcon } from "./dom.js";
import { fetchNickname, nicknameForm } from "./nickname.js";
import { onPreference, preference, remember } from "./preferences.js";
import { currentLook, onLook } from "./theme.js";

const sound = byId("sound");
const theme = byId("theme");
const reducedMotion = byId("reduced-motion", HTMLInputElement);
const colourBlind = byId("colour-blind", HTMLInputElement);

function show() {
  const muted = preference("muted", false);
  const look = currentLook();
  sound.ariaPressed = `${!muted}`;
  setIcon(sound, muted ? "muted" : "sound");
  theme.ariaPressed = `${!look.theme.dark}`;
  setIcon(theme, look.theme.dark ? "sun" : "moon");
  reducedMotion.checked = look.reducedMotion;
  colourBlind.checked = look.colourBlind;
}

sound.onclick = () => remember("muted", !preference("muted", false));
theme.onclick = () => remember("light", !preference("light", false));
reducedMotion.onchange = () => remember("reducedMotion", reducedMotion.checked);
colourBlind.onchange = () => remember("colourBlind", colourBlind.checked);

byId("open-preferences").onclick = async () => {
  fill(byId("preferences-nickname"), nicknameForm(await fetchNickname().catch(() => "")));
  byId("preferences", HTMLDialogElement).showModal();
};

// A press on the backdrop counts as one on the dialog, outside its box.
addEventListener("pointerdown", ({ target, clientX, clientY }) => {
  if (!(target instanceof HTMLDialogElement)) return;
  const { left, right, top, bottom } = target.getBoundingClientRect();
  if (clientX < left || clientX > right || clientY < top || clientY > bottom) target.close();
});

onPreference(show);
onLook(show);
show();
