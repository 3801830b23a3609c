// The top of a search, as a list that unfolds.

/** @import { TreeNode } from "../../types.js" */
import { h } from "../dom.js";
import { counted, formatNumber } from "../format.js";

/**
 * @param {TreeNode} root
 * @param {(action: any) => string} nameAction
 */
export function createTree(root, nameAction) {
  /**
   * @param {TreeNode} node
   * @param {boolean} open
   * @returns {HTMLElement}
   */
  function branch(node, open) {
    const { children = [] } = node;
    const name = node.label ?? (node.action == null ? "This position" : nameAction(node.action));
    const cut = children.filter(({ pruned }) => pruned).length;
    const facts = [
      node.pruned && "pruned",
      cut > 0 && `${cut} pruned`,
      node.visits != null && counted(node.visits, "visit"),
      node.value != null && formatNumber(node.value),
    ];
    const line = [
      node.pruned ? h("s", {}, name) : name,
      " ",
      h("small", {}, facts.filter(Boolean).join(" · ")),
    ];
    if (children.length === 0) return h("div", { class: "leaf" }, line);
    // The first line of play starts unfolded.
    const items = children.map((child, index) => h("li", {}, branch(child, node === root && index === 0)));
    return h("details", { open }, h("summary", {}, line), h("ul", {}, items));
  }

  return branch(root, true);
}
