// Makes a code that carries this visitor's games to another browser, takes one in, and revokes them.

import { byId, fill, h, setText } from "../../ui/dom.js";
import { counted, formatMoment } from "../../ui/format.js";
import { request } from "../../net/http.js";
import { messageOf, toast, toastError } from "../../ui/toast.js";

const ADDRESS = "/app/identity";
const field = byId("code", HTMLInputElement);

async function show() {
  const { made, others, linked } = await request(ADDRESS);
  const facts = [
    made
      ? `Your code was made on ${formatMoment(new Date(1000 * made).toISOString())}.`
      : "You have no code.",
    others > 0 && `${counted(others, "other browser")} joined with one.`,
  ];
  setText(byId("code-facts"), facts.filter(Boolean).join(" "));
  setText(byId("make-code"), made ? "Replace the code" : "Make a code");
  byId("revoke").hidden = !made && others === 0;
  byId("linked").hidden = !linked;
}

async function makeCode() {
  const isLocal = /^(localhost$|127\.|\[::1\])/.test(location.hostname);
  const page = new URL("/identity", (isLocal && byId("identity").dataset.address) || location.href).href;
  const { code, qr } = await request(`${ADDRESS}/code`, { page });
  fill(
    byId("new-code"),
    h("img", { src: qr, alt: "The code as a QR code", width: 164, height: 164 }),
    h(
      "p",
      {},
      h("code", { "data-testid": "identity-code" }, code),
      "It is shown only now, so write it down. Anyone who has it can play as you.",
    ),
  );
}

async function revoke() {
  await request(`${ADDRESS}/code`, undefined, "DELETE");
  fill(byId("new-code"));
  toast("The code no longer works, and the browsers that joined with it are on their own again.");
}

/** The code of a scanned link is offered, and never used unasked. */
function readAddress() {
  if (!location.hash) return;
  field.value = location.hash.slice(1);
  history.replaceState(null, "", location.pathname);
  byId("use-code").focus();
}

byId("make-code").onclick = () => makeCode().then(show).catch(toastError);
byId("revoke").onclick = () => revoke().then(show).catch(toastError);
byId("unlink").onclick = () =>
  request(`${ADDRESS}/link`, undefined, "DELETE").then(() => location.reload(), toastError);
byId("code-form").onsubmit = (event) => {
  event.preventDefault();
  request(`${ADDRESS}/link`, { code: field.value }).then(
    () => location.assign("/history"),
    (error) => setText(byId("code-error"), messageOf(error)),
  );
};
addEventListener("hashchange", readAddress);
readAddress();
await show().catch(toastError);
