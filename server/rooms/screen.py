"""Turns what a room shows into frames, and sends one only when something has changed."""

from typing import Any

from server.quick_json import encode
from server.rooms.conductor import Conductor
from server.scene import describe_state
from server.sockets.audience import Audience

_FRAME_SECONDS = 1 / 60
_INSIGHT_SECONDS = 0.008
"""How long an agent's move waits, in the hope of sharing a frame with the thinking that follows it."""
_BATCH_SECONDS = 0.25


class Screen:
    def __init__(self) -> None:
        self.audience = Audience()
        self.input = 0
        """The number of the last input that was applied."""
        self._state: Any = None
        self._scene: dict[str, Any] = {}
        self._position = ""
        self._shown: object = None
        self._shown_at = 0.0

    def delay(self, conductor: Conductor, now: float) -> float:
        """How long to put off a frame that no person's input is waiting for."""
        if not conductor.automatic:
            return 0
        pilot, turbo = conductor.pilot, conductor.speed == "turbo"
        due = self._shown_at + _FRAME_SECONDS if conductor.pace() < 2 * _FRAME_SECONDS else 0
        if pilot and pilot.thinking and (turbo or not due):
            due = pilot.began + (_BATCH_SECONDS if turbo else _INSIGHT_SECONDS)
        return max(due - now, 0)

    def show(self, conductor: Conductor, now: float) -> None:
        timeline, insight = conductor.timeline, conductor.insight
        status, countdown = conductor.status(now)
        view, moved = conductor.view(), timeline.state is not self._state
        shown = (timeline, timeline.length, view, status, countdown, self.input, insight, conductor.speed)
        if not moved and shown == self._shown:
            return
        self._shown, self._shown_at = shown, now
        if moved:
            self._take_in(conductor)
        frame = {
            **self._scene,
            "length": timeline.length,
            "view": view,
            "pace": round(conductor.pace() * 1000),
            "status": status,
            "input": self.input,
        }
        self._scene.pop("effects", None)  # They are animated once.
        if countdown:
            frame["countdown"] = countdown
        text = None
        if insight:
            frame["insight_index"], frame["insight_action"] = insight.move, insight.thought.actions[-1]
            text = insight.thought.encoded_insight(with_tree=status == "paused")
        self.audience.publish(frame, position=self._position, insight=text or "null")

    def _take_in(self, conductor: Conductor) -> None:
        timeline = conductor.timeline
        state, rules = timeline.state, timeline.rules
        move = timeline.move
        if move and conductor.speed == "turbo" and conductor.automatic and not conductor.pause:
            move = None
        self._state = state
        self._position = encode(rules.position(state))
        self._scene = describe_state(timeline.game, state, timeline.index, move)
        if timeline.index and not move:
            self._scene["action"] = rules.action_to_json(timeline.match.actions[timeline.index - 1])
