"""Weighs a move that was played against the best one, for a game's review."""

import json
from typing import Any

from ai.insight import Insight
from ai.insight_json import insight_to_json
from ai.player import Player


def judge(player: Player, state: Any, played: object) -> dict[str, Any]:
    """`standing` is the best move's value, and `cost` how much less the played one is worth, if known."""
    rules = player.rules
    decision = player.move(state, explain=True)
    insight = insight_to_json(decision.insight or Insight(), rules)
    valued = [candidate for candidate in insight.get("candidates", []) if "value" in candidate]
    if not valued:
        return {}
    better = rules.action_to_json(decision.action)
    best = max(valued, key=lambda candidate: (candidate["value"], candidate["action"] == better))
    listed = rules.action_to_json(rules.listed_action(state, rules.legal_action(state, played)))
    listed = json.loads(json.dumps(listed))
    same = next((candidate for candidate in valued if candidate["action"] == listed), None)
    return {
        "standing": best["value"],
        "cost": best["value"] - same["value"] if same else None,
        "better": best["action"],
        "why": insight.get("why"),
        "unit": insight.get("unit"),
    }
