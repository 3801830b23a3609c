"""A code carries an identity to another browser, until it is revoked."""


def make_code(visitor):
    return visitor.post("/app/identity/code", json={"page": "http://localhost/identity"}).json()["code"]


def use(visitor, code):
    return visitor.post("/app/identity/link", json={"code": code})


def played(visitor, game="tictactoe"):
    seat = visitor.play(game, opponent="person")
    seat.do("act", action=4)
    return seat.room["record"]


def games_of(visitor):
    return [game["id"] for game in visitor.history()]


def test_a_code_brings_the_games_along_and_revoking_it_takes_them_back(arcade):
    laptop, phone, tablet = arcade.visitor(), arcade.visitor(), arcade.visitor()
    first, phones_own = played(laptop), played(phone)
    replaced, code = make_code(laptop), make_code(laptop)
    assert use(phone, replaced).status_code == 404
    assert "16 letters" in use(phone, code[:-1]).json()["error"]
    assert use(phone, f" {code.lower().replace('-', ' ').replace('0', 'o')}\r\n").ok
    assert use(tablet, f"http://localhost/identity#{code}").ok
    assert games_of(phone) == [first]
    assert phone.play("tictactoe", replay=first).room["players"][0]["you"]
    assert laptop.get("/app/identity").json()["others"] == 2

    assert tablet.delete("/app/identity/code").ok
    assert (games_of(phone), games_of(tablet), games_of(laptop)) == ([phones_own], [first], [first])
    assert use(phone, code).status_code == 404
    assert tablet.delete("/app/identity/link").ok
    assert games_of(tablet) == []


def test_codes_cannot_be_tried_quickly(visitor):
    visitor.get("/identity")
    assert {use(visitor, "A" * 16).status_code for _ in range(30)} == {404, 429}
