import { button, h, uniqueId } from "./dom.js";
import { request } from "../net/http.js";
import { messageOf } from "./toast.js";

const ADDRESS = "/app/nickname";

/** @returns {Promise<string>} Empty if this visitor has none. */
export async function fetchNickname() {
  return (await request(ADDRESS)).nickname ?? "";
}

/**
 * A form that names this visitor in the high scores.
 * @param {string} current
 */
export function nicknameForm(current) {
  const id = uniqueId();
  const input = h("input", { id, value: current, autocomplete: "nickname", placeholder: "Anonymous" });
  const result = h("small", { role: "status" });

  const clear = button("Clear", () => save(""), "quiet");
  clear.hidden = !current;

  /** @param {string} wanted */
  async function save(wanted) {
    try {
      const { nickname } = await request(ADDRESS, { nickname: wanted }, "PUT");
      input.value = nickname ?? "";
      clear.hidden = !nickname;
      result.className = "";
      result.textContent = nickname ? "Saved." : "Cleared. Your scores are anonymous.";
      dispatchEvent(new Event("nickname"));
    } catch (error) {
      result.className = "error";
      result.textContent = messageOf(error);
    }
  }

  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    save(input.value);
  }

  return h(
    "form",
    { class: "field", onsubmit: submit },
    h("label", { for: id }, "Nickname for the high scores"),
    h("div", { class: "form-number" }, input, h("button", { class: "button" }, "Save"), clear),
    result,
  );
}
