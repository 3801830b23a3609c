import { h, uniqueId } from "./dom.js";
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

  /** @param {Event} event */
  async function save(event) {
    event.preventDefault();
    try {
      await request(ADDRESS, { nickname: input.value }, "PUT");
      result.className = "";
      result.textContent = "Saved.";
      dispatchEvent(new Event("nickname"));
    } catch (error) {
      result.className = "error";
      result.textContent = messageOf(error);
    }
  }

  return h(
    "form",
    { class: "field", onsubmit: save },
    h("label", { for: id }, "Nickname for the high scores"),
    h("div", { class: "form-number" }, input, h("button", { class: "button" }, "Save")),
    result,
  );
}
