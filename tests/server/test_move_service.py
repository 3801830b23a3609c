import json

import pytest

from server.web.move_service import MAX_BODY_BYTES

REQUEST = {"board_state": "X___O_O__", "difficulty_level": "hard"}


@pytest.mark.parametrize(
    "content_type",
    ["application/json; charset=utf-8", "text/plain", "application/x-www-form-urlencoded", None],
)
def test_json_is_answered_with_one_integer_whatever_its_content_type(visitor, content_type):
    body = json.dumps({**REQUEST, "note": "a=b"}).encode()
    reply = visitor.post("/api/minimax", data=body, headers={"Content-Type": content_type})
    assert (reply.status_code, reply.json()) == (200, {"next_move": 3})


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_byte_order_mark_is_no_obstacle(visitor, encoding):
    body = json.dumps(REQUEST, indent=2).replace("\n", "\r\n").encode(encoding)
    assert visitor.post("/api/minimax", data=body).json() == {"next_move": 3}


def test_a_form_will_do(visitor):
    assert visitor.post("/api/minimax", data=REQUEST).json() == {"next_move": 3}


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("", "not valid JSON"),
        ('{"board_state": ', "not valid JSON"),
        ("[]", "should be an object"),
        ('{"board_state": "X___O_O__"}', "difficulty_level: is missing"),
        ('{"board_state": "__X_X_XOO", "difficulty_level": "hard"}', "X has won"),
    ],
)
@pytest.mark.parametrize("content_type", ["application/json", "application/x-www-form-urlencoded"])
def test_a_refusal_is_a_400_that_names_its_cause(visitor, body, cause, content_type):
    reply = visitor.post("/api/minimax", data=body, headers={"Content-Type": content_type})
    assert reply.status_code == 400
    assert cause in reply.json()["error"]


def test_a_body_past_the_limit_is_refused(visitor):
    reply = visitor.post("/api/minimax", json={**REQUEST, "padding": "x" * MAX_BODY_BYTES})
    assert reply.status_code == 413
    assert reply.json()["error"]
